#include "prove/sample.h"

enum { GROUPS_NEEDED = 3 };

#define NONE UINT32_MAX

struct group {
    uint32_t last_match; /* the others follow through the links */
    uint32_t leader;     /* of the variables that it tests, or NONE */
    bool kept;
};

struct link {
    uint32_t group;   /* of a match, or NONE */
    uint32_t earlier; /* the match before it in its group, or NONE */
};

/* The leaders of the groups that are kept of one shape. */
struct shape {
    uint32_t leaders[GROUPS_NEEDED];
    size_t count;
};

struct sampler {
    const struct region *region;
    const struct variable *variables;
    struct group *groups; /* room for one a match */
    uint32_t group_count;
    uint32_t *by_operand; /* patterns first: the group's number plus one */
    struct link *links;   /* by match */
    bool *pinned;         /* by leader: its variables cannot be swapped for others */
    uint8_t *roles;       /* by layer rank: a bit for each role that the layer has here */
    uint32_t *runs;       /* by layer rank: the first of the neighbours that act as one */
    VEC(uint32_t) words;
};

/* Where the number of the match's group is kept; NULL if nothing can switch the match off. */
static uint32_t *group_cell(const struct sampler *sampler, const struct match *match)
{
    const struct placed_rule *placed = match->placed;
    if (placed->rule->substring.len)
        return &sampler->by_operand[sampler->region->problem->patterns.count + placed->operand];
    bool open = placed->rule->pattern && sampler->region->node &&
                match->states[SENSE_IN_SEGMENT] != STATE_MATCHED &&
                match->states[SENSE_CROSSING] != STATE_MATCHED;
    return open ? &sampler->by_operand[placed->operand] : NULL;
}

static void add_match(struct sampler *sampler, uint32_t index)
{
    const struct match *match = &sampler->region->matches.items[index];
    const struct placed_rule *placed = match->placed;
    sampler->roles[placed->home->rank] |= (uint8_t)(1U << kinds[placed->rule->kind].role);

    uint32_t *cell = group_cell(sampler, match);
    if (!cell) {
        sampler->links[index] = (struct link){NONE, NONE};
        VEC_EACH (const struct variable_test, test, &placed->when)
            sampler->pinned[sampler->variables[test->variable].leader] = true;
        return;
    }
    if (!*cell) {
        sampler->groups[sampler->group_count++] = (struct group){NONE, NONE};
        *cell = sampler->group_count;
    }
    struct group *group = &sampler->groups[*cell - 1];
    sampler->links[index] = (struct link){*cell - 1, group->last_match};
    group->last_match = index;
    VEC_EACH (const struct variable_test, test, &placed->when) {
        uint32_t leader = (uint32_t)sampler->variables[test->variable].leader;
        /* The argument in sample.h swaps one leader a group. */
        if (group->leader != NONE && group->leader != leader)
            sampler->pinned[group->leader] = sampler->pinned[leader] = true;
        group->leader = leader;
    }
}

static void find_runs(struct sampler *sampler)
{
    const struct problem *problem = sampler->region->problem;
    uint32_t run = NONE;
    for (uint32_t rank = 0; rank < problem->layers.count; rank++) {
        uint8_t roles = sampler->roles[rank];
        if (!roles)
            continue;
        bool uniform = roles == 1U << ROLE_CANDIDATE || roles == 1U << ROLE_FILTER;
        if (run == NONE || !uniform || roles != sampler->roles[run] ||
            problem->layers.items[rank]->side != problem->layers.items[run]->side)
            run = rank;
        sampler->runs[rank] = run;
    }
}

static void add_word(struct sampler *sampler, size_t word)
{
    VEC_PUSH(sampler->region->scratch, &sampler->words, (uint32_t)word);
}

/* Variables of the group's leader go by their distance from it. Valid until the next call. */
static struct str shape_of(struct sampler *sampler, const struct group *group)
{
    bool swappable = group->leader != NONE;
    sampler->words.count = 0;
    add_word(sampler, swappable);
    for (uint32_t i = group->last_match; i != NONE; i = sampler->links[i].earlier) {
        const struct match *match = &sampler->region->matches.items[i];
        const struct placed_rule *placed = match->placed;
        add_word(sampler, sampler->runs[placed->home->rank]);
        add_word(sampler, placed->when.count << 8 | placed->rule->kind << 2 |
                              (match->states[SENSE_IN_SEGMENT] == STATE_FAILED) << 1 |
                              (match->states[SENSE_CROSSING] == STATE_FAILED));
        VEC_EACH (const struct variable_test, test, &placed->when)
            add_word(sampler,
                     (test->variable - (swappable ? group->leader : 0)) << 1 | test->wanted);
    }
    return INTERN_KEY(sampler->words.items, sampler->words.count);
}

static bool add_to_shape(struct shape *shape, uint32_t leader)
{
    for (size_t i = 0; i < shape->count; i++)
        if (shape->leaders[i] == leader)
            return false;
    if (shape->count == GROUPS_NEEDED)
        return false;
    shape->leaders[shape->count++] = leader;
    return true;
}

static void choose_groups(struct sampler *sampler)
{
    struct arena *arena = sampler->region->scratch;
    struct intern seen = {arena};
    VEC(struct shape) shapes = {0};
    size_t number = 0;
    for (uint32_t i = 0; i < sampler->group_count; i++) {
        struct group *group = &sampler->groups[i];
        if (group->leader != NONE && sampler->pinned[group->leader])
            group->leader = NONE;
        /* Most groups have the shape of the one before. */
        struct str shape = shape_of(sampler, group);
        if (!i || !str_eq(shape, seen.keys.items[number]))
            number = intern_add(&seen, shape, NULL);
        if (number >= shapes.count)
            VEC_PUSH(arena, &shapes, (struct shape){0});
        group->kept = add_to_shape(&shapes.items[number], group->leader);
    }
}

struct region region_sample(const struct region *region)
{
    struct problem *problem = region->problem;
    struct arena *arena = region->scratch;
    struct sampler sampler = {
        .region = region,
        .variables = problem->variables.items,
        .groups = ARENA_ARRAY(arena, struct group, region->matches.count),
        .by_operand =
            ARENA_ARRAY(arena, uint32_t, problem->patterns.count + problem->substrings.keys.count),
        .links = ARENA_ARRAY(arena, struct link, region->matches.count),
        .pinned = ARENA_ARRAY(arena, bool, problem->variables.count),
        .roles = ARENA_ARRAY(arena, uint8_t, problem->layers.count),
        .runs = ARENA_ARRAY(arena, uint32_t, problem->layers.count),
    };
    for (uint32_t i = 0; i < region->matches.count; i++)
        add_match(&sampler, i);
    find_runs(&sampler);
    choose_groups(&sampler);
    problem->budget.spent += region->matches.count;

    struct region sample = {.problem = problem,
                            .bdd = region->bdd,
                            .scratch = arena,
                            .event = region->event,
                            .key = region->key,
                            .node = region->node,
                            .loose = true};
    for (size_t i = 0; i < region->matches.count; i++) {
        uint32_t group = sampler.links[i].group;
        if (group == NONE || sampler.groups[group].kept)
            VEC_PUSH(arena, &sample.matches, region->matches.items[i]);
    }
    return sample;
}
