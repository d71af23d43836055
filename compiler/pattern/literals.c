/* The text that every key which a pattern matches starts with. */
#include "pattern/pattern.h"

bool pattern_is_anchored(const struct pattern *node, enum pattern_assertion edge)
{
    if (node->op == PATTERN_ASSERT)
        return node->assertion == edge;
    if (node->op == PATTERN_REPEAT && node->min == 0)
        return false;
    /* One anchored part anchors a sequence: whatever precedes it has to match nothing. */
    bool needs_all = node->op == PATTERN_ALTERNATE;
    for (size_t i = 0; i < node->child_count; i++)
        if (pattern_is_anchored(node->children[i], edge) != needs_all)
            return !needs_all;
    return needs_all;
}

static bool is_one_character(const struct pattern *node)
{
    if (node->range_count != 1)
        return false;
    uint32_t symbol = node->ranges[0].first;
    return symbol == node->ranges[0].last && (symbol < 0xD800 || symbol > 0xDFFF);
}

static bool add_start(struct buf *out, const struct pattern *node);

static void add_common_start(struct buf *out, const struct pattern *node)
{
    size_t start = out->len;
    add_start(out, node->children[0]);
    for (size_t i = 1; i < node->child_count && out->len > start; i++) {
        size_t end = out->len;
        add_start(out, node->children[i]);
        struct str both = {out->ptr, out->len}, common = str_slice(both, start, end);
        common.len = str_common_len(common, str_from(both, end));
        out->len = start + utf8_valid_len(common);
    }
}

/* Appends text that every match of the node starts with. True if no match holds anything more. */
static bool add_start(struct buf *out, const struct pattern *node)
{
    switch (node->op) {
    case PATTERN_CLASS:
        if (!is_one_character(node))
            return false;
        utf8_add(out, node->ranges[0].first);
        return true;
    case PATTERN_ALTERNATE:
        add_common_start(out, node);
        return false;
    case PATTERN_REPEAT:
        return node->min > 0 && add_start(out, node->children[0]) && node->max == 1;
    default:
        for (size_t i = 0; i < node->child_count; i++)
            if (!add_start(out, node->children[i]))
                return false;
        return true;
    }
}

struct str pattern_literal_start(struct arena *arena, const struct pattern *pattern)
{
    struct buf start = {arena};
    if (pattern_is_anchored(pattern, ASSERT_BEGIN_TEXT))
        add_start(&start, pattern);
    return buf_str(&start);
}
