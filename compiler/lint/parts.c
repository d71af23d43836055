#include "lint/parts.h"

#include "prove/batches.h"
#include "prove/families.h"

/* Fewer patterns than this are quicker to take together. */
enum { MIN_PATTERNS = 24 };

struct member {
    size_t family;
    const struct match *match;
};

typedef VEC(struct member) member_vec;
typedef bool part_asker(struct region *region, const struct part_question *question);

static bool ask_whole(struct region *region, const struct part_question *question)
{
    region_prepare(region);
    return budget_exhausted(&region->problem->budget) || question->ask(region, question->context);
}

/* Each part is a question of its own, with its own budget and memory. */
static bool ask_part(struct region part, const struct part_question *question, part_asker *ask)
{
    struct problem *problem = part.problem;
    if (budget_exhausted(&problem->budget) || !question->is_open(&part, question->context))
        return true;
    struct arena scratch = {0};
    part.scratch = &scratch;
    problem_begin_question(problem, part.matches.count + part.fence.count);
    bool go_on = ask(&part, question);
    arena_release(&scratch);
    return go_on;
}

/* The length of the start that most of the region's patterns have, which names their node. */
static size_t crowded_start(size_t *count, const struct region *region)
{
    size_t *counts = ARENA_ARRAY(region->scratch, size_t, region->key.len + 1), best = 0;
    VEC_EACH (const struct match, match, &region->matches) {
        size_t len = match->placed->start.len;
        if (match->placed->rule->pattern && ++counts[len] > counts[best])
            best = len;
    }
    *count = counts[best];
    return best;
}

static int compare_members(const void *left, const void *right)
{
    const struct member *a = left, *b = right;
    return a->family != b->family ? COMPARE(a->family, b->family) : COMPARE(a->match, b->match);
}

/* The matches by family; those of none come last. Empty if few have a family. */
static member_vec find_members(struct region *region)
{
    member_vec members = {0};
    size_t count = 0, start_len = 0;
    if (region->node && region->matches.count >= MIN_PATTERNS)
        start_len = crowded_start(&count, region);
    if (count < MIN_PATTERNS)
        return members;
    count = 0;
    VEC_EACH (const struct match, match, &region->matches) {
        bool in_crowd = match->placed->rule->pattern && match->placed->start.len == start_len;
        size_t family = in_crowd ? family_of(region->problem, match->placed) : NO_FAMILY;
        VEC_PUSH(region->scratch, &members, (struct member){family, match});
        count += family != NO_FAMILY;
    }
    problem_begin_question(region->problem, region->matches.count);
    if (count < MIN_PATTERNS)
        return (member_vec){0};
    VEC_SORT(&members, compare_members);
    return members;
}

static bool ask_by_family(struct region *region, const struct part_question *question)
{
    member_vec members = find_members(region);
    if (!members.count)
        return ask_whole(region, question);
    size_t count = members.count, crowd_count = 0;
    struct match *sorted = ARENA_ARRAY(region->scratch, struct match, count);
    for (size_t i = 0; i < count; i++) {
        sorted[i] = *members.items[i].match;
        crowd_count += members.items[i].family != NO_FAMILY;
    }

    /* The keys of no family come first, since they make the plainest witnesses. */
    struct region part = *region;
    struct match *room = ARENA_ARRAY(region->scratch, struct match, count);
    size_t common_count = count - crowd_count;
    memcpy(room, sorted + crowd_count, common_count * sizeof *room);
    part.matches = (match_vec){room, common_count};
    part.fence = (match_vec){sorted, crowd_count};
    bool go_on = ask_part(part, question, ask_whole);

    part.inside_fence = true;
    for (size_t start = 0, end = 0; go_on && start < crowd_count; start = end) {
        while (end < crowd_count && members.items[end].family == members.items[start].family)
            end++;
        part.fence = (match_vec){sorted + start, end - start};
        part.matches.count = common_count + part.fence.count;
        memcpy(room, sorted + crowd_count, common_count * sizeof *room);
        memcpy(room + common_count, part.fence.items, part.fence.count * sizeof *room);
        go_on = ask_part(part, question, ask_whole);
    }
    return go_on;
}

bool region_ask_in_parts(struct region *region, const struct part_question *question)
{
    if (!question->is_open(region, question->context))
        return true;
    match_batches batches = region_batches(region);
    if (!batches.count)
        return ask_by_family(region, question);
    struct region part = *region;
    VEC_EACH (const match_vec, batch, &batches) {
        part.matches = *batch;
        if (!ask_part(part, question, ask_by_family))
            return false;
    }
    return true;
}
