#include "lint/families.h"

#include "prove/key_trie.h"
#include "prove/symbol_choices.h"

enum { BASE_STEPS = 2000000, STEPS_A_PATTERN = 1000, MAX_MEETINGS = 16 };

struct families {
    struct problem *problem;
    bool *sorted;    /* by pattern */
    size_t *parents; /* likewise: a forest whose roots name the families; or NO_FAMILY */
};

/* A state of the joint automaton is an array of these, for the patterns that can still match. */
struct runner {
    uint32_t pattern;
    match_state state;
};

typedef VEC(struct runner) runner_vec;

struct exploration {
    struct arena arena;
    struct problem *problem;
    struct intern states;
    struct intern meetings; /* arrays of the patterns that match one key together */
    runner_vec next;
    index_vec accepting;
};

struct families *families_create(struct problem *problem)
{
    struct arena *arena = problem->arena;
    struct families *families = ARENA_NEW(arena, struct families);
    *families = (struct families){.problem = problem,
                                  .sorted = ARENA_ARRAY(arena, bool, problem->patterns.count),
                                  .parents = ARENA_ARRAY(arena, size_t, problem->patterns.count)};
    return families;
}

/* A glob matches the most keys when it crosses slashes. */
static struct matcher *widest(struct problem *problem, size_t pattern)
{
    return problem_matcher(problem, pattern, SENSE_CROSSING);
}

static void add_runner(struct exploration *exploration, size_t pattern, match_state state)
{
    if (state != STATE_FAILED)
        VEC_PUSH(&exploration->arena, &exploration->next,
                 (struct runner){(uint32_t)pattern, state});
}

/* A state with one pattern cannot lead to a key that matches two, so it is not explored. */
static void finish_state(struct exploration *exploration)
{
    if (exploration->next.count > 1)
        intern_add(&exploration->states,
                   INTERN_KEY(exploration->next.items, exploration->next.count), NULL);
    exploration->next.count = 0;
}

static void note_meeting(struct exploration *exploration, const struct runner *runners,
                         size_t count)
{
    index_vec *accepting = &exploration->accepting;
    accepting->count = 0;
    for (size_t i = 0; i < count; i++)
        if (matcher_accepts(widest(exploration->problem, runners[i].pattern), runners[i].state))
            VEC_PUSH(&exploration->arena, accepting, runners[i].pattern);
    if (accepting->count > 1)
        intern_add(&exploration->meetings, INTERN_KEY(accepting->items, accepting->count), NULL);
}

/* False if the automaton is too large. */
static bool find_meetings(struct exploration *exploration, const struct key_node *node)
{
    struct problem *problem = exploration->problem;
    size_t pattern_count = node->patterns.count;
    struct matcher **matchers = ARENA_ARRAY(&exploration->arena, struct matcher *, pattern_count);
    for (size_t i = 0; i < pattern_count; i++) {
        matchers[i] = widest(problem, node->patterns.items[i]);
        add_runner(exploration, node->patterns.items[i], matcher_start(matchers[i], node->key));
    }
    finish_state(exploration);
    symbol_choices classes =
        symbol_choices_build(&exploration->arena, matchers, pattern_count, &(struct key_node){0});

    size_t steps = 0;
    for (size_t number = 0; number < exploration->states.keys.count; number++) {
        struct str state = exploration->states.keys.items[number];
        const struct runner *runners = (const void *)state.ptr;
        size_t count = state.len / sizeof *runners;
        steps += count * classes.count;
        if (steps > BASE_STEPS + STEPS_A_PATTERN * pattern_count ||
            budget_exhausted(&problem->budget))
            return false;
        note_meeting(exploration, runners, count);
        VEC_EACH (const index_vec, members, &classes) {
            for (size_t i = 0; i < count; i++)
                add_runner(exploration, runners[i].pattern,
                           matcher_step(widest(problem, runners[i].pattern), runners[i].state,
                                        (uint32_t)members->items[0]));
            finish_state(exploration);
        }
    }
    return true;
}

static size_t root_of(size_t *parents, size_t pattern)
{
    while (parents[pattern] != pattern)
        pattern = parents[pattern] = parents[parents[pattern]];
    return pattern;
}

/* One catch-all pattern would make a single family of all the others, so it is left out. */
static void join_those_that_meet(struct families *families, struct exploration *exploration)
{
    size_t *parents = families->parents;
    size_t *counts = ARENA_ARRAY(&exploration->arena, size_t, families->problem->patterns.count);
    VEC_EACH (const struct str, meeting, &exploration->meetings.keys) {
        const size_t *patterns = (const void *)meeting->ptr;
        for (size_t i = 0; i < meeting->len / sizeof *patterns; i++)
            if (++counts[patterns[i]] > MAX_MEETINGS)
                parents[patterns[i]] = NO_FAMILY;
    }
    VEC_EACH (const struct str, meeting, &exploration->meetings.keys) {
        const size_t *patterns = (const void *)meeting->ptr;
        size_t root = NO_FAMILY;
        for (size_t i = 0; i < meeting->len / sizeof *patterns; i++) {
            if (parents[patterns[i]] == NO_FAMILY)
                continue;
            size_t own = root_of(parents, patterns[i]);
            root = parents[own] = root == NO_FAMILY ? own : root;
        }
    }
}

static void sort_node(struct families *families, const struct key_node *node)
{
    struct exploration exploration = {.problem = families->problem};
    exploration.states.arena = exploration.meetings.arena = &exploration.arena;
    bool explored = find_meetings(&exploration, node);
    VEC_EACH (const size_t, pattern, &node->patterns) {
        families->sorted[*pattern] = true;
        families->parents[*pattern] = explored ? *pattern : NO_FAMILY;
    }
    if (explored)
        join_those_that_meet(families, &exploration);
    arena_release(&exploration.arena);
}

static size_t family_of(struct families *families, const struct placed_rule *placed)
{
    if (!families->sorted[placed->operand])
        sort_node(families, placed->node);
    return families->parents[placed->operand] == NO_FAMILY
               ? NO_FAMILY
               : root_of(families->parents, placed->operand);
}

/* The length of the start that most of the region's patterns have, which names their node. */
static size_t commonest_start_len(const struct region *region)
{
    size_t *counts = ARENA_ARRAY(region->scratch, size_t, region->key.len + 1), best = 0;
    VEC_EACH (const struct match, match, &region->matches) {
        size_t len = match->placed->start.len;
        if (match->placed->rule->pattern && ++counts[len] > counts[best])
            best = len;
    }
    return best;
}

const size_t *families_in_region(struct families *families, const struct region *region)
{
    size_t *numbers = ARENA_ARRAY(region->scratch, size_t, region->matches.count);
    size_t start_len = commonest_start_len(region);
    problem_begin_question(region->problem, region->matches.count);
    for (size_t i = 0; i < region->matches.count; i++) {
        const struct placed_rule *placed = region->matches.items[i].placed;
        bool at_node = placed->rule->pattern && placed->start.len == start_len;
        numbers[i] = at_node ? family_of(families, placed) : NO_FAMILY;
    }
    return numbers;
}
