/* The reference interpreter against the contract's tables. */
#include "reference/reference.h"
#include "support/random_rules.h"

enum { PUT = EVENT_PUT, DELETE = EVENT_DELETE };

struct row {
    const char *rules;
    size_t event;
    const char *key;
    const char *value;    /* NULL: not known */
    const char *expected; /* the action, and the line of the deciding rule */
    unsigned reading;
};

static void check_rows(const struct row *rows, size_t count)
{
    struct reference *reference = reference_create(test_arena, test_diags);
    for (const struct row *row = rows; row < rows + count; row++) {
        struct ruleset set = ruleset_from_text(test_arena, row->rules);
        struct event event = {(enum event_type)row->event, str_of(row->key), str_of(row->value),
                              !row->value};
        struct verdict verdict;
        assert_ok(reference_decide(&verdict, reference, &set, &event, row->reading));
        require(!verdict.rule == !verdict.layer);
        struct str got = str_of(action_name(verdict.action));
        if (verdict.rule)
            got = str_printf(test_arena, "%s %u", got.ptr, verdict.rule->loc.line);
        if (!str_is(got, row->expected))
            test_fail("%s\n%s %s: got '%s', not '%s'", row->rules, event_name(event.type), row->key,
                      got.ptr, row->expected);
    }
}

static void each_kind_matches_as_its_name_says(void **state)
{
    (void)state;
    static const struct row rows[] = {
        {"", PUT, "/a", "", "ignore"},
        {"sync-equal /a", PUT, "/a", "", "sync 1"},
        {"sync-equal /a", DELETE, "/a", "", "delete 1"},
        {"sync-equal /a", PUT, "/a/", "", "ignore"},
        {"sync-prefix /a", PUT, "/a-x/y", "", "sync 1"},
        {"sync-prefix /a", PUT, "x/a", "", "ignore"},
        {"sync-glob /a/*", PUT, "/a/b", "", "sync 1"},
        {"sync-glob /a/*", PUT, "/a/b/c", "", "ignore"},
        {"sync-regexp b+", PUT, "/a/b/c", "", "sync 1"},
        {"sync-kvs /a x y", PUT, "/ab", "(x y)", "sync 1"},
        {"sync-kvs /a x y", PUT, "/ab", "x", "ignore"},
        {"sync-kvs /a x y", PUT, "/b", "x y", "ignore"},
        {"sync-glob *\nsync-regexp a\nsync-kvs a x", DELETE, "a", "x", "ignore"},
        {"sync-delete-prefix /a", DELETE, "/ab", "", "delete 1"},
        {"sync-delete-prefix /a", PUT, "/ab", "", "ignore"},
        {"pre-sync-prefix /a", PUT, "/a", "", "ignore"},
    };
    check_rows(rows, COUNT_OF(rows));
}

static void kinds_then_lines_are_asked_in_order(void **state)
{
    (void)state;
    static const struct row rows[] = {
        {"sync-equal /a\nignore-equal /a", PUT, "/a", "", "ignore 2"},
        {"ignore-prefix /\nsync-equal /a", DELETE, "/a", "", "delete 2"},
        {"sync-prefix /a/b\nignore-prefix /", PUT, "/a/b", "", "ignore 2"},
        {"sync-glob /*\nsync-prefix /", PUT, "/a", "", "sync 2"},
        {"sync-regexp a\nsync-glob /*", PUT, "/a", "", "sync 2"},
        {"sync-kvs / x\nsync-regexp a", PUT, "/a", "x", "sync 2"},
        {"sync-delete-prefix /a\nsync-prefix /", DELETE, "/a", "", "delete 2"},
        {"sync-prefix /\nsync-prefix /a", PUT, "/a", "", "sync 1"},
    };
    check_rows(rows, COUNT_OF(rows));
}

static void the_first_layer_to_conclude_wins(void **state)
{
    (void)state;
    static const struct row rows[] = {
        {"sync-prefix /\n@tekton/a\nignore-equal /a", PUT, "/a", "", "sync 1"},
        {"sync-prefix /\n@tekton/a 1\nignore-equal /a", PUT, "/a", "", "ignore 3"},
        {"sync-prefix /\n@cpaas-system-backup/z\nignore-equal /a", PUT, "/a", "", "ignore 3"},
        {"sync-prefix /\n@argocd/a\nignore-equal /b", PUT, "/a", "", "sync 1"},
        /* A filter belongs to its layer, and a filtered candidate concludes. */
        {"ignore-kvs / x\n@argocd/a\nsync-prefix /", PUT, "/a", "x", "sync 3"},
        {"sync-prefix /\n@argocd/a\nignore-kvs / x", PUT, "/a", "x", "sync 1"},
        {"sync-prefix /\n@argocd/a\nsync-prefix /\nignore-kvs / x", PUT, "/a", "x", "ignore 4"},
        {"sync-prefix /\nsync-delete-ignore /a", DELETE, "/a", "", "ignore 2"},
        {"sync-prefix /\nsync-delete-ignore /a", PUT, "/a", "", "sync 1"},
        {"sync-prefix /\nignore-kvs / x", DELETE, "/a", "x", "delete 1"},
        {"ignore-prefix /\nignore-kvs / x", PUT, "/a", "x", "ignore 1"},
    };
    check_rows(rows, COUNT_OF(rows));
}

static void each_reading_changes_what_it_names(void **state)
{
    (void)state;
    enum {
        FINAL = READING_EQUAL_IS_FINAL,
        NARROW = READING_NARROW_EXEMPTION,
        CONCLUDES = READING_FILTER_CONCLUDES,
    };
    static const struct row rows[] = {
        {"sync-equal /a\nignore-kvs / x", PUT, "/a", "x", "ignore 2", NARROW},
        {"sync-equal /a\nignore-kvs / x", PUT, "/a", "x", "sync 1", FINAL},
        {"sync-equal /a\nignore-kvs / x", PUT, "/a", "x", "sync 1", FINAL | CONCLUDES},
        {"sync-prefix /a\nignore-kvs / x", PUT, "/a", "x", "ignore 2", FINAL},
        {"sync-equal /a\nsync-delete-ignore /", DELETE, "/a", "", "delete 1", FINAL},
        {"sync-equal /a\nsync-delete-ignore /", DELETE, "/a", "", "delete 1", NARROW},
        {"sync-prefix /a\nsync-delete-ignore /", DELETE, "/a", "", "delete 1", NARROW},
        {"sync-delete-prefix /a\nsync-delete-ignore /", DELETE, "/a", "", "ignore 2", NARROW},
        {"sync-prefix /\n@a/a\nignore-kvs / x", PUT, "/a", "x", "ignore 3", CONCLUDES},
        {"sync-prefix /\n@a/a\nignore-kvs / x", PUT, "/a", "y", "sync 1", CONCLUDES},
        {"sync-prefix /\n@a/a\nsync-delete-ignore /", DELETE, "/a", "", "ignore 3",
         CONCLUDES | NARROW},
        {"sync-glob /*?c", PUT, "/a/b/c", "", "sync 1", READING_GLOB_CROSSES_SLASH},
    };
    check_rows(rows, COUNT_OF(rows));
}

static void unknown_means_that_the_value_matters(void **state)
{
    (void)state;
    static const struct row rows[] = {
        {"sync-kvs /a x", PUT, "/a", NULL, "unknown"},
        {"sync-kvs /a x", PUT, "/b", NULL, "ignore"},
        {"sync-prefix /\nignore-kvs /a x", PUT, "/a", NULL, "unknown"},
        {"ignore-kvs /a x", PUT, "/a", NULL, "ignore"},
        {"sync-kvs /a x\n@z/z\nsync-prefix /", PUT, "/a", NULL, "sync 3"},
        /* Whatever holds "xy" holds "x" too. */
        {"sync-kvs /a xy\nignore-kvs /a x", PUT, "/a", NULL, "ignore"},
        {"sync-kvs /a x\nignore-kvs /a xy", PUT, "/a", NULL, "unknown"},
        {"sync-kvs /a x\n@z/z\nsync-prefix /\nignore-kvs / xy", PUT, "/a", NULL, "sync 3"},
        /* Only a value with both substrings is ignored. */
        {"sync-kvs /a x\nignore-kvs /a y\n@z/z\nsync-prefix /", PUT, "/a", NULL, "unknown"},
    };
    check_rows(rows, COUNT_OF(rows));
}

static void unknown_agrees_with_trying_every_value(void **state)
{
    (void)state;
    struct rng rng = {1};
    struct reference *reference = reference_create(test_arena, test_diags);
    str_vec values = random_rules_all_values(test_arena);
    size_t seen[ACTION_COUNT] = {0};
    for (int round = 0; round < 1500; round++) {
        struct ruleset set = random_ruleset(test_arena, &rng, 4, 12);
        unsigned reading = (unsigned)rng_below(&rng, READING_COUNT);
        struct event event = {EVENT_PUT, random_key(test_arena, &rng)};
        struct verdict verdict;
        enum action common = ACTION_UNKNOWN;
        for (size_t i = 0; i < values.count && (i == 0 || common != ACTION_UNKNOWN); i++) {
            event.value = values.items[i];
            assert_ok(reference_decide(&verdict, reference, &set, &event, reading));
            common = i == 0 || verdict.action == common ? verdict.action : ACTION_UNKNOWN;
        }
        event.value_unknown = true;
        assert_ok(reference_decide(&verdict, reference, &set, &event, reading));
        if (verdict.action != common)
            test_fail("round %d:\n%s", round, ruleset_to_text(test_arena, &set).ptr);
        seen[common]++;
    }
    require(seen[ACTION_UNKNOWN] > 100 && seen[ACTION_SYNC] > 100 && seen[ACTION_IGNORE] > 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(each_kind_matches_as_its_name_says),   TEST(kinds_then_lines_are_asked_in_order),
        TEST(the_first_layer_to_conclude_wins),     TEST(each_reading_changes_what_it_names),
        TEST(unknown_means_that_the_value_matters), TEST(unknown_agrees_with_trying_every_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
