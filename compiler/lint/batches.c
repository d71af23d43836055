#include "lint/batches.h"

#include "prove/substrings.h"

#include <assert.h>

enum { MIN_SUBSTRINGS = 32, FIRST_FEW = 5, BATCH_LEN = 6 };

struct substring {
    size_t operand;
    index_vec matches; /* that look for it */
    index_vec inner;   /* the substrings that it holds, itself among them */
    size_t batch;      /* the last that took it, counted from 1; or IN_EVERY_BATCH */
};

#define IN_EVERY_BATCH SIZE_MAX

/* The substrings that occur in the same lists. */
struct substring_class {
    size_t count;
    size_t *last_lines, *last_substrings; /* for each of those lists */
};

struct cutter {
    struct region *region;
    VEC(struct substring) substrings;
    size_t *lists; /* by match: the first match of its list */
    match_vec common;
};

static void gather(struct cutter *cutter)
{
    struct arena *arena = cutter->region->scratch;
    const match_vec *matches = &cutter->region->matches;
    struct intern operands = {arena};
    cutter->lists = ARENA_ARRAY(arena, size_t, matches->count);
    for (size_t i = 0; i < matches->count; i++) {
        const struct placed_rule *placed = matches->items[i].placed;
        const struct placed_rule *earlier = i ? matches->items[i - 1].placed : NULL;
        assert(!placed->when.count);
        bool same_list =
            earlier && earlier->home == placed->home && earlier->rule->kind == placed->rule->kind;
        cutter->lists[i] = same_list ? cutter->lists[i - 1] : i;
        if (!placed->rule->substring.len) {
            VEC_PUSH(arena, &cutter->common, matches->items[i]);
            continue;
        }
        size_t number = intern_add(&operands, INTERN_KEY(&placed->operand, 1), NULL);
        if (number >= cutter->substrings.count)
            VEC_PUSH(arena, &cutter->substrings, (struct substring){placed->operand});
        VEC_PUSH(arena, &cutter->substrings.items[number].matches, i);
    }
}

static void relate(struct cutter *cutter)
{
    VEC_EACH (struct substring, outer, &cutter->substrings)
        for (size_t i = 0; i < cutter->substrings.count; i++)
            if (substring_holds(cutter->region->problem, outer->operand,
                                cutter->substrings.items[i].operand))
                VEC_PUSH(cutter->region->scratch, &outer->inner, i);
}

/* Adds the matches of a value that holds the substring, unless the batch has them. */
static void take(match_vec *batch, size_t batch_number, struct cutter *cutter, size_t substring)
{
    const struct region *region = cutter->region;
    VEC_EACH (const size_t, number, &cutter->substrings.items[substring].inner) {
        struct substring *inner = &cutter->substrings.items[*number];
        if (inner->batch >= batch_number)
            continue;
        inner->batch = batch_number;
        VEC_EACH (const size_t, match, &inner->matches)
            VEC_PUSH(region->scratch, batch, region->matches.items[*match]);
    }
}

/* The first match in each list, for a value that holds the substring. */
static index_vec first_lines(const struct cutter *cutter, const struct substring *substring)
{
    index_vec lines = {0};
    VEC_EACH (const size_t, inner, &substring->inner)
        VEC_EACH (const size_t, match, &cutter->substrings.items[*inner].matches)
            VEC_PUSH(cutter->region->scratch, &lines, *match);
    index_vec_sort_unique(&lines);
    size_t kept = 0;
    VEC_EACH (const size_t, line, &lines)
        if (!kept || cutter->lists[*line] != cutter->lists[lines.items[kept - 1]])
            lines.items[kept++] = *line;
    lines.count = kept;
    return lines;
}

static void choose_common(struct cutter *cutter)
{
    struct arena *arena = cutter->region->scratch;
    struct intern reaches = {arena};
    VEC(struct substring_class) classes = {0};
    for (size_t i = 0; i < cutter->substrings.count; i++) {
        index_vec lines = first_lines(cutter, &cutter->substrings.items[i]);
        size_t *lists = ARENA_ARRAY(arena, size_t, lines.count);
        for (size_t j = 0; j < lines.count; j++)
            lists[j] = cutter->lists[lines.items[j]];
        size_t number = intern_add(&reaches, INTERN_KEY(lists, lines.count), NULL);
        if (number >= classes.count)
            VEC_PUSH(arena, &classes,
                     (struct substring_class){.last_lines = ARENA_ARRAY(arena, size_t, lines.count),
                                              .last_substrings =
                                                  ARENA_ARRAY(arena, size_t, lines.count)});
        struct substring_class *class = &classes.items[number];
        if (class->count++ < FIRST_FEW)
            take(&cutter->common, IN_EVERY_BATCH, cutter, i);
        for (size_t j = 0; j < lines.count; j++) {
            if (lines.items[j] >= class->last_lines[j]) {
                class->last_lines[j] = lines.items[j];
                class->last_substrings[j] = i;
            }
        }
    }
    for (size_t i = 0; i < classes.count; i++)
        for (size_t j = 0; j < reaches.keys.items[i].len / sizeof(size_t); j++)
            take(&cutter->common, IN_EVERY_BATCH, cutter, classes.items[i].last_substrings[j]);
}

match_batches region_batches(struct region *region)
{
    match_batches batches = {0};
    size_t kvs_count = 0;
    VEC_EACH (const struct match, match, &region->matches)
        kvs_count += match->placed->rule->substring.len > 0;
    if (kvs_count < MIN_SUBSTRINGS)
        return batches;
    struct cutter cutter = {region};
    matches_sort(&region->matches);
    gather(&cutter);
    size_t other_count = cutter.common.count;
    relate(&cutter);
    choose_common(&cutter);
    if (2 * (cutter.common.count - other_count) > kvs_count)
        return batches;

    for (size_t i = 0, taken = 0; i < cutter.substrings.count; i++) {
        if (cutter.substrings.items[i].batch)
            continue;
        if (taken++ % BATCH_LEN == 0) {
            VEC_PUSH(region->scratch, &batches, (match_vec){0});
            VEC_EACH (const struct match, match, &cutter.common)
                VEC_PUSH(region->scratch, VEC_LAST(&batches), *match);
        }
        take(VEC_LAST(&batches), batches.count, &cutter, i);
    }
    return batches;
}
