/* The checks at open, after which lookups trust the file: each reference names the start of a
 * structure of the right type, and each chain leads towards the start of the file, so it ends. A
 * file that passes may still give wrong answers if someone forged it, but cannot do worse. */
#include "validate.h"

#include <stdlib.h>
#include <string.h>

/* The structures found so far in a section of variable-sized ones. */
struct starts {
    size_t off, len; /* the section */
    uint64_t *bits;  /* one for each START_UNIT bytes of it */
};

enum { START_UNIT = 4 };

struct checker {
    const sr_snapshot *snapshot;
    struct starts kvs, groups, marks;
};

/* Returns the size of a structure that has room bytes to lie in, or 0 if it is invalid. */
typedef size_t measure_function(const struct checker *checker, const uint8_t *at, size_t room);

static inline bool is_start(const struct starts *starts, size_t reference)
{
    size_t off = reference - starts->off;
    return off < starts->len && off % START_UNIT == 0 && bit_test(starts->bits, off / START_UNIT);
}

static inline bool is_optional_start(const struct starts *starts, const uint8_t *field)
{
    return !load32(field) || is_start(starts, load32(field));
}

static inline bool text_fits(const sr_snapshot *snapshot, const uint8_t *field)
{
    return span_fits(snapshot->file_len, load32(field + TEXT_OFF), load32(field + TEXT_LEN), 1);
}

static size_t measure_kvs(const struct checker *checker, const uint8_t *list, size_t room)
{
    if (room < KVS_ENTRIES || !is_optional_start(&checker->kvs, list + KVS_NEXT))
        return 0;
    uint64_t count =
        (uint64_t)load32(list + KVS_CONCLUDING_COUNT) + load32(list + KVS_FILTER_COUNT);
    if (!span_fits(room, KVS_ENTRIES, count, ENTRY_SIZE))
        return 0;
    const uint8_t *entry = list + KVS_ENTRIES;
    for (; count; count--, entry += ENTRY_SIZE)
        if (outcome_rule(load32(entry + ENTRY_OUTCOME)) >= checker->snapshot->rule_count ||
            !text_fits(checker->snapshot, entry + ENTRY_SUBSTRING))
            return 0;
    return (size_t)(entry - list);
}

static size_t measure_group(const struct checker *checker, const uint8_t *group, size_t room)
{
    if (room < GROUP_SIZE || !is_optional_start(&checker->groups, group + GROUP_NEXT))
        return 0;
    size_t len = load32(group + GROUP_LEN);
    bool valid = len >= GROUP_SIZE && len <= room && len % GROUP_ALIGNMENT == 0 &&
                 sr_group_is_valid(group, checker->snapshot->rule_count);
    return valid ? len : 0;
}

static inline bool outcome_is_valid(const sr_snapshot *snapshot, const uint8_t *field)
{
    /* Adding 2 wraps NO_OUTCOME round to 0, so that one comparison does without a branch. */
    uint32_t outcome = load32(field);
    return ((uint32_t)(outcome + 2) < 2 * snapshot->rule_count + 2) & (outcome != NO_OUTCOME + 1);
}

static inline size_t measure_mark(const struct checker *checker, const uint8_t *mark, size_t room)
{
    const sr_snapshot *snapshot = checker->snapshot;
    if (room < MARK_BYTES)
        return 0;
    uint64_t len = round_up((uint64_t)MARK_BYTES + load32(mark + MARK_LEN), MARK_ALIGNMENT);
    bool valid = len <= room && is_optional_start(&checker->groups, mark + MARK_GROUPS) &&
                 is_optional_start(&checker->kvs, mark + MARK_KVS);
    for (size_t field = MARK_PUT; field < MARK_GROUPS; field += 4)
        valid &= outcome_is_valid(snapshot, mark + field);
    /* Lookups climb until a mark fits the key, which the empty one always does. */
    valid &= mark == snapshot->marks ? load32(mark + MARK_LEN) == 0
                                     : is_start(&checker->marks, load32(mark + MARK_PARENT));
    return valid ? (size_t)len : 0;
}

/* A structure becomes a start only once it has passed, so it can refer only to earlier ones. */
static inline bool walk_section(const struct checker *checker, const struct starts *starts,
                                measure_function *measure)
{
    const uint8_t *section = checker->snapshot->file + starts->off;
    for (size_t off = 0, len; off < starts->len; off += len) {
        len = measure(checker, section + off, starts->len - off);
        if (!len)
            return false;
        bit_set(starts->bits, off / START_UNIT);
    }
    return true;
}

static inline bool cell_is_valid(const struct checker *checker, uint64_t cell, size_t cell_count)
{
    return cell_base(cell) + CELL_FANOUT <= cell_count &&
           is_start(&checker->marks, checker->marks.off + cell_mark_off(cell));
}

/* A cycle among cells is harmless, since each step down the trie takes a byte of the key. */
static bool trie_is_valid(const struct checker *checker)
{
    const sr_snapshot *snapshot = checker->snapshot;
    size_t count = section_at(snapshot, SECTION_TRIE).len / CELL_SIZE;
    for (size_t i = 0; i < count; i++)
        if (!cell_is_valid(checker, load64(snapshot->cells + i * CELL_SIZE), count))
            return false;
    return cell_is_valid(checker, snapshot->root, count);
}

static bool contents_are_valid(const sr_snapshot *snapshot)
{
    uint32_t rule = 0;
    for (uint32_t number = 0; number < snapshot->layer_count; number++) {
        const uint8_t *layer = layer_at(snapshot, number);
        uint32_t end = load32(layer + LAYER_RULES_END);
        if (end < rule || end > snapshot->rule_count ||
            !text_fits(snapshot, layer + LAYER_SOURCE) || load64(layer + LAYER_WEIGHT) > INT64_MAX)
            return false;
        for (; rule < end; rule++)
            if (rule_layer(snapshot, rule) != number ||
                rule_kind(snapshot, rule) >= FORMAT_KIND_COUNT ||
                !text_fits(snapshot, rule_at(snapshot, rule) + RULE_TEXT))
                return false;
    }
    for (size_t i = 0; i < snapshot->pre_sync_count; i++)
        if (!text_fits(snapshot, snapshot->pre_sync + i * TEXT_SIZE))
            return false;
    return rule == snapshot->rule_count;
}

static struct starts starts_create(const sr_snapshot *snapshot, enum section section)
{
    struct bytes bytes = section_at(snapshot, section);
    return (struct starts){.off = (size_t)(bytes.ptr - snapshot->file),
                           .len = bytes.len,
                           .bits = calloc(bytes.len / START_UNIT / 64 + 1, sizeof(uint64_t))};
}

static int check_sections(const sr_snapshot *snapshot)
{
    struct checker checker = {.snapshot = snapshot,
                              .kvs = starts_create(snapshot, SECTION_KVS),
                              .groups = starts_create(snapshot, SECTION_AUTOMATA),
                              .marks = starts_create(snapshot, SECTION_MARKS)};
    int status = SR_ENOMEM;
    if (checker.kvs.bits && checker.groups.bits && checker.marks.bits) {
        bool valid = walk_section(&checker, &checker.kvs, measure_kvs) &&
                     walk_section(&checker, &checker.groups, measure_group) &&
                     walk_section(&checker, &checker.marks, measure_mark) &&
                     trie_is_valid(&checker) && contents_are_valid(snapshot);
        status = valid ? SR_OK : SR_ECORRUPT;
    }
    free(checker.kvs.bits);
    free(checker.groups.bits);
    free(checker.marks.bits);
    return status;
}

static int check_envelope(const uint8_t *file, size_t len)
{
    if (len && memcmp(file, FORMAT_MAGIC, len < MAGIC_SIZE ? len : MAGIC_SIZE) != 0)
        return SR_EFORMAT;
    /* The version comes first because a later one may have another header or checksum. */
    if (len >= HEADER_FILE_LEN && load32(file + HEADER_VERSION) > FORMAT_VERSION)
        return SR_EVERSION;
    bool whole = len >= HEADER_SIZE + CHECKSUM_SIZE && len <= FORMAT_MAX_LEN &&
                 load32(file + HEADER_VERSION) == FORMAT_VERSION &&
                 load32(file + HEADER_FILE_LEN) == len &&
                 load64(file + len - CHECKSUM_SIZE) == sr_checksum(file, len - CHECKSUM_SIZE);
    return whole ? SR_OK : SR_ECORRUPT;
}

static bool read_header(sr_snapshot *snapshot)
{
    const uint8_t *header = snapshot->file;
    for (size_t section = 0; section < SECTION_COUNT; section++)
        if (!text_fits(snapshot, header + HEADER_SECTIONS + section * TEXT_SIZE))
            return false;
    struct bytes rules = section_at(snapshot, SECTION_RULES);
    struct bytes layers = section_at(snapshot, SECTION_LAYERS);
    struct bytes pre_sync = section_at(snapshot, SECTION_PRE_SYNC);
    snapshot->cells = section_at(snapshot, SECTION_TRIE).ptr;
    snapshot->marks = section_at(snapshot, SECTION_MARKS).ptr;
    snapshot->root = load64(header + HEADER_ROOT);
    snapshot->rules = rules.ptr;
    snapshot->rule_count = (uint32_t)(rules.len / RULE_SIZE);
    snapshot->layers = layers.ptr;
    snapshot->layer_count = (uint32_t)(layers.len / LAYER_SIZE);
    snapshot->pre_sync = pre_sync.ptr;
    snapshot->pre_sync_count = (uint32_t)(pre_sync.len / TEXT_SIZE);
    snapshot->reading = load32(header + HEADER_READING);
    size_t marks_end = (size_t)(snapshot->marks - header) + section_at(snapshot, SECTION_MARKS).len;
    return snapshot->reading < FORMAT_READING_COUNT &&
           marks_end + MARK_OVERREAD <= snapshot->file_len &&
           text_fits(snapshot, header + HEADER_SEPARATOR);
}

int sr_validate(sr_snapshot *snapshot)
{
    int status = check_envelope(snapshot->file, snapshot->file_len);
    if (status != SR_OK)
        return status;
    return read_header(snapshot) ? check_sections(snapshot) : SR_ECORRUPT;
}
