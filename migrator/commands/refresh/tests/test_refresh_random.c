/* Holds refresh to brute force. A random baseline is migrated and then edited, several times over,
 * beside an unsplit twin that gets the same edits. After each refresh the reference interpreter
 * must find no short key on which the files differ from that twin. */
#include "base/escape.h"
#include "commands/refresh/refresh.h"
#include "emit/manifests.h"
#include "load/sources.h"
#include "plan/plan.h"
#include "reference/reference.h"
#include "support/all_keys.h"
#include "support/random_rules.h"

enum { PRODUCT_COUNT = 3, EDIT_COUNT = 5 };

struct trial {
    uint64_t seed;
    struct rng rng;
    struct layer *staying; /* the lines of the split baseline */
    struct layer *moved;
    argument_vec files;
};

struct counts {
    size_t patched, unchanged, refused;
};

static struct layer *empty_baseline(void)
{
    struct layer *layer = layer_create(test_arena, STR(BASELINE_NAMESPACE), STR(BASELINE_NAME), 0);
    layer->is_baseline = true;
    return layer;
}

static void add_rules(struct layer *to, const struct layer *from)
{
    for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++)
        VEC_EACH (const struct rule, rule, &from->rules[kind])
            VEC_PUSH(test_arena, &to->rules[kind], *rule);
}

static void migrate_at_random(struct trial *trial)
{
    static const char *const namespaces[PRODUCT_COUNT] = {"argocd", "cpaas-system", "tekton"};
    struct migration migration = {.baseline_ns = STR(BASELINE_NAMESPACE),
                                  .baseline_name = STR(BASELINE_NAME),
                                  .accepted = RISK_KVS_GUESS};
    struct layer *whole = empty_baseline();
    random_rules_add(whole, test_arena, &trial->rng, 6 + rng_below(&trial->rng, 10));
    for (size_t i = 0; i < PRODUCT_COUNT; i++)
        VEC_PUSH(test_arena, &migration.products,
                 (struct product){str_printf(test_arena, "p%zu", i), str_of(namespaces[i])});
    for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++) {
        VEC_EACH (const struct rule, rule, &whole->rules[kind]) {
            size_t product = rng_below(&trial->rng, PRODUCT_COUNT + 1);
            bool owned = product < PRODUCT_COUNT;
            VEC_PUSH(test_arena, &migration.entries,
                     (struct entry){.line = {.rule = *rule, .active = true, .portable = true},
                                    .owner = owned ? OWNER_PRODUCT : OWNER_PLATFORM,
                                    .product = owned ? product : NO_INDEX});
        }
    }
    plan_migration(
        &migration, test_arena,
        &(struct plan_options){.max_guards = DEFAULT_MAX_GUARDS, .budget = DEFAULT_BUDGET},
        test_diags);
    trial->staying = empty_baseline();
    trial->moved = empty_baseline();
    VEC_EACH (const struct entry, entry, &migration.entries) {
        struct layer *layer = entry->moved ? trial->moved : trial->staying;
        VEC_PUSH(test_arena, &layer->rules[entry->line.rule.kind], entry->line.rule);
    }
    VEC_EACH (const struct product, product, &migration.products)
        if (product->configmaps.count)
            VEC_PUSH(test_arena, &trial->files,
                     test_write(str_printf(test_arena, "%s.yaml", product->name.ptr).ptr,
                                emit_configmaps(test_arena, &migration, product)));
}

static const char *write_baseline(const char *name, const struct layer *layer)
{
    struct buf text = {test_arena};
    buf_puts(&text,
             "apiVersion: v1\nkind: ConfigMap\n"
             "metadata: {name: " BASELINE_NAME ", namespace: " BASELINE_NAMESPACE "}\ndata:\n");
    for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++) {
        struct buf lines = {test_arena};
        VEC_EACH (const struct rule, rule, &layer->rules[kind])
            buf_printf(&lines, "%.*s\n", STR_ARG(rule->text));
        buf_printf(&text, "  %s: %s\n", kinds[kind].data_key,
                   escaped(test_arena, escape_quoted, buf_str(&lines)));
    }
    return test_write(name, buf_str(&text));
}

/* Drops a line or adds some, or both, which is how a line is changed. */
static struct layer *edited(struct trial *trial)
{
    struct layer *layer = empty_baseline();
    size_t count = layer_rule_count(trial->staying), added = rng_below(&trial->rng, 3), number = 0;
    size_t dropped =
        count && (!added || rng_below(&trial->rng, 2)) ? rng_below(&trial->rng, count) : SIZE_MAX;
    for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++)
        VEC_EACH (const struct rule, rule, &trial->staying->rules[kind])
            if (number++ != dropped)
                VEC_PUSH(test_arena, &layer->rules[kind], *rule);
    random_rules_add(layer, test_arena, &trial->rng, added);
    return layer;
}

static struct str file_texts(const struct trial *trial)
{
    struct buf all = {test_arena};
    VEC_EACH (const char *const, file, &trial->files)
        buf_add(&all, test_read(*file));
    return buf_str(&all);
}

static void compare_with_unsplit(const struct trial *trial, const str_vec *keys, unsigned reading)
{
    struct loaded split;
    assert_int_equal(
        load_sources(&split, test_arena, &(struct input_options){0}, &trial->files, test_diags),
        STATUS_OK);
    ruleset_put(&split.set, test_arena, trial->staying);
    struct layer *whole = empty_baseline();
    add_rules(whole, trial->staying);
    add_rules(whole, trial->moved);
    struct ruleset unsplit = {0};
    ruleset_put(&unsplit, test_arena, whole);

    struct arena scratch = {0};
    struct reference *reference = reference_create(&scratch, test_diags);
    const struct ruleset *sets[] = {&unsplit, &split.set};
    str_vec values = all_distinct_values(&scratch, sets, COUNT_OF(sets));
    VEC_EACH (const struct str, key, keys) {
        for (size_t i = 0; i <= values.count; i++) {
            struct event event = i ? (struct event){EVENT_PUT, *key, values.items[i - 1]}
                                   : (struct event){EVENT_DELETE, *key};
            struct verdict expected, actual;
            assert_ok(reference_decide(&expected, reference, &unsplit, &event, reading));
            assert_ok(reference_decide(&actual, reference, &split.set, &event, reading));
            if (expected.action != actual.action)
                test_fail("seed %zu, reading %u, key %.*s:\n%s-- differs from\n%s",
                          (size_t)trial->seed, reading, STR_ARG(*key),
                          ruleset_to_text(test_arena, &split.set).ptr,
                          ruleset_to_text(test_arena, &unsplit).ptr);
        }
    }
    arena_release(&scratch);
}

/* An edit that refresh refuses is given up, as its author would have to. */
static bool has_hopeless_case(const struct diags *diags)
{
    VEC_EACH (const struct diag, diag, &diags->list)
        if (str_starts(diag->message, STR("no guard can")))
            return true;
    return false;
}

static void edit_and_refresh(struct trial *trial, struct counts *counts)
{
    struct layer *next = edited(trial);
    struct refresh_request request = {.sources = trial->files,
                                      .from = write_baseline("old.yaml", trial->staying),
                                      .to = write_baseline("new.yaml", next),
                                      .write = true,
                                      .budget = DEFAULT_BUDGET};
    struct str before = file_texts(trial);
    struct refresh_report report;
    struct diags diags = {test_arena};
    enum exit_status status = refresh(&report, test_arena, &request, &diags);
    /* No guard can mend the order of the pre-sync list, so that is the user's to accept. */
    struct str order = STR("pre-sync-order");
    const str_vec accepted = {&order, 1};
    if (status != STATUS_OK && diags_at_risk(&diags)) {
        assert_str(file_texts(trial), before.ptr);
        diags = (struct diags){.arena = test_arena, .accepted = &accepted};
        status = refresh(&report, test_arena, &request, &diags);
    }
    if (status != STATUS_OK) {
        require(diags.list.count > 0);
        if (status != STATUS_FINDING || !has_hopeless_case(&diags))
            test_fail("seed %zu: %s\n%s", (size_t)trial->seed, diags.list.items[0].message.ptr,
                      before.ptr);
        assert_str(file_texts(trial), before.ptr);
        counts->refused++;
        return;
    }
    trial->staying = next;
    if (!report.files.count) {
        counts->unchanged++;
        return;
    }
    counts->patched++;
    request.write = false;
    if (refresh(&report, test_arena, &request, &diags) != STATUS_OK)
        test_fail("seed %zu: a second run is not content", (size_t)trial->seed);
}

static void the_layers_equal_the_unsplit_baseline_after_each_edit(void **state)
{
    (void)state;
    str_vec keys = all_short_keys(test_arena, 3);
    struct counts counts = {0};
    for (uint64_t seed = 0; seed < 80; seed++) {
        struct trial trial = {.seed = seed, .rng = {seed}};
        migrate_at_random(&trial);
        for (size_t i = 0; trial.files.count && i < EDIT_COUNT; i++) {
            edit_and_refresh(&trial, &counts);
            compare_with_unsplit(&trial, &keys, 0);
            compare_with_unsplit(&trial, &keys, (unsigned)rng_below(&trial.rng, READING_COUNT));
        }
    }
    print_message("%zu edits patched, %zu unchanged, %zu refused\n", counts.patched,
                  counts.unchanged, counts.refused);
    /* Refusing everything would be safe too. */
    assert_true(counts.patched > 60 && counts.refused < counts.patched / 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_layers_equal_the_unsplit_baseline_after_each_edit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
