/* Holds the planner to brute force. Dense random baselines are planned, and the emitted text is
 * then tried in every rollout state, on every short key, by the reference interpreter. */
#include "emit/manifests.h"
#include "plan/plan.h"
#include "plan/verify.h"
#include "reference/reference.h"
#include "ship/chart_files.h"
#include "ship/read_back.h"
#include "support/all_keys.h"
#include "support/random_rules.h"

enum { PRODUCT_COUNT = 3, MAX_STATES = 5 };

/* What a kvs line might really mean. */
typedef bool kvs_meaning(struct str line, const struct event *event);

struct trial {
    struct arena arena;
    uint64_t seed;
    struct rng rng;
    struct str separator;
    kvs_meaning *meaning; /* of opaque lines */
    struct chart chart;
    struct migration migration;
    struct plan_options options;
    struct rollout rollout;
    struct reference *reference;
};

static void add_line(struct trial *trial)
{
    struct chart_entry line = {.active = true, .portable = true};
    enum rule_kind kind = (enum rule_kind)rng_below(&trial->rng, KIND_COUNT);
    struct location loc = {"chart", (uint32_t)trial->chart.entries.count + 1};
    assert_ok(rule_parse(&line.rule, &trial->arena, kind,
                         random_rule_text(&trial->arena, &trial->rng, kind), loc, trial->separator,
                         test_diags));
    if (trial->chart.switches.count && !rng_below(&trial->rng, 3)) {
        line.active = rng_below(&trial->rng, 2);
        line.pin = PIN_CONDITION;
        VEC_PUSH(&trial->arena, &line.tests, (struct switch_test){0, line.active});
    }
    VEC_PUSH(&trial->arena, &trial->chart.entries, line);
}

/* Sometimes a stranger's layer; sometimes an earlier round of one of the products. */
static void add_other_layer(struct trial *trial)
{
    static const char *const ids[][2] = {
        {"b", "x"}, {"m", "x"}, {"z", "x"}, {"argocd", "p0-rules"}, {"tekton", "p2-override"}};
    static const int64_t weights[] = {0, 0, 5, 10, 20};
    size_t pick = rng_below(&trial->rng, COUNT_OF(ids));
    struct layer *layer = layer_create(&trial->arena, str_of(ids[pick][0]), str_of(ids[pick][1]),
                                       RNG_PICK(&trial->rng, weights));
    random_rules_add(layer, &trial->arena, &trial->rng, 3);
    for (enum rule_kind kind = KIND_SYNC_KVS; kind <= KIND_IGNORE_KVS; kind++)
        VEC_EACH (struct rule, rule, &layer->rules[kind])
            assert_ok(rule_parse(rule, &trial->arena, kind, rule->text, rule->loc, trial->separator,
                                 test_diags));
    ruleset_put(&trial->options.others, &trial->arena, layer);
}

static void draw_migration(struct trial *trial)
{
    static const char *const namespaces[PRODUCT_COUNT] = {"argocd", "cpaas-system", "tekton"};
    struct arena *arena = &trial->arena;
    trial->chart = (struct chart){STR(BASELINE_NAMESPACE), STR(BASELINE_NAME), .file = "chart"};
    trial->chart.weight = trial->seed % 5 ? 0 : 5;
    if (trial->seed % 3 == 0)
        VEC_PUSH(
            arena, &trial->chart.switches,
            (struct chart_switch){.name = STR("on"), .value = true, .test = STR(".Values.on")});
    for (size_t left = 8 + rng_below(&trial->rng, 12); left > 0; left--)
        add_line(trial);

    struct migration *migration = &trial->migration;
    *migration = (struct migration){.baseline_ns = trial->chart.ns,
                                    .baseline_name = trial->chart.name,
                                    .kvs_separator = trial->separator,
                                    .baseline_weight = trial->chart.weight};
    VEC_EACH (const struct chart_switch, each, &trial->chart.switches)
        VEC_PUSH(arena, &migration->switches, *each);
    for (size_t i = 0; i < PRODUCT_COUNT; i++)
        VEC_PUSH(arena, &migration->products,
                 (struct product){str_printf(arena, "p%zu", i), str_of(namespaces[i])});
    VEC_PUSH(arena, &migration->products.items[0].key_claims,
             (struct claim){CLAIM_PREFIX, STR("/a")});
    for (size_t i = 0; i < PRODUCT_COUNT; i++)
        migration->products.items[i].ship = (trial->seed / 3 + i) % 3 ? SHIP_HELM : SHIP_MANIFEST;
    VEC_EACH (const struct chart_entry, line, &trial->chart.entries) {
        size_t product = rng_below(&trial->rng, PRODUCT_COUNT + 1);
        VEC_PUSH(arena, &migration->entries,
                 product < PRODUCT_COUNT
                     ? (struct entry){*line, .owner = OWNER_PRODUCT, .product = product}
                     : (struct entry){*line, .owner = OWNER_PLATFORM, .product = NO_INDEX});
    }
    trial->options = (struct plan_options){.max_guards = trial->seed % 7 ? DEFAULT_MAX_GUARDS : 1,
                                           .budget = DEFAULT_BUDGET};
    if (trial->seed % 4 == 0)
        add_other_layer(trial);
}

static void emit_chart(struct trial *trial, const struct product *product,
                       const struct ruleset *rendered)
{
    struct arena *arena = &trial->arena;
    VEC_EACH (const struct planned_configmap, configmap, &product->configmaps) {
        struct chart_lines read = {layer_id(arena, configmap->ns, configmap->name)};
        struct emitted_template template = {
            .file = "template",
            .text = emit_chart_template(arena, &trial->migration, configmap).content,
            .planned = &(line_vec){0},
            .rendering = ruleset_find(rendered, read.id)};
        assert_ok(
            verify_read_template(&read.lines, arena, &trial->migration, &template, test_diags));
        VEC_PUSH(arena, &trial->rollout.charts, read);
    }
}

static const struct layer *rendered_for(struct trial *trial, const struct layer *given,
                                        bool switch_on)
{
    const line_vec *lines = chart_lines_of(&trial->rollout.charts, given);
    if (!lines)
        return given;
    struct layer *layer = layer_create(&trial->arena, given->ns, given->name, given->weight);
    VEC_EACH (const struct chart_entry, line, lines)
        if (!line->tests.count || line->tests.items[0].wanted == switch_on)
            VEC_PUSH(&trial->arena, &layer->rules[line->rule.kind], line->rule);
    return layer;
}

static void emit_rollout(struct trial *trial)
{
    const struct migration *migration = &trial->migration;
    trial->rollout = (struct rollout){&trial->chart, .others = trial->options.others};
    for (size_t index = 0; index < PRODUCT_COUNT; index++) {
        const struct product *product = &migration->products.items[index];
        struct rollout_product emitted = {product->name};
        if (product->configmaps.count)
            assert_ok(verify_read_manifest(&emitted.configmaps, &trial->arena,
                                           emit_configmaps(&trial->arena, migration, product), "cm",
                                           trial->separator, test_diags));
        if (has_chart(product))
            emit_chart(trial, product, &emitted.configmaps);
        for (size_t i = 0; i < migration->entries.count; i++)
            if (migration->entries.items[i].moved && migration->entries.items[i].product == index)
                VEC_PUSH(&trial->arena, &emitted.entries, i);
        VEC_PUSH(&trial->arena, &trial->rollout.products, emitted);
    }
}

/* A product's state is a mask of applied ConfigMaps, or the number after the last mask: cleaned. */
static bool build_state(struct ruleset *set, struct trial *trial, size_t number, bool switch_on)
{
    struct arena *arena = &trial->arena;
    bool *removed = ARENA_ARRAY(arena, bool, trial->chart.entries.count);
    *set = ruleset_merge(arena, &trial->options.others, &(struct ruleset){0});
    VEC_EACH (const struct rollout_product, product, &trial->rollout.products) {
        size_t state = number % MAX_STATES, count = product->configmaps.layers.count,
               cleaned = (size_t)1 << count;
        number /= MAX_STATES;
        if (state > cleaned)
            return false;
        for (size_t i = 0; i < count; i++)
            if (state == cleaned || state >> i & 1)
                ruleset_put(set, arena,
                            rendered_for(trial, product->configmaps.layers.items[i], switch_on));
        VEC_EACH (const size_t, entry, &product->entries)
            removed[*entry] = state == cleaned;
    }
    struct layer *baseline =
        layer_create(arena, trial->chart.ns, trial->chart.name, trial->chart.weight);
    for (size_t i = 0; i < trial->chart.entries.count; i++) {
        const struct chart_entry *line = &trial->chart.entries.items[i];
        if (!removed[i] && (!line->tests.count || line->tests.items[0].wanted == switch_on))
            VEC_PUSH(arena, &baseline->rules[line->rule.kind], line->rule);
    }
    ruleset_put(set, arena, baseline);
    return true;
}

/* The set without the kvs lines that do not match the event. Those that do, match everything. */
static struct ruleset with_meaning(struct arena *arena, const struct ruleset *set,
                                   kvs_meaning *meaning, const struct event *event)
{
    struct ruleset meant = {0};
    VEC_EACH (const struct layer *const, layer, &set->layers) {
        struct layer *copy = arena_copy(arena, *layer, 1, sizeof *copy);
        for (enum rule_kind kind = KIND_SYNC_KVS; kind <= KIND_IGNORE_KVS; kind++) {
            copy->rules[kind] = (rule_vec){0};
            VEC_EACH (const struct rule, rule, &(*layer)->rules[kind])
                if (meaning(rule->text, event))
                    VEC_PUSH(arena, &copy->rules[kind], (struct rule){kind, rule->text});
        }
        VEC_PUSH(arena, &meant.layers, copy);
    }
    return meant;
}

static enum action decide(struct trial *trial, const struct ruleset *set, const struct event *event,
                          unsigned reading)
{
    struct arena scratch = {0};
    struct ruleset meant =
        trial->meaning ? with_meaning(&scratch, set, trial->meaning, event) : *set;
    struct verdict verdict;
    assert_ok(reference_decide(&verdict, trial->reference, &meant, event, reading));
    arena_release(&scratch);
    return verdict.action;
}

/* Every action, and then the pre-sync list, as one string. */
static struct str behaviour(struct trial *trial, const struct ruleset *set, const str_vec *keys,
                            const str_vec *values, unsigned reading)
{
    struct buf out = {&trial->arena};
    VEC_EACH (const struct str, key, keys) {
        for (size_t i = 0; i <= values->count; i++) {
            struct event event = i ? (struct event){EVENT_PUT, *key, values->items[i - 1]}
                                   : (struct event){EVENT_DELETE, *key};
            buf_putc(&out, (char)decide(trial, set, &event, reading));
        }
    }
    str_vec pre_sync = ruleset_pre_sync(&trial->arena, set);
    buf_add(&out, str_join(&trial->arena, &pre_sync, "\n"));
    return buf_str(&out);
}

static void check_every_state(struct trial *trial, const str_vec *keys, unsigned reading,
                              bool switch_on)
{
    struct ruleset today, set;
    require(build_state(&today, trial, 0, switch_on));
    struct str samples[] = {STR(""), STR("x"), STR("yx"), STR("/a x z")};
    str_vec values =
        trial->meaning ? (str_vec){samples, COUNT_OF(samples)}
                       : all_distinct_values(&trial->arena, (const struct ruleset *[]){&today}, 1);
    struct str expected = behaviour(trial, &today, keys, &values, reading);
    for (size_t number = 1; number < MAX_STATES * MAX_STATES * MAX_STATES; number++)
        if (build_state(&set, trial, number, switch_on) &&
            !str_eq(behaviour(trial, &set, keys, &values, reading), expected))
            test_fail("seed %zu, reading %u:\n%s-- differs from\n%s", (size_t)trial->seed, reading,
                      ruleset_to_text(test_arena, &set).ptr,
                      ruleset_to_text(test_arena, &today).ptr);
}

static struct rollout_proof emit_and_prove(struct trial *trial)
{
    emit_rollout(trial);
    return rollout_prove(&trial->arena, &trial->rollout, DEFAULT_BUDGET, test_diags);
}

static void plan_trial_with(struct trial *trial, uint64_t seed, struct str separator)
{
    *trial = (struct trial){.seed = seed, .rng = {seed}, .separator = separator};
    trial->reference = reference_create(&trial->arena, test_diags);
    draw_migration(trial);
    plan_migration(&trial->migration, &trial->arena, &trial->options, test_diags);
    struct rollout_proof proof = emit_and_prove(trial);
    if (proof.result != PROOF_SAME)
        test_fail("seed %zu: %s\n%s", (size_t)seed, proof.failure.ptr, test_diags_text().ptr);
}

static void plan_trial(struct trial *trial, uint64_t seed)
{
    plan_trial_with(trial, seed, STR(""));
}

static void plans_hold_in_every_state(void **state)
{
    (void)state;
    str_vec keys = all_short_keys(test_arena, 3);
    for (uint64_t seed = 0; seed < 48; seed++) {
        struct trial trial;
        plan_trial(&trial, seed);
        /* The seeds go round all the readings, with the switch on and off. */
        check_every_state(&trial, &keys, seed % READING_COUNT, seed / 3 % 2);
        arena_release(&trial.arena);
    }
}

/* Our own guess. */
static bool prefix_and_substring(struct str line, const struct event *event)
{
    struct str prefix = {0};
    str_next(&prefix, &line, ' ');
    return str_starts(event->key, prefix) && str_contains(event->value, line);
}

/* Like a selector: the key plays no part, and the value must lack the line's last character. */
static bool value_lacks_ending(struct str line, const struct event *event)
{
    return !str_contains(event->value, str_from(line, line.len - 1));
}

/* No pattern at all, and no two texts alike. */
static bool coin_toss(struct str line, const struct event *event)
{
    const struct str parts[] = {line, event->key, event->value};
    struct rng rng = {0};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        for (size_t off = 0; off < parts[i].len; off++)
            rng.state = 131 * rng.state + (unsigned char)parts[i].ptr[off];
    return rng_below(&rng, 2);
}

static size_t count_kvs_guards(const struct migration *migration)
{
    size_t count = 0;
    VEC_EACH (const struct product, product, &migration->products)
        VEC_EACH (const struct planned_configmap, configmap, &product->configmaps)
            VEC_EACH (const struct guard, guard, &configmap->guards)
                if (kinds[guard->kind].match == MATCH_KVS) {
                    require(str_eq(guard->text,
                                   migration->entries.items[guard->copies].line.rule.text));
                    count++;
                }
    return count;
}

static void opaque_plans_hold_whatever_a_kvs_line_means(void **state)
{
    (void)state;
    kvs_meaning *const meanings[] = {prefix_and_substring, value_lacks_ending, coin_toss};
    str_vec keys = all_short_keys(test_arena, 2);
    size_t copies = 0;
    for (uint64_t seed = 100; seed < 132; seed++) {
        struct trial trial;
        plan_trial_with(&trial, seed, STR(KVS_OPAQUE));
        copies += count_kvs_guards(&trial.migration);
        for (size_t i = 0; i < COUNT_OF(meanings); i++) {
            trial.meaning = meanings[i];
            check_every_state(&trial, &keys, (seed + 5 * i) % READING_COUNT, seed / 3 % 2);
        }
        arena_release(&trial.arena);
    }
    assert_true(copies > 30);
}

/* Takes each guard out of the emitted text in turn, and returns how many there were. */
static size_t check_guards_are_needed(struct trial *trial, struct planned_configmap *configmap)
{
    size_t count = configmap->guards.count;
    for (size_t i = 0; i < count; i++) {
        struct guard *guards = configmap->guards.items, taken = guards[i];
        guards[i] = guards[--configmap->guards.count];
        if (emit_and_prove(trial).result != PROOF_DIFFERENT)
            test_fail("seed %zu: needless guard %s", (size_t)trial->seed, taken.text.ptr);
        assert_int_not_equal(taken.flips.before, taken.flips.after);
        guards[configmap->guards.count++] = guards[i];
        guards[i] = taken;
    }
    return count;
}

static void plans_are_proved_and_every_guard_is_needed(void **state)
{
    (void)state;
    size_t guards = 0, moved = 0, free_lines = 0, conditional = 0;
    for (uint64_t seed = 1000; seed < 1400; seed++) {
        struct trial trial;
        plan_trial(&trial, seed);
        VEC_EACH (const struct product, product, &trial.migration.products)
            VEC_EACH (struct planned_configmap, configmap, &product->configmaps)
                guards += check_guards_are_needed(&trial, configmap);
        VEC_EACH (const struct entry, entry, &trial.migration.entries) {
            assert_true(phrase_text(test_arena, entry->reason).len > 0);
            moved += entry->moved;
            conditional += entry->moved && entry->line.tests.count;
            free_lines += entry->owner == OWNER_PRODUCT && entry->line.pin == PIN_NONE;
        }
        arena_release(&trial.arena);
    }
    /* Keeping everything would be safe too. */
    assert_true(guards > 400 && moved > free_lines / 2 && conditional > 100);
}

static bool syncs(struct trial *trial, const struct layer *layer, const struct event *event)
{
    struct ruleset set = {0};
    struct verdict verdict;
    ruleset_put(&set, &trial->arena, layer);
    assert_ok(reference_decide(&verdict, trial->reference, &set, event, 0));
    return verdict.action != ACTION_IGNORE;
}

/* A layer that replicates the product's own keys. */
static struct layer *own_keys(struct trial *trial, size_t product)
{
    struct layer *layer = layer_create(&trial->arena, STR("own"), STR("keys"), 0);
    VEC_EACH (const struct claim, claim, &trial->migration.products.items[product].key_claims)
        assert_ok(layer_add_rule(layer, &trial->arena, KIND_SYNC_PREFIX, claim->text, NO_LOCATION,
                                 STR(""), test_diags));
    VEC_EACH (const struct entry, entry, &trial->migration.entries) {
        struct rule rule = entry->line.rule;
        enum kind_match match = kinds[rule.kind].match;
        rule.kind = match == MATCH_EQUAL    ? KIND_SYNC_EQUAL
                    : match == MATCH_PREFIX ? KIND_SYNC_PREFIX
                                            : rule.kind;
        if (entry->moved && entry->product == product && match != MATCH_KVS)
            VEC_PUSH(&trial->arena, &layer->rules[rule.kind], rule);
    }
    return layer;
}

/* Returns 1 for a twin. */
static size_t check_guard_is_own(struct trial *trial, const struct guard *guard,
                                 const struct layer *own, const str_vec *keys)
{
    const struct entry *copied = &trial->migration.entries.items[guard->copies];
    if (copied->line.rule.kind != guard->kind) {
        assert_true(copied->moved && str_eq(copied->line.rule.text, guard->text));
        return 1;
    }
    struct layer *alone = layer_create(&trial->arena, STR("one"), STR("guard"), 0);
    assert_ok(layer_add_rule(alone, &trial->arena, guard->kind, guard->text, NO_LOCATION, STR(""),
                             test_diags));
    VEC_EACH (const struct str, key, keys) {
        struct event put = {EVENT_PUT, *key, STR("xyx z")}, delete = {EVENT_DELETE, *key};
        if ((syncs(trial, alone, &put) || syncs(trial, alone, &delete)) && !syncs(trial, own, &put))
            test_fail("seed %zu: the guard %s replicates %.*s", (size_t)trial->seed,
                      guard->text.ptr, STR_ARG(*key));
    }
    return 0;
}

static void guards_replicate_only_the_products_own_keys(void **state)
{
    (void)state;
    str_vec keys = all_short_keys(test_arena, 3);
    size_t twins = 0;
    for (uint64_t seed = 3000; seed < 3150; seed++) {
        struct trial trial;
        plan_trial(&trial, seed);
        for (size_t i = 0; i < PRODUCT_COUNT; i++)
            VEC_EACH (const struct planned_configmap, configmap,
                      &trial.migration.products.items[i].configmaps)
                VEC_EACH (const struct guard, guard, &configmap->guards)
                    twins += check_guard_is_own(&trial, guard, own_keys(&trial, i), &keys);
        arena_release(&trial.arena);
    }
    assert_true(twins > 10);
}

static void a_small_budget_leaves_no_guard_unexplained(void **state)
{
    (void)state;
    size_t guards = 0;
    for (uint64_t seed = 2400; seed < 2600; seed++) {
        struct trial trial = {.seed = seed, .rng = {seed}};
        draw_migration(&trial);
        trial.options.budget = 100 + 10 * (seed % 150);
        plan_migration(&trial.migration, &trial.arena, &trial.options, test_diags);
        VEC_EACH (const struct product, product, &trial.migration.products)
            VEC_EACH (struct planned_configmap, configmap, &product->configmaps)
                guards += check_guards_are_needed(&trial, configmap);
        assert_int_equal(emit_and_prove(&trial).result, PROOF_SAME);
        arena_release(&trial.arena);
    }
    assert_true(guards > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(plans_hold_in_every_state),
        TEST(opaque_plans_hold_whatever_a_kvs_line_means),
        TEST(plans_are_proved_and_every_guard_is_needed),
        TEST(guards_replicate_only_the_products_own_keys),
        TEST(a_small_budget_leaves_no_guard_unexplained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
