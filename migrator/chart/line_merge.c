#include "chart/line_merge.h"

#include "base/intern.h"
#include "input/text.h"

#include <assert.h>

str_vec lines_split(struct arena *arena, struct str text)
{
    str_vec lines = {0};
    for (struct str line, rest = text; text_next_line(&line, &rest); text = rest)
        VEC_PUSH(arena, &lines, str_slice(text, 0, text.len - rest.len));
    return lines;
}

static struct str without_break(struct str line)
{
    struct str content = {0};
    text_next_line(&content, &line);
    return content;
}

struct str lines_break(struct str text)
{
    struct str rest = str_from(text, without_break(text).len);
    return rest.len ? str_slice(rest, 0, text_break_len(rest)) : STR("\n");
}

/* One common line, and those before it. */
struct link {
    size_t a, b;
    const struct link *previous;
};

typedef VEC(const struct link *) link_vec;

/* ends[n] is the common subsequence of n + 1 lines that ends earliest in b. */
static void offer_pair(link_vec *ends, struct arena *arena, size_t a, size_t b)
{
    size_t low = 0, high = ends->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (ends->items[middle]->b < b)
            low = middle + 1;
        else
            high = middle;
    }
    if (low < ends->count && ends->items[low]->b == b)
        return;
    struct link *link = ARENA_NEW(arena, struct link);
    *link = (struct link){a, b, low ? ends->items[low - 1] : NULL};
    if (low == ends->count)
        VEC_PUSH(arena, ends, link);
    ends->items[low] = link;
}

/* Hunt and Szymanski's method, whose cost is the number of equal pairs: most lines are unique. */
size_t *lines_align(struct arena *arena, const str_vec *a, const str_vec *b)
{
    struct arena scratch = {0};
    struct intern texts = {&scratch};
    index_vec *places = ARENA_ARRAY(&scratch, index_vec, b->count); /* by text, descending */
    for (size_t i = b->count; i-- > 0;) {
        size_t text = intern_add(&texts, str_trim(without_break(b->items[i])), NULL);
        VEC_PUSH(&scratch, &places[text], i);
    }

    size_t *partners = ARENA_ARRAY(arena, size_t, a->count);
    link_vec ends = {0};
    for (size_t i = 0; i < a->count; i++) {
        size_t text = intern_find(&texts, str_trim(without_break(a->items[i])));
        partners[i] = NO_LINE;
        for (size_t n = 0; text != INTERN_ABSENT && n < places[text].count; n++)
            offer_pair(&ends, &scratch, i, places[text].items[n]);
    }
    for (const struct link *link = ends.count ? *VEC_LAST(&ends) : NULL; link;
         link = link->previous)
        partners[link->a] = link->b;
    arena_release(&scratch);
    return partners;
}

struct merge {
    str_vec base, target, now;
    const size_t *in_now; /* by line of base */
    struct str line_break;
    struct buf out;
    size_t copied_count; /* of now's lines */
    bool lacks_break;    /* the last line written does */
};

static void write_line(struct merge *merge, struct str line, bool convert_break)
{
    struct str content = without_break(line);
    if (merge->lacks_break)
        buf_add(&merge->out, merge->line_break);
    buf_add(&merge->out, content);
    merge->lacks_break = content.len == line.len;
    if (!merge->lacks_break)
        buf_add(&merge->out, convert_break ? merge->line_break : str_from(line, content.len));
}

static void copy_until(struct merge *merge, size_t end)
{
    assert(end <= merge->now.count && (merge->now.items || !end));
    while (merge->copied_count < end)
        write_line(merge, merge->now.items[merge->copied_count++], false);
}

/* The place in now of the gap before a line of base. */
static size_t find_gap(const struct merge *merge, size_t line, enum merge_side side)
{
    if (side == MERGE_BEFORE_NEXT) {
        while (line < merge->base.count && merge->in_now[line] == NO_LINE)
            line++;
        return line < merge->base.count ? merge->in_now[line] : merge->now.count;
    }
    while (line && merge->in_now[line - 1] == NO_LINE)
        line--;
    return line ? merge->in_now[line - 1] + 1 : 0;
}

/* Drops base's lines start to end from now. */
static bool drop_lines(struct merge *merge, size_t start, size_t end)
{
    for (size_t line = start; line < end; line++) {
        if (merge->in_now[line] == NO_LINE)
            return false;
        copy_until(merge, merge->in_now[line]);
        merge->copied_count++;
    }
    return true;
}

bool lines_merge(struct str *out, struct arena *arena, struct str base, struct str target,
                 struct str now, enum merge_side side)
{
    struct merge merge = {lines_split(arena, base), lines_split(arena, target),
                          lines_split(arena, now), .line_break = lines_break(now), .out = {arena}};
    merge.in_now = lines_align(arena, &merge.base, &merge.now);
    const size_t *in_target = lines_align(arena, &merge.base, &merge.target);

    for (size_t start = 0, added = 0; start <= merge.base.count; start++, added++) {
        size_t end = start;
        while (end < merge.base.count && in_target[end] == NO_LINE)
            end++;
        size_t added_end = end < merge.base.count ? in_target[end] : merge.target.count;
        if (!drop_lines(&merge, start, end))
            return false;
        if (start == end && added < added_end)
            copy_until(&merge, find_gap(&merge, start, side));
        for (; added < added_end; added++)
            write_line(&merge, merge.target.items[added], true);
        start = end;
    }
    copy_until(&merge, merge.now.count);
    *out = buf_str(&merge.out);
    return true;
}
