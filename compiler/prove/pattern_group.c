#include "prove/pattern_group.h"

enum { MAX_MEMORY_LEN = 32 << 20, RECENT_COUNT = 2048 };

/* A move from a state on an ASCII symbol. Zero stands for none, so NUL is never among them. */
struct recent_move {
    group_state from, to;
    uint8_t symbol;
};

/* All that has been worked out. None of it is needed for a right answer. */
struct memory {
    struct arena *arena;
    struct intern states;          /* arrays of struct live_pattern */
    VEC(struct group_facts) facts; /* for each of states */
    struct intern moves;        /* a state and a symbol; or a node and how many patterns it has */
    group_state_vec targets;    /* for each of moves */
    struct recent_move *recent; /* a cache of those, made at the first step */
};

struct pattern_groups {
    struct problem *problem;
    struct arena arenas[2]; /* the memory's, and an empty one for it to move to */
    struct memory memory;
    size_t kept_len; /* of the memory, when it last moved */
    VEC(struct live_pattern) next;
};

static struct memory empty_memory(struct arena *arena)
{
    return (struct memory){.arena = arena, .states = {arena}, .moves = {arena}};
}

static void release_memory(void *groups)
{
    arena_release(((struct pattern_groups *)groups)->memory.arena);
}

struct pattern_groups *pattern_groups_create(struct problem *problem)
{
    struct pattern_groups *groups = ARENA_NEW(problem->arena, struct pattern_groups);
    *groups = (struct pattern_groups){problem, .memory = empty_memory(groups->arenas)};
    arena_defer(problem->arena, release_memory, groups);
    return groups;
}

bool live_pattern_accepts(struct problem *problem, const struct live_pattern *member)
{
    /* A glob matches the most keys when it crosses slashes. */
    return matcher_accepts(problem_matcher(problem, member->pattern, SENSE_CROSSING),
                           member->states[SENSE_CROSSING]);
}

static live_patterns members_in(const struct memory *memory, group_state state)
{
    struct str key = memory->states.keys.items[state];
    return (live_patterns){(const void *)key.ptr, key.len / sizeof(struct live_pattern)};
}

live_patterns group_members(const struct pattern_groups *groups, group_state state)
{
    return members_in(&groups->memory, state);
}

struct group_facts *group_facts(const struct pattern_groups *groups, group_state state)
{
    return &groups->memory.facts.items[state];
}

static group_state state_of(struct pattern_groups *groups, live_patterns members)
{
    struct memory *memory = &groups->memory;
    struct group_facts facts = {0};
    bool added;
    size_t state = intern_add(&memory->states, INTERN_KEY(members.items, members.count), &added);
    if (added) {
        VEC_EACH (const struct live_pattern, member, &members) {
            for (enum glob_sense sense = 0; sense < GLOB_SENSE_COUNT; sense++)
                facts.open |= !state_is_settled(member->states[sense]);
            facts.accepts |= live_pattern_accepts(groups->problem, member);
        }
        VEC_PUSH(memory->arena, &memory->facts, facts);
    }
    return (group_state)state;
}

/* Feeds text to a pattern, and adds it to the next state unless it has failed. */
static void add_after(struct pattern_groups *groups, struct live_pattern member, struct str text)
{
    struct matcher *plain = problem_matcher(groups->problem, member.pattern, SENSE_IN_SEGMENT);
    struct matcher *crossing = problem_matcher(groups->problem, member.pattern, SENSE_CROSSING);
    match_state *states = member.states;
    states[SENSE_IN_SEGMENT] = matcher_run(plain, states[SENSE_IN_SEGMENT], text);
    states[SENSE_CROSSING] = crossing == plain
                                 ? states[SENSE_IN_SEGMENT]
                                 : matcher_run(crossing, states[SENSE_CROSSING], text);
    if (states[SENSE_IN_SEGMENT] != STATE_FAILED || states[SENSE_CROSSING] != STATE_FAILED)
        VEC_PUSH(groups->problem->arena, &groups->next, member);
}

/* Makes the next state the target of the move that was added last. */
static void finish_move(struct pattern_groups *groups)
{
    struct memory *memory = &groups->memory;
    group_state target = state_of(groups, (live_patterns){groups->next.items, groups->next.count});
    VEC_PUSH(memory->arena, &memory->targets, target);
    groups->next.count = 0;
}

group_state group_start(struct pattern_groups *groups, const struct key_node *node)
{
    const uint64_t identity[] = {(uintptr_t)node, node->patterns.count};
    bool added;
    size_t move =
        intern_add(&groups->memory.moves, INTERN_KEY(identity, COUNT_OF(identity)), &added);
    if (added) {
        VEC_EACH (const size_t, pattern, &node->patterns) {
            struct live_pattern member = {(uint32_t)*pattern};
            for (enum glob_sense sense = 0; sense < GLOB_SENSE_COUNT; sense++)
                member.states[sense] =
                    matcher_start(problem_matcher(groups->problem, *pattern, sense), node->key);
            add_after(groups, member, STR(""));
        }
        finish_move(groups);
    }
    return groups->memory.targets.items[move];
}

/* Takes one symbol off the text. */
static group_state step(struct pattern_groups *groups, group_state state, struct str *text)
{
    struct str symbol = *text;
    const uint32_t identity[] = {state, utf8_next(text)};
    symbol.len -= text->len;
    bool added;
    size_t move =
        intern_add(&groups->memory.moves, INTERN_KEY(identity, COUNT_OF(identity)), &added);
    if (added) {
        live_patterns members = group_members(groups, state);
        VEC_EACH (const struct live_pattern, member, &members)
            add_after(groups, *member, symbol);
        finish_move(groups);
    }
    return groups->memory.targets.items[move];
}

/* A walk takes a step for each byte of each edge, and nearly all of them are repeats. */
static group_state quick_step(struct pattern_groups *groups, group_state state, struct str *text)
{
    struct memory *memory = &groups->memory;
    uint8_t symbol = (uint8_t)text->ptr[0];
    if (symbol == 0 || symbol >= 0x80)
        return step(groups, state, text);
    if (!memory->recent)
        memory->recent = ARENA_ARRAY(memory->arena, struct recent_move, RECENT_COUNT);
    struct recent_move *move = &memory->recent[(state * 101 + symbol) % RECENT_COUNT];
    if (move->from == state && move->symbol == symbol)
        *text = str_from(*text, 1);
    else
        *move =
            (struct recent_move){.from = state, .to = step(groups, state, text), .symbol = symbol};
    return move->to;
}

static void forget_all_but(struct pattern_groups *groups, const group_state_vec *in_use)
{
    struct memory old = groups->memory;
    groups->memory = empty_memory(&groups->arenas[old.arena == groups->arenas]);
    VEC_EACH (group_state, state, in_use)
        *state = state_of(groups, members_in(&old, *state));
    groups->kept_len = groups->memory.arena->used_len;
    arena_release(old.arena);
}

void group_advance(struct pattern_groups *groups, group_state_vec *in_use, struct str text)
{
    group_state *state = VEC_LAST(in_use);
    while (text.len && group_facts(groups, *state)->open) {
        if (groups->memory.arena->used_len > groups->kept_len + MAX_MEMORY_LEN)
            forget_all_but(groups, in_use);
        *state = quick_step(groups, *state, &text);
    }
}
