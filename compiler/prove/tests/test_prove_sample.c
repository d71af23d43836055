/* Regions that many alike rules reach over: the sample that stands for them, and the group that
 * runs their patterns. */
#include "prove/logic.h"
#include "prove/pattern_group.h"
#include "prove/problem_builder.h"
#include "prove/sample.h"
#include "prove/walk.h"
#include "support/random_rules.h"

enum { OWNER_COUNT = 4, LAYER_COUNT = 4, MAX_COPIES = 4, OUTCOME_COUNT = 3 };

/* Where one copy of a rule goes. */
struct copy {
    enum side side;
    unsigned layer;
    enum rule_kind kind;
    unsigned variable; /* 0 for no condition; else from the owner's leader, plus one */
    bool wanted;
};

struct trial {
    struct rng rng;
    struct problem *problem;
    const struct placed_layer *layers[SIDE_COUNT][LAYER_COUNT];
    size_t leaders[OWNER_COUNT];
    size_t round, sampled;
};

static const struct rule *rule_of(struct arena *arena, enum rule_kind kind, struct str text)
{
    struct rule *rule = ARENA_NEW(arena, struct rule);
    assert_ok(rule_parse(rule, arena, kind, text, NO_LOCATION, STR(""), test_diags));
    return rule;
}

static struct copy draw_copy(struct rng *rng, enum rule_kind kind)
{
    if (kind == KIND_SYNC_KVS && rng_below(rng, 2))
        kind = KIND_IGNORE_KVS;
    return (struct copy){(enum side)rng_below(rng, SIDE_COUNT),
                         (unsigned)rng_below(rng, LAYER_COUNT), kind, (unsigned)rng_below(rng, 3),
                         rng_below(rng, 2)};
}

static void place_copy(struct trial *trial, struct copy copy, size_t owner, struct str text)
{
    struct arena *arena = trial->problem->arena;
    condition when = {0};
    if (copy.variable)
        VEC_PUSH(arena, &when,
                 (struct variable_test){trial->leaders[owner] + copy.variable - 1, copy.wanted});
    problem_place(trial->problem, trial->layers[copy.side][copy.layer],
                  rule_of(arena, copy.kind, text), when, true);
}

static struct str new_text(const struct problem *problem, enum rule_kind kind)
{
    static const char *const starts[] = {
        [MATCH_GLOB] = "/*", [MATCH_REGEXP] = "^/.*", [MATCH_KVS] = "/ "};
    const char *start = starts[kinds[kind].match];
    return start ? str_printf(problem->arena, "%s<%zu>", start, problem->rule_count) : STR("/");
}

/* Rules whose copies are placed alike, but for a small change now and then. */
static void place_alike(struct trial *trial, enum rule_kind kind, size_t count)
{
    struct rng *rng = &trial->rng;
    struct copy copies[MAX_COPIES];
    size_t copy_count = 1 + rng_below(rng, MAX_COPIES);
    for (size_t i = 0; i < copy_count; i++)
        copies[i] = draw_copy(rng, kind);
    for (; count; count--) {
        struct str text = new_text(trial->problem, kind);
        size_t owner = rng_below(rng, OWNER_COUNT);
        for (size_t i = 0; i < copy_count; i++) {
            struct copy copy = copies[i];
            size_t change = rng_below(rng, 24);
            copy.layer = change < 3 ? (unsigned)rng_below(rng, LAYER_COUNT) : copy.layer;
            copy.wanted ^= change == 3;
            copy.kind = change == 4 ? draw_copy(rng, kind).kind : copy.kind;
            place_copy(trial, copy, change == 5 ? rng_below(rng, OWNER_COUNT) : owner, text);
        }
    }
}

static void begin_problem(struct trial *trial, struct arena *arena)
{
    trial->problem = problem_create(arena, EVERY_READING, DEFAULT_BUDGET, test_diags);
    for (size_t i = 0; i < OWNER_COUNT; i++)
        trial->leaders[i] = problem_add_variable(trial->problem, 1);
    for (size_t i = 0; i < LAYER_COUNT; i++)
        for (enum side side = 0; side < SIDE_COUNT; side++)
            trial->layers[side][i] = problem_add_layer(
                trial->problem, layer_create(arena, STR("ns"), str_printf(arena, "%zu", i), 0),
                side);
}

static void draw_rules(struct trial *trial)
{
    static const enum rule_kind patterns[] = {KIND_SYNC_GLOB, KIND_SYNC_REGEXP};
    static const enum rule_kind certain[] = {KIND_IGNORE_PREFIX, KIND_SYNC_PREFIX};
    struct rng *rng = &trial->rng;
    for (size_t left = 1 + rng_below(rng, 2); left; left--) {
        enum rule_kind kind = rng_below(rng, 3) ? KIND_SYNC_KVS : RNG_PICK(rng, patterns);
        place_alike(trial, kind, 1 + rng_below(rng, 6));
    }
    for (size_t left = rng_below(rng, 3); left; left--)
        place_alike(trial, RNG_PICK(rng, certain), 1);
}

/* A bit for each pair of unlike outcomes that can occur: silent, ignored or replicated. */
static void find_differences(unsigned by_reading[READING_COUNT], struct region *region)
{
    struct bdd *bdd = region->bdd;
    region_prepare(region);
    formula outcomes[SIDE_COUNT][OUTCOME_COUNT];
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        struct outcome_formulas outcome = region_outcome(region, side);
        outcomes[side][0] = bdd_not(bdd, outcome.concludes);
        outcomes[side][1] = bdd_and_not(bdd, outcome.concludes, outcome.replicates);
        outcomes[side][2] = outcome.replicates;
    }
    for (unsigned pair = 0; pair < OUTCOME_COUNT * OUTCOME_COUNT; pair++) {
        unsigned before = pair / OUTCOME_COUNT, after = pair % OUTCOME_COUNT;
        formula both = bdd_and(bdd, outcomes[BEFORE][before], outcomes[AFTER][after]);
        for (unsigned reading = 0; reading < READING_COUNT && before != after; reading++)
            if (logic_under_reading(region->problem->logic, both, reading) != NEVER)
                by_reading[reading] |= 1U << pair;
    }
    assert_false(budget_exhausted(&region->problem->budget));
}

static bool check_sample(struct region *region, void *context)
{
    struct trial *trial = context;
    struct region sample = region_sample(region);
    if (sample.matches.count == region->matches.count)
        return true;
    trial->sampled++;
    unsigned expected[READING_COUNT] = {0}, found[READING_COUNT] = {0};
    find_differences(expected, region);
    find_differences(found, &sample);
    if (memcmp(expected, found, sizeof found) != 0)
        test_fail("round %zu: the sample does not differ as the whole region does", trial->round);
    return true;
}

static void check_samples(struct trial *trial)
{
    walk_keys_under(trial->problem, STR("/"),
                    &(struct walk){check_sample, NULL, trial, .unprepared = true});
}

static void a_sample_differs_in_every_way_that_the_whole_region_does(void **state)
{
    (void)state;
    enum { ROUNDS = 20000 };
    struct trial trial = {.rng = {1}};
    for (; trial.round < ROUNDS; trial.round++) {
        struct arena arena = {0};
        begin_problem(&trial, &arena);
        draw_rules(&trial);
        check_samples(&trial);
        arena_release(&arena);
    }
    assert_true(trial.sampled > ROUNDS / 4);
}

/* In each row, some difference needs an owner other than the first few. Random draws seldom do. */
static void a_sample_keeps_the_owners_that_a_difference_needs(void **state)
{
    (void)state;
    enum { LEADER = 1, FOLLOWER = 2, ALL = OWNER_COUNT };
    static const struct {
        struct copy copy;
        size_t owner_count; /* each of the first owners gets a copy */
        const char *text;   /* a final "#" stands for the owner */
    } rows[][MAX_COPIES] = {
        /* Three groups, no two of which can hold in one owner's state. */
        {{{BEFORE, 0, KIND_SYNC_KVS, LEADER, true}, ALL, "/ a#"},
         {{AFTER, 1, KIND_SYNC_KVS, FOLLOWER, false}, ALL, "/ b#"},
         {{AFTER, 1, KIND_IGNORE_KVS, FOLLOWER, true}, ALL, "/ c#"},
         {{AFTER, 0, KIND_SYNC_KVS, LEADER, true}, ALL, "/ c#"}},
        /* A prefix tests the first owners' variables too. */
        {{{BEFORE, 0, KIND_SYNC_KVS, LEADER, true}, ALL, "/ a#"},
         {{BEFORE, 0, KIND_IGNORE_PREFIX, LEADER, true}, ALL - 1, "/"}},
        /* One group tests those of all the first owners. */
        {{{BEFORE, 0, KIND_SYNC_PREFIX}, 1, "/"},
         {{BEFORE, 0, KIND_IGNORE_KVS, LEADER, false}, ALL, "/ a#"},
         {{AFTER, 0, KIND_SYNC_KVS}, 1, "/ b"},
         {{AFTER, 0, KIND_IGNORE_KVS, LEADER, false}, ALL - 1, "/ b"}},
    };
    for (struct trial trial = {0}; trial.round < COUNT_OF(rows); trial.round++) {
        begin_problem(&trial, test_arena);
        for (size_t i = 0; i < MAX_COPIES; i++) {
            for (size_t owner = 0; owner < rows[trial.round][i].owner_count; owner++) {
                struct str text = str_of(rows[trial.round][i].text);
                if (str_ends(text, STR("#")))
                    text = str_printf(test_arena, "%s%zu", text.ptr, owner);
                place_copy(&trial, rows[trial.round][i].copy, owner, text);
            }
        }
        check_samples(&trial);
    }
}

/* Each symbol of a random key leaves the last pattern in a new state, and the rest waiting. */
static void a_group_that_outgrows_its_memory_still_matches(void **state)
{
    (void)state;
    enum { PATTERN_COUNT = 500, KEY_LEN = 12000 };
    struct problem *problem = problem_create(test_arena, 0, DEFAULT_BUDGET, test_diags);
    const struct placed_layer *home =
        problem_add_layer(problem, layer_create(test_arena, STR("a"), STR("b"), 0), AFTER);
    for (int i = 1; i <= PATTERN_COUNT; i++) {
        struct str text = i < PATTERN_COUNT ? str_printf(test_arena, "<%d>", i) : STR("a[ab]{30}$");
        problem_place(problem, home, rule_of(test_arena, KIND_SYNC_REGEXP, text), (condition){0},
                      true);
    }
    struct rng rng = {1};
    struct buf key = {test_arena};
    for (int i = 0; i < KEY_LEN; i++)
        buf_putc(&key, "ab"[rng_below(&rng, 2)]);

    group_state_vec in_use = {0};
    const struct str texts[] = {STR("<7><4"), buf_str(&key)};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        VEC_PUSH(test_arena, &in_use, group_start(problem->groups, problem->root));
        group_advance(problem->groups, &in_use, texts[i]);
    }
    assert_true(in_use.items[1] < KEY_LEN - 1000); /* so the states have been renumbered */
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        live_patterns members = group_members(problem->groups, in_use.items[i]);
        assert_int_equal(members.count, PATTERN_COUNT);
        VEC_EACH (const struct live_pattern, member, &members) {
            struct matcher *alone = problem_matcher(problem, member->pattern, SENSE_IN_SEGMENT);
            assert_int_equal(member->states[SENSE_IN_SEGMENT],
                             matcher_run(alone, matcher_start(alone, STR("")), texts[i]));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_sample_differs_in_every_way_that_the_whole_region_does),
        TEST(a_sample_keeps_the_owners_that_a_difference_needs),
        TEST(a_group_that_outgrows_its_memory_still_matches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
