/* Holds the prover to brute force, both ways: it must list every pair of rules that some short key
 * shows to disagree, and each pair that it lists must really disagree on its witness. */
#include "prove/diff.h"
#include "reference/reference.h"
#include "support/all_keys.h"
#include "support/random_rules.h"

struct trial {
    struct arena arena;
    struct ruleset sets[SIDE_COUNT];
    struct reference *reference;
    struct diff diff;
    uint64_t seed;
};

static _Noreturn void fail_trial(struct trial *trial, const char *what, const struct event *event,
                                 unsigned reading)
{
    test_fail("seed %zu: %s: %s '%.*s' '%.*s', reading %u\n%s--\n%s%s", (size_t)trial->seed, what,
              event_name(event->type), STR_ARG(event->key), STR_ARG(event->value), reading,
              ruleset_to_text(test_arena, &trial->sets[BEFORE]).ptr,
              ruleset_to_text(test_arena, &trial->sets[AFTER]).ptr, test_diags_text().ptr);
}

/* A copy with one small edit, which often changes nothing: those are the hard cases. */
static struct ruleset edited(struct arena *arena, struct rng *rng, const struct ruleset *set)
{
    const struct layer *old = set->layers.items[rng_below(rng, set->layers.count)];
    size_t edit = rng_below(rng, 4),
           dropped = edit < 2 ? rng_below(rng, layer_rule_count(old)) : SIZE_MAX;
    struct layer *layer = layer_create(arena, old->ns, old->name,
                                       edit == 3 ? (int64_t)rng_below(rng, 12) : old->weight);
    layer->is_baseline = old->is_baseline;
    size_t index = 0;
    for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++)
        VEC_EACH (const struct rule, rule, &old->rules[kind])
            if (index++ != dropped)
                VEC_PUSH(arena, &layer->rules[kind], *rule);
    random_rules_add(layer, arena, rng, edit == 1 || edit == 2);
    struct ruleset copy = ruleset_merge(arena, set, &(struct ruleset){0});
    ruleset_put(&copy, arena, layer);
    return copy;
}

/* So many alike rules in one layer that regions are sampled. Few keys meet each. */
static void add_many_rules(struct ruleset *set, struct arena *arena, struct rng *rng)
{
    static const enum rule_kind wide[] = {KIND_SYNC_GLOB, KIND_SYNC_REGEXP};
    static const char *const pieces[] = {"a", "b", "/", "é"};
    const struct layer *old = set->layers.items[rng_below(rng, set->layers.count)];
    struct layer *layer = arena_copy(arena, old, 1, sizeof *layer);
    enum rule_kind kind = RNG_PICK(rng, wide);
    for (uint32_t line = 100; line < 130; line++) {
        struct buf text = {arena};
        buf_puts(&text, kind == KIND_SYNC_GLOB ? "/*" : "");
        for (size_t left = 2 + rng_below(rng, 4); left; left--)
            buf_puts(&text, RNG_PICK(rng, pieces));
        assert_ok(layer_add_rule(layer, arena, kind, buf_str(&text),
                                 (struct location){"rules", line}, STR(""), test_diags));
    }
    ruleset_put(set, arena, layer);
}

static void forget_baseline(struct ruleset *set, struct arena *arena)
{
    struct layer *plain = arena_copy(arena, ruleset_baseline(set), 1, sizeof *plain);
    plain->is_baseline = false;
    ruleset_put(set, arena, plain);
}

static bool disagree(struct verdict verdicts[SIDE_COUNT], struct trial *trial,
                     const struct event *event, unsigned reading)
{
    for (enum side side = 0; side < SIDE_COUNT; side++)
        assert_ok(reference_decide(&verdicts[side], trial->reference, &trial->sets[side], event,
                                   reading));
    return verdicts[BEFORE].action != verdicts[AFTER].action ||
           (trial->diff.silence_differs && !verdicts[BEFORE].rule != !verdicts[AFTER].rule);
}

static size_t times_listed(const struct diff *diff, const struct verdict verdicts[SIDE_COUNT])
{
    size_t count = 0;
    VEC_EACH (const struct change, change, &diff->changes)
        count += change->verdicts[BEFORE].rule == verdicts[BEFORE].rule &&
                 change->verdicts[AFTER].rule == verdicts[AFTER].rule &&
                 change->verdicts[BEFORE].layer == verdicts[BEFORE].layer &&
                 change->verdicts[AFTER].layer == verdicts[AFTER].layer;
    return count;
}

static void check_event(struct trial *trial, struct event event, unsigned reading)
{
    struct verdict verdicts[SIDE_COUNT];
    if (disagree(verdicts, trial, &event, reading) && times_listed(&trial->diff, verdicts) != 1)
        fail_trial(trial, "this pair is not listed once", &event, reading);
}

static void check_witnesses(struct trial *trial)
{
    VEC_EACH (const struct change, change, &trial->diff.changes) {
        struct verdict verdicts[SIDE_COUNT];
        if (!disagree(verdicts, trial, &change->event, change->reading) ||
            verdicts[BEFORE].rule != change->verdicts[BEFORE].rule ||
            verdicts[AFTER].rule != change->verdicts[AFTER].rule)
            fail_trial(trial, "false witness", &change->event, change->reading);
    }
}

/* Values matter only to kvs rules, so only keys that one of those fits are tried with all. */
static bool meets_kvs_rule(const struct trial *trial, struct str key)
{
    for (enum side side = 0; side < SIDE_COUNT; side++)
        for (size_t i = 0; i < trial->sets[side].layers.count; i++)
            for (enum rule_kind kind = KIND_SYNC_KVS; kind <= KIND_IGNORE_KVS; kind++)
                VEC_EACH (const struct rule, rule, &trial->sets[side].layers.items[i]->rules[kind])
                    if (str_starts(key, rule->key))
                        return true;
    return false;
}

static void check_all_keys(struct trial *trial, const str_vec *keys, const str_vec *values,
                           unsigned reading)
{
    VEC_EACH (const struct str, key, keys) {
        check_event(trial, (struct event){EVENT_DELETE, *key}, reading);
        size_t value_count = meets_kvs_rule(trial, *key) ? values->count : 1;
        for (size_t i = 0; i < value_count; i++)
            check_event(trial, (struct event){EVENT_PUT, *key, values->items[i]}, reading);
    }
}

static void run_trials(uint64_t first_seed, size_t count, bool every_reading, bool many_rules)
{
    str_vec keys = all_short_keys(test_arena, 3);
    size_t results[PROOF_DIFFERENT + 1] = {0};
    for (uint64_t seed = first_seed; seed < first_seed + count; seed++) {
        struct rng rng = {seed};
        struct trial trial = {.seed = seed};
        trial.reference = reference_create(&trial.arena, test_diags);
        trial.sets[BEFORE] = random_ruleset(&trial.arena, &rng, 3, 7);
        if (many_rules)
            add_many_rules(&trial.sets[BEFORE], &trial.arena, &rng);
        trial.sets[AFTER] = seed % 8 ? edited(&trial.arena, &rng, &trial.sets[BEFORE])
                                     : random_ruleset(&trial.arena, &rng, 3, 7);
        for (enum side side = 0; side < SIDE_COUNT && seed % 5 == 0; side++)
            forget_baseline(&trial.sets[side], &trial.arena);

        unsigned reading = every_reading ? EVERY_READING : (unsigned)rng_below(&rng, READING_COUNT);
        trial.diff = diff_rulesets(&trial.arena, &trial.sets[BEFORE], &trial.sets[AFTER], reading,
                                   DEFAULT_BUDGET, test_diags);
        if (trial.diff.open_prefixes.count)
            fail_trial(&trial, "undecided", &(struct event){0}, reading);
        check_witnesses(&trial);
        const struct ruleset *both[] = {&trial.sets[BEFORE], &trial.sets[AFTER]};
        str_vec values = all_distinct_values(&trial.arena, both, SIDE_COUNT);
        for (unsigned each = 0; each < READING_COUNT; each++)
            if (every_reading || each == reading)
                check_all_keys(&trial, &keys, &values, each);
        assert_int_equal(trial.diff.result == PROOF_SAME,
                         !trial.diff.changes.count && !trial.diff.pre_sync_differs);
        results[trial.diff.result]++;
        arena_release(&trial.arena);
    }
    assert_true(results[PROOF_SAME] > count / 5 && results[PROOF_DIFFERENT] > count / 5);
}

static void agrees_with_brute_force_under_one_reading(void **state)
{
    (void)state;
    run_trials(1, 2500, false, false);
}

static void agrees_with_brute_force_under_every_reading(void **state)
{
    (void)state;
    run_trials(100000, 100, true, false);
}

static void agrees_with_brute_force_among_many_rules(void **state)
{
    (void)state;
    run_trials(200000, 200, false, true);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(agrees_with_brute_force_under_one_reading),
        TEST(agrees_with_brute_force_under_every_reading),
        TEST(agrees_with_brute_force_among_many_rules),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
