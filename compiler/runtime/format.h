/* The layout of snapshot.bin, shared by its writer and its reader (docs/snapshot-format.md).
 *
 * Each enum gives the byte offsets of one structure's fields, which are little-endian and 32 bits
 * wide unless marked. A reference is an offset from the start of the file, or 0 for none. A text
 * is two fields, an offset and a length. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define FORMAT_MAGIC "\x89SRULES\n"
#define FORMAT_VERSION 1U
#define FORMAT_MAX_LEN (1U << 30)

enum section {
    SECTION_TEXT,
    SECTION_KVS,
    SECTION_AUTOMATA,
    SECTION_MARKS,
    SECTION_TRIE,
    SECTION_RULES,
    SECTION_LAYERS,
    SECTION_PRE_SYNC,
    SECTION_COUNT
};

enum { TEXT_OFF = 0, TEXT_LEN = 4, TEXT_SIZE = 8 };

enum {
    MAGIC_SIZE = 8,
    HEADER_VERSION = 8,
    HEADER_FILE_LEN = 12,
    HEADER_ROOT = 16,      /* a cell */
    HEADER_SEPARATOR = 24, /* a text */
    HEADER_READING = 32,
    HEADER_SECTIONS = 36, /* an offset and a length for each */
    HEADER_SIZE = HEADER_SECTIONS + SECTION_COUNT * TEXT_SIZE,
    CHECKSUM_SIZE = 8, /* ends the file, and covers all that comes before */
    SECTION_ALIGNMENT = 64,
};

enum { FORMAT_EQUAL_IS_FINAL = 1, FORMAT_READING_COUNT = 16 };

/* Layers and rules */

enum {
    LAYER_SOURCE = 0, /* a text */
    LAYER_WEIGHT = 8, /* 64 bits */
    LAYER_RULES_END = 16,
    LAYER_IS_BASELINE = 20,
    LAYER_SIZE = 24,
};

enum {
    RULE_TEXT = 0,
    RULE_PLACE = 8, /* layer << RULE_KIND_BITS | kind */
    RULE_SIZE = 12,
    RULE_KIND_BITS = 4,
    RULE_KIND_MASK = (1 << RULE_KIND_BITS) - 1,
    FORMAT_KIND_SYNC_EQUAL = 1,
    FORMAT_KIND_COUNT = 11,
};

/* Rules are numbered in order of precedence. An outcome is a rule's number and whether it
 * replicates, packed so that the smaller of two outcomes wins. */
#define NO_RULE 0x7FFFFFFFU
#define NO_OUTCOME (NO_RULE << 1)

static inline uint32_t outcome_make(uint32_t rule, bool replicates)
{
    return rule << 1 | replicates;
}

static inline uint32_t outcome_rule(uint32_t outcome)
{
    return outcome >> 1;
}

static inline bool outcome_replicates(uint32_t outcome)
{
    return outcome & 1;
}

/* A mark is a string at which some rule applies, with all that is known of keys that start with it
 * and with no longer mark. The first mark is the empty string. */
enum {
    MARK_LEN = 0,
    MARK_PARENT = 4, /* the longest mark that is a proper prefix */
    MARK_PUT = 8,    /* two outcomes: for a longer key, then for the string itself */
    MARK_DELETE = 16,
    MARK_GROUPS = 24,
    MARK_KVS = 28,
    MARK_BYTES = 32,
    MARK_ALIGNMENT = 16,
    MARK_OVERREAD = 32, /* the file goes on for at least this long after the last mark */
};

/* The trie is a double array of 64-bit cells: a node's child for a byte is the cell at the node's
 * base plus the byte, if that cell's label is the byte. */
enum { CELL_SIZE = 8, CELL_MAX_SKIP = 0xFF, CELL_MAX_INDEX = 0xFFFFFF, CELL_FANOUT = 256 };

static inline uint64_t cell_make(uint8_t label, size_t skip, size_t base, size_t mark_off)
{
    return label | (uint64_t)skip << 8 | (uint64_t)base << 16 |
           (uint64_t)(mark_off / MARK_ALIGNMENT) << 40;
}

static inline uint8_t cell_label(uint64_t cell)
{
    return (uint8_t)cell;
}

/* The number of bytes between the label and the byte on which the node branches. */
static inline size_t cell_skip(uint64_t cell)
{
    return (uint8_t)(cell >> 8);
}

static inline size_t cell_base(uint64_t cell)
{
    return cell >> 16 & CELL_MAX_INDEX;
}

/* The deepest mark at or above the node, from the start of the marks. */
static inline size_t cell_mark_off(uint64_t cell)
{
    return (size_t)(cell >> 40) * MARK_ALIGNMENT;
}

/* The kvs rules of one key prefix: those that can conclude a layer, then the filters, each run
 * sorted by outcome. */
enum {
    KVS_NEXT = 0, /* the list of a shorter prefix */
    KVS_CONCLUDING_COUNT = 4,
    KVS_FILTER_COUNT = 8,
    KVS_ENTRIES = 12,

    ENTRY_OUTCOME = 0,
    ENTRY_SUBSTRING = 4, /* a text */
    ENTRY_SIZE = 12,
};

/* A group is one automaton for one or more patterns. */
enum group_type { GROUP_FORWARD_DFA, GROUP_BACKWARD_DFA, GROUP_NFA, GROUP_TYPE_COUNT };

enum {
    GROUP_NEXT = 0, /* another group of this mark or of a shorter one */
    GROUP_FIRST_RULE = 4,
    GROUP_TYPE = 8,
    GROUP_LEN = 12,
    GROUP_START = 16,  /* a state */
    GROUP_STATES = 20, /* from the start of the group; they run to its end */
    GROUP_SIZE = 24,
    GROUP_ALIGNMENT = 8,
};

enum {
    DFA_KEY_OFF = GROUP_SIZE, /* the bytes that the mark has matched already */
    DFA_FIRST_TABLE = 28,     /* states from this one on are tables; those before it, shortcuts */
    DFA_CLASS_COUNT = 32,
    DFA_SPAN_COUNT = 36,
    DFA_PREFILTER = 40, /* from the start of the group, or 0 */
    DFA_ASCII_CLASSES = 44,
    DFA_SPANS = DFA_ASCII_CLASSES + 128,

    SPAN_FIRST = 0, /* symbols from this one up to the next span's have the class */
    SPAN_CLASS = 4,
    SPAN_SIZE = 8,
};

/* A DFA's state is named by its offset among the states, in units, which fits in 16 bits. */
enum { STATE_UNIT = 8, STATE_MAX = 0xFFFF, STATE_DEAD = 0 };

enum {
    TABLE_END_RULE = 0, /* the rule that matches if the key ends here */
    TABLE_NEXT = 4,     /* 16 bits a class */
};

enum shortcut_op {
    SHORTCUT_DEAD,
    SHORTCUT_MATCH,   /* the operand is a rule that has matched */
    SHORTCUT_SKIP,    /* pass the next such byte; without one, the operand is a rule that matches */
    SHORTCUT_LITERAL, /* the operand counts the bytes that must come next */
};

enum {
    SHORTCUT_OP = 0,   /* 8 bits */
    SHORTCUT_BYTE = 1, /* 8 bits */
    SHORTCUT_NEXT = 2, /* 16 bits */
    SHORTCUT_OPERAND = 4,
    SHORTCUT_BYTES = 8,
};

/* Where a match may start: its first bytes must all be allowed by one of eight buckets, a bit each.
 * The sets are stored twice, for scalar and for vector code. */
enum {
    PREFILTER_WIDTH = 4,
    PREFILTER_BY_BYTE = 0,      /* for each byte value, for each position, the buckets */
    PREFILTER_BY_NIBBLE = 1024, /* for each position, 16 low nibbles' buckets, then 16 high ones' */
    PREFILTER_SIZE = PREFILTER_BY_NIBBLE + PREFILTER_WIDTH * 32,
};

/* An NFA's state is named by its index; state 0 is the match. Ranges lie before the states. */
enum node_op { NODE_MATCH, NODE_SYMBOL, NODE_SPLIT, NODE_ASSERT };

enum {
    NODE_OP = 0,
    NODE_NEXT = 4,
    NODE_OPERAND = 8, /* the other state, the set of context pairs, or the ranges' group offset */
    NODE_RANGE_COUNT = 12,
    NODE_SIZE = 16,
    NODE_MAX_COUNT = 1 << 22,

    RANGE_FIRST = 0,
    RANGE_LAST = 4,
    RANGE_SIZE = 8,
};

/* An assertion holds between two symbols if bit SIDE_COUNT * before + after of its set is 1. */
enum side { SIDE_OTHER, SIDE_WORD, SIDE_NEWLINE, SIDE_EDGE, SIDE_COUNT };

/* The symbol of a byte that is not UTF-8. */
#define BAD_BYTE_SYMBOL 0x110000U

/* Compilers turn each of these into one load. */

static inline uint32_t load16(const uint8_t *at)
{
    return (uint16_t)(at[0] | at[1] << 8);
}

static inline uint32_t load32(const uint8_t *at)
{
    return at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

static inline uint64_t load64(const uint8_t *at)
{
    return load32(at) | (uint64_t)load32(at + 4) << 32;
}

static inline uint64_t round_up(uint64_t len, uint64_t alignment)
{
    return (len + alignment - 1) / alignment * alignment;
}

/* XXH64 with seed 0. */
uint64_t sr_checksum(const uint8_t *bytes, size_t len);
