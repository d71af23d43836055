/* The jobs, called as functions. */
#include "commands/migrate/migrate.h"
#include "plan/options.h"
#include "prove/budget.h"
#include "support/shell.h"

#define BASELINE_START                                                   \
    "apiVersion: v1\nkind: ConfigMap\n"                                  \
    "metadata: {namespace: cpaas-system, name: etcd-sync-ignore-text}\n" \
    "data:\n  sync-prefix-file.txt: |\n    /registry/secrets/\n"

/* The arena holds the lock on OUT, so each run has its own. */
static enum exit_status migrate_text(size_t *moved, struct str baseline)
{
    struct migrate_request request = {.inventory.file = test_write("baseline.yaml", baseline),
                                      .output = test_path("out"),
                                      .max_guards = DEFAULT_MAX_GUARDS,
                                      .budget = DEFAULT_BUDGET};
    struct arena arena = {0};
    struct migrate_result result = {0};
    enum exit_status status = migrate(&result, &arena, &request, test_diags);
    *moved = result.totals.moved;
    arena_release(&arena);
    return status;
}

static void a_later_round_never_erases_moved_rules(void **state)
{
    (void)state;
    static const char *const damage[][2] = {
        {"true", "such as '/registry/tekton.dev/'"},
        {"rm out/plan.json", "such as '/registry/tekton.dev/'"},
        {"echo '{}' > out/plan.json", "such as '/registry/tekton.dev/'"},
        {"rm out/staging.db", "restore staging.db"},
        {"echo broken > out/staging.db", "[damaged-staging]"},
    };
    for (size_t i = 0; i < COUNT_OF(damage); i++) {
        size_t moved;
        shell_expect(0, "rm -rf out");
        assert_int_equal(migrate_text(&moved, STR(BASELINE_START "    /registry/tekton.dev/\n")),
                         STATUS_OK);
        assert_int_equal(moved, 1);
        shell_expect(0, "%s", damage[i][0]);
        test_diags->list.count = 0;
        assert_int_equal(
            migrate_text(&moved, STR(BASELINE_START "    /registry/triggers.tekton.dev/\n")),
            STATUS_BAD_INPUT);
        assert_contains(test_diags_text(), damage[i][1]);
        shell_expect(0, "grep -q ' /registry/tekton.dev/' out/products/*/configmap.yaml");
        test_diags->list.count = 0;
    }
}

static void an_inventory_is_grouped_by_owner_then_data_key(void **state)
{
    (void)state;
    struct inventory_request request = {
        .file =
            test_write("baseline.yaml",
                       STR(BASELINE_START "    /registry/tekton.dev/\n    /registry/argoproj.io/\n"
                                          "  ignore-equal.txt: /registry/tekton.dev/tasks/a/b\n"))};
    struct inventory_listing listing;
    assert_int_equal(inventory_list(&listing, test_arena, &request, test_diags), STATUS_OK);
    const size_t order[] = {2, 3, 1, 0};
    require(listing.order.count == COUNT_OF(order) && listing.products.count == 2);
    assert_memory_equal(listing.order.items, order, sizeof order);
    assert_int_equal(listing.products.items[1].entries, 2);
    assert_int_equal(listing.totals.owned[OWNER_UNOWNED], 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_later_round_never_erases_moved_rules),
        TEST(an_inventory_is_grouped_by_owner_then_data_key),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
