#include "lint/parts.h"

#include "lint/batches.h"

/* Fewer patterns than this are quicker to take together. */
enum { MIN_PATTERNS = 24, SKETCHES_A_STEP = 16 };

/* A match of a pattern that only some parts hold. */
struct member {
    size_t group; /* the members of one group start a part together */
    struct match match;
    pattern_sketches sketches;
    size_t last_part; /* the number of the last part that held it */
};

struct cut {
    struct region *region;
    const struct lint_question *question;
    match_vec common; /* in every part */
    VEC(struct member) members;
    size_t part_number; /* from 1 */
    match_vec part;     /* the current part's members */
    size_t asked_count; /* how many of them the question has been given */
};

static bool ask_whole(struct region *region, const struct lint_question *question)
{
    region_prepare(region);
    return budget_exhausted(&region->problem->budget) || question->ask(region, question->context);
}

static void add_to_part(struct cut *cut, struct member *member)
{
    member->last_part = cut->part_number;
    VEC_PUSH(cut->region->scratch, &cut->part, member->match);
}

/* Adds the patterns that match the key to the part. Once the part has grown, no key counts until it
 * is asked again. */
static bool part_holds_key(struct str key, void *context)
{
    struct cut *cut = context;
    struct sketch in_key = sketch_of(key);
    VEC_EACH (struct member, member, &cut->members)
        if (member->last_part != cut->part_number && sketch_holds_any(&in_key, &member->sketches) &&
            region_pattern_fits(cut->region, &member->match, SENSE_CROSSING, key))
            add_to_part(cut, member);
    cut->region->problem->budget.spent += cut->members.count / SKETCHES_A_STEP;
    return cut->part.count == cut->asked_count;
}

/* Each part is a question of its own, with its own budget and memory. */
static bool ask_part(struct cut *cut)
{
    struct problem *problem = cut->region->problem;
    problem_begin_question(problem, cut->common.count + cut->part.count);
    bool go_on = true;
    do {
        cut->asked_count = cut->part.count;
        struct arena scratch = {0};
        struct region part = *cut->region;
        part.scratch = &scratch;
        part.holds_key = part_holds_key;
        part.context = cut;
        part.matches = (match_vec){0};
        VEC_EACH (const struct match, match, &cut->common)
            VEC_PUSH(&scratch, &part.matches, *match);
        VEC_EACH (const struct match, match, &cut->part)
            VEC_PUSH(&scratch, &part.matches, *match);
        if (cut->question->is_open(&part, cut->question->context))
            go_on = ask_whole(&part, cut->question);
        arena_release(&scratch);
    } while (go_on && cut->part.count > cut->asked_count && !budget_exhausted(&problem->budget));
    return go_on;
}

static int compare_members(const void *left, const void *right)
{
    const struct member *a = left, *b = right;
    return a->group != b->group ? COMPARE(a->group, b->group)
                                : COMPARE(a->match.placed->serial, b->match.placed->serial);
}

/* Groups has a number for each match, or NO_FAMILY for one that belongs in every part. */
static bool ask_by_group(struct region *region, const struct lint_question *question,
                         const size_t *groups)
{
    struct cut cut = {.region = region, .question = question, .part_number = 1};
    for (size_t i = 0; i < region->matches.count; i++) {
        struct match match = region->matches.items[i];
        if (groups[i] == NO_FAMILY)
            VEC_PUSH(region->scratch, &cut.common, match);
        else
            VEC_PUSH(
                region->scratch, &cut.members,
                (struct member){
                    .group = groups[i],
                    .match = match,
                    .sketches = region->problem->patterns.items[match.placed->operand].sketches});
    }
    VEC_SORT(&cut.members, compare_members);

    /* The first part has no members, since its keys make the plainest witnesses. */
    for (size_t next = 0; ask_part(&cut);) {
        if (next == cut.members.count || budget_exhausted(&region->problem->budget))
            return true;
        cut.part_number++;
        cut.part.count = 0;
        size_t group = cut.members.items[next].group;
        while (next < cut.members.count && cut.members.items[next].group == group)
            add_to_part(&cut, &cut.members.items[next++]);
    }
    return false;
}

static bool ask_by_pattern(struct region *region, const struct lint_question *question,
                           struct families *families)
{
    size_t *groups = ARENA_ARRAY(region->scratch, size_t, region->matches.count), count = 0;
    for (size_t i = 0; i < region->matches.count; i++) {
        const struct placed_rule *placed = region->matches.items[i].placed;
        groups[i] = placed->rule->pattern ? placed->operand : NO_FAMILY;
        count += groups[i] != NO_FAMILY;
    }
    if (!region->node || count < MIN_PATTERNS)
        return ask_whole(region, question);
    if (!ask_by_group(region, question, groups))
        return false;
    if (budget_exhausted(&region->problem->budget) || !question->needs_two_patterns ||
        !question->needs_two_patterns(region, question->context))
        return true;
    return ask_by_group(region, question, families_in_region(families, region));
}

bool region_ask_in_parts(struct region *region, const struct lint_question *question,
                         struct families *families)
{
    if (!question->is_open(region, question->context))
        return true;
    match_batches batches = region_batches(region);
    if (!batches.count)
        return ask_by_pattern(region, question, families);
    bool go_on = true;
    for (size_t i = 0; i < batches.count && go_on && !budget_exhausted(&region->problem->budget);
         i++) {
        struct arena scratch = {0};
        struct region batch = *region;
        batch.scratch = &scratch;
        batch.matches = batches.items[i];
        if (question->is_open(&batch, question->context)) {
            problem_begin_question(region->problem, batch.matches.count);
            go_on = ask_by_pattern(&batch, question, families);
        }
        arena_release(&scratch);
    }
    return go_on;
}
