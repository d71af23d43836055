#include "prove/sketch.h"

/* A choice that would make more alternatives than this counts as unknown text. */
enum { MAX_ALTERNATIVES = 16 };

/* A sketch of the text so far. */
struct draft {
    struct sketch sketch;
    uint32_t recent; /* its last three bytes, with 0 for one that is unknown */
};

typedef VEC(struct draft) draft_vec;

static uint8_t lower_case(uint32_t byte)
{
    return (uint8_t)(byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte);
}

static void add_to_all(draft_vec *drafts, struct str text)
{
    VEC_EACH (struct draft, draft, drafts) {
        for (size_t i = 0; i < text.len; i++) {
            uint8_t byte = lower_case((uint8_t)text.ptr[i]);
            draft->recent = byte ? (draft->recent << 8 | byte) & 0xFFFFFF : 0;
            uint32_t bit = draft->recent * 0x9e3779b1U >> 24;
            if (draft->recent >> 16)
                draft->sketch.bits[bit / 64] |= (uint64_t)1 << bit % 64;
        }
    }
}

struct sketch sketch_of(struct str text)
{
    struct draft draft = {0};
    add_to_all(&(draft_vec){&draft, 1}, text);
    return draft.sketch;
}

#define UNKNOWN_TEXT STR("\0")

/* The text of a class of one character, or of one ASCII letter in both cases. */
static struct str class_text(struct arena *arena, const struct pattern *class)
{
    uint32_t symbol = class->range_count ? class->ranges[0].first : UTF8_BAD_BYTE;
    bool is_one = symbol != UTF8_BAD_BYTE;
    for (size_t i = 0; i < class->range_count; i++) {
        struct symbol_range range = class->ranges[i];
        is_one &= range.first == range.last &&
                  (!i || (range.first < 0x80 && range.first == lower_case(symbol)));
    }
    if (!is_one)
        return UNKNOWN_TEXT;
    struct buf text = {arena};
    utf8_add(&text, symbol);
    return buf_str(&text);
}

/* Extends each draft by the node, in each of the ways that the node can match. */
static void add_node(draft_vec *drafts, struct arena *arena, const struct pattern *node,
                     size_t max_count)
{
    if (node->op == PATTERN_CLASS) {
        add_to_all(drafts, class_text(arena, node));
    } else if (node->op == PATTERN_REPEAT) {
        if (node->min > 0)
            add_node(drafts, arena, node->children[0], max_count);
        if (node->min != 1 || node->max != 1)
            add_to_all(drafts, UNKNOWN_TEXT);
    } else if (node->op != PATTERN_ALTERNATE) {
        for (size_t i = 0; i < node->child_count; i++)
            add_node(drafts, arena, node->children[i], max_count);
    } else if (drafts->count * node->child_count > max_count) {
        add_to_all(drafts, UNKNOWN_TEXT);
    } else {
        draft_vec before = *drafts;
        *drafts = (draft_vec){0};
        for (size_t i = 0; i < node->child_count; i++) {
            draft_vec branch = {arena_copy(arena, before.items, before.count, sizeof *before.items),
                                before.count};
            add_node(&branch, arena, node->children[i], max_count / node->child_count);
            VEC_EACH (const struct draft, draft, &branch)
                VEC_PUSH(arena, drafts, *draft);
        }
    }
}

pattern_sketches sketches_of_pattern(struct arena *arena, const struct pattern *pattern)
{
    struct arena scratch = {0};
    draft_vec drafts = {ARENA_NEW(&scratch, struct draft), 1};
    add_node(&drafts, &scratch, pattern, MAX_ALTERNATIVES);
    pattern_sketches sketches = {0};
    VEC_EACH (const struct draft, draft, &drafts)
        VEC_PUSH(arena, &sketches, draft->sketch);
    arena_release(&scratch);
    return sketches;
}
