/* The lints that rest on a proof. */
#include "lint/lint.h"
#include "reference/reference.h"
#include "support/all_keys.h"
#include "support/random_rules.h"

static void lint_set(const struct ruleset *set)
{
    source_vec sources = {0};
    test_diags->list.count = 0;
    assert_ok(lint_run(&(struct lint_input){&sources, set}, test_diags));
}

static const struct diag *finding(enum lint_id id, uint32_t line)
{
    VEC_EACH (const struct diag, diag, &test_diags->list)
        if (strcmp(diag->code, lints[id].code) == 0 && (!line || diag->loc.line == line))
            return diag;
    return NULL;
}

static void finds_each_kind_and_spares_its_neighbour(void **state)
{
    (void)state;
    static const struct {
        enum lint_id id;
        uint32_t line; /* 0: there must be no such finding */
        const char *rules, *witness;
    } rows[] = {
        {LINT_DUPLICATE, 3, "sync-prefix /a\nsync-prefix /b\nsync-prefix /a"},
        {LINT_DUPLICATE, 0, "sync-prefix /a\nsync-equal /a"},
        {LINT_REDUNDANT, 2, "sync-prefix /a/\nsync-prefix /a/b/", "/a/b/x"},
        {LINT_REDUNDANT, 3, "sync-glob /a/*\nsync-regexp ^/a/[^/]*/\nsync-regexp ^/a/", "/a/x"},
        {LINT_REDUNDANT, 0, "sync-glob /a/*\nsync-regexp ^/a/[^/]+/\nsync-regexp ^/a/"},
        {LINT_SHADOWED, 2, "ignore-prefix /a/\nsync-glob /a/*", "/a/x"},
        {LINT_SHADOWED, 0, "ignore-prefix /a/\nsync-equal /a/b"},
        {LINT_SHADOWED, 3, "sync-prefix /a/\n@z/z 0\nignore-prefix /a/b", "/a/bx"},
        {LINT_SHADOWED, 3, "sync-prefix /a/\n@a/a 5\nignore-kvs /a/ x", "/a/x"},
        {LINT_COVERED, 3, "sync-prefix /a/\n@z/z 0\nsync-prefix /a/", "/a/x"},
        {LINT_LAYER_OVERRIDE, 2, "@a/a 5\nsync-prefix /a/\n@b/b 0\nignore-prefix /a/b/", "/a/b/x"},
        {LINT_LAYER_OVERRIDE, 0,
         "@a/a-override 5\nsync-prefix /a/\n@a/a-rules 0\nignore-prefix /a/b/"},
        {LINT_BASELINE_OVERRIDE, 4,
         "sync-prefix /s/\nignore-kvs /s/ token\n@a/a 0\nsync-prefix /s/a/", "/s/a/x"},
        {LINT_NEVER_DELETED, 1, "sync-glob /a/*/*\nsync-delete-prefix /a/x", "/a/y/x"},
        {LINT_NEVER_DELETED, 0, "sync-glob /a/*\nsync-delete-prefix /a/\nsync-delete-ignore /a/b"},
        {LINT_NEVER_DELETED, 0, "sync-prefix /a/\n@a/a 5\nsync-kvs /a/ x"},
        {LINT_NEVER_DELETED, 3, "ignore-prefix /a/\n@a/a 5\nsync-kvs /a/ x", "/a/x"},
        {LINT_READING_DEPENDENT, 2, "sync-equal /a/b\nignore-kvs /a/ x", "/a/b"},
        {LINT_READING_DEPENDENT, 0, "sync-prefix /a/\nignore-kvs /a/ x"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct ruleset set = ruleset_from_text(test_arena, rows[i].rules);
        lint_set(&set);
        const struct diag *diag = finding(rows[i].id, rows[i].line);
        if (!diag != !rows[i].line)
            test_fail("row %zu gave:\n%s", i, test_diags_text().ptr);
        if (diag && rows[i].witness)
            assert_str(diag->witness, rows[i].witness);
    }
}

static void a_spent_budget_is_no_finding(void **state)
{
    (void)state;
    struct ruleset set =
        ruleset_from_text(test_arena, "sync-regexp ^/x/.*-.{40}$\nsync-regexp ^/x/.*-.{20}.{20}$");
    lint_set(&set);
    assert_non_null(finding(LINT_UNFINISHED, 0));
    assert_null(finding(LINT_REDUNDANT, 0));
}

static bool is_called_dead(const struct rule *rule)
{
    static const enum lint_id ids[] = {LINT_DUPLICATE, LINT_REDUNDANT, LINT_COVERED, LINT_SHADOWED};
    for (size_t i = 0; i < COUNT_OF(ids); i++)
        if (finding(ids[i], rule->loc.line))
            return true;
    return false;
}

static void no_rule_that_decides_is_called_dead(void **state)
{
    (void)state;
    str_vec keys = all_short_keys(test_arena, 3);
    size_t dead_count = 0;
    for (uint64_t seed = 0; seed < 200; seed++) {
        struct ruleset drawn = random_ruleset(test_arena, &(struct rng){seed}, 3, 8);
        /* Through text, so that each rule has a line of its own. */
        struct ruleset set = ruleset_from_text(test_arena, ruleset_to_text(test_arena, &drawn).ptr);
        struct reference *reference = reference_create(test_arena, test_diags);
        str_vec values = all_distinct_values(test_arena, (const struct ruleset *[]){&set}, 1);
        lint_set(&set);
        dead_count += finding(LINT_SHADOWED, 0) != NULL;
        VEC_EACH (const struct str, key, &keys) {
            for (size_t i = 0; i <= values.count; i++) {
                struct event event = {i ? EVENT_PUT : EVENT_DELETE, *key,
                                      i ? values.items[i - 1] : STR("")};
                struct verdict verdict;
                assert_ok(reference_decide(&verdict, reference, &set, &event, 0));
                if (verdict.rule && is_called_dead(verdict.rule))
                    test_fail("seed %zu: line %u decides '%s'", (size_t)seed,
                              verdict.rule->loc.line, key->ptr);
            }
        }
    }
    assert_true(dead_count > 20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(finds_each_kind_and_spares_its_neighbour),
        TEST(a_spent_budget_is_no_finding),
        TEST(no_rule_that_decides_is_called_dead),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
