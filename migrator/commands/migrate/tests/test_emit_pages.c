/* PR.md, report.html and the filler behind them. scripts/e2e/report.sh tries a real browser. */
#include "base/escape.h"
#include "commands/migrate/files.h"
#include "commands/migrate/report/pull_request.h"
#include "commands/migrate/report/report.h"
#include "pages/template.h"
#include "support/sample_migration.h"
#include "support/shell.h"

static struct str pull_request(const struct migration *migration)
{
    struct str text;
    assert_ok(emit_pull_request(&text, test_arena, migration, sample_stage(migration),
                                migration->products.items, LANGUAGE_EN, test_diags));
    return text;
}

static struct str report(const struct migration *migration)
{
    struct str text;
    assert_ok(emit_report(&text, test_arena, migration, sample_stage(migration), NULL, LANGUAGE_EN,
                          test_diags));
    return text;
}

static size_t count_of(struct str text, const char *part)
{
    size_t count = 0;
    for (size_t at; (at = str_find(text, str_of(part))) != STR_NOT_FOUND; count++)
        text = str_from(text, at + 1);
    return count;
}

static struct str text_before(struct str text, const char *end)
{
    assert_contains(text, end);
    return str_slice(text, 0, str_find(text, str_of(end)));
}

static void the_filler_escapes_once_and_knows_its_holes(void **state)
{
    (void)state;
    static const struct template_escape escapes[] = {{"", escape_markup}, {0}};
    static const char template[] = "<!-- part a -->\n@media @x@@x@ @\n<!-- part b -->\n@y@";
    struct str text;
    struct page page = page_start(test_arena, template, escapes, LANGUAGE_EN);
    PAGE_ADD(&page, "a", {"x", STR("<@x@")});
    assert_ok(page_finish(&text, test_arena, &page, test_diags));
    assert_str(text, "@media &#60;@x@&#60;@x@ @\n");
    PAGE_ADD(&page, "b", {"x", STR("")});
    assert_int_equal(page_finish(&text, test_arena, &page, test_diags), -1);
    assert_contains(test_diags_text(), "named 'y'");
}

/* Runs the sh blocks with programs that only log their arguments, each in <>. */
static struct str commands_run(struct str markdown)
{
    test_write("PR.md", markdown);
    return shell_expect(0,
                        "bash \"$TESTDATA/../migrator/commands/migrate/tests/log_commands.bash\"")
        .err;
}

static void the_commands_run_word_for_word(void **state)
{
    (void)state;
    assert_str(commands_run(pull_request(sample_migration())),
               "<kubectl><create><namespace><argocd>\n"
               "<kubectl><get><cm><-A><-o><yaml><--show-managed-fields>\n"
               "<kubectl><kustomize><./rules/argocd>\n"
               "<syncrules><diff><my dump><--apply><->\n"
               "<kubectl><apply><-k><./rules/argocd>\n"
               "<kubectl><get><cm><-A><-o><yaml><--show-managed-fields>\n"
               "<syncrules><status><->\n");
}

static void the_commands_carry_unusual_settings_as_single_words(void **state)
{
    (void)state;
    struct migration *migration = sample_migration();
    migration->products.items[0].name = STR("it's $HOME `x`");
    migration->baseline_ns = STR("kube-system");
    migration->kvs_separator = STR(" ;| ");
    for (int i = 0; i < 8000; i++)
        sample_add_moved(migration, 0, KIND_SYNC_EQUAL,
                         str_printf(test_arena, "/registry/secrets/argocd/secret-%d", i));
    struct str log = commands_run(pull_request(migration));
    assert_contains(log, "<apply><--server-side><-k><./rules/it's $HOME `x`>\n");
    assert_contains(log, "<--apply><-><--baseline><kube-system/etcd-sync-ignore-text>"
                         "<--kvs-separator>< ;| >\n");
    assert_true(count_of(pull_request(migration), "\n") < 50);
}

static void the_pull_request_tells_what_a_reviewer_needs(void **state)
{
    (void)state;
    static const char *const parts[] = {
        "**Proved.**",
        "| `argocd/argocd-override` | 10 | before the baseline | 1 | 0 |",
        "This copies 4 entries of argocd",
        "ConfigMaps before it gets the chart without",
        "these ConfigMaps hold the only copy",
    };
    struct str text = pull_request(sample_migration());
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        assert_contains(text, parts[i]);
    assert_lacks(text, "tekton");
    assert_lacks(text, "OUT");
}

static void a_product_with_a_chart_is_applied_with_helm(void **state)
{
    (void)state;
    struct migration *migration = sample_migration();
    migration->products.items[0].ship = SHIP_HELM;
    VEC_PUSH(test_arena, &migration->entries.items[1].line.tests, (struct switch_test){0, true});
    struct str log = commands_run(pull_request(migration));
    assert_contains(
        log, "<helm><upgrade><--install><argocd-etcd-sync-rules><./rules/argocd/chart><-n><argocd>"
             "<--values=my values><--create-namespace><--take-ownership>\n");
    assert_lacks(log, "<kubectl><apply>");
    assert_contains(report(migration), "only where <code>devops.keepRuns</code> is true");
}

static void the_first_screen_says_what_must_be_true(void **state)
{
    (void)state;
    struct migration *migration = sample_migration();
    VEC_PUSH(test_arena, &migration->sites,
             (struct planned_site){STR("paris.yaml"), .was_dumped = true});
    VEC_PUSH(test_arena, &migration->assumed, FIXED_PHRASE("assumes-kvs-blanks"));
    struct str markdown = pull_request(migration), html = report(migration);
    struct str screens[] = {text_before(markdown, "\n## "), text_before(html, "</header>")};
    assert_true(count_of(screens[0], "\n") < 25);
    assert_contains(screens[1], "paris.yaml"); /* a pull request checks each site as it deploys */
    for (size_t i = 0; i < COUNT_OF(screens); i++) {
        assert_contains(screens[i], "Accepted kvs-guess");
        assert_contains(screens[i], "ConfigMaps before it gets the chart");
        assert_contains(screens[i], "No running etcd-sync was checked.");
    }
}

static void the_guards_of_an_earlier_round_are_counted_apart(void **state)
{
    (void)state;
    struct migration *migration = sample_migration();
    struct planned_configmap *rules = migration->products.items[0].configmaps.items;
    VEC_PUSH(test_arena, &rules->carried,
             (struct chart_entry){{KIND_IGNORE_KVS, STR("/a/b/ x")}, .active = true});
    VEC_PUSH(test_arena, &rules->carried,
             (struct chart_entry){{KIND_PRE_SYNC, STR("/registry/m/")}, .active = true});
    rules->carried_notes = STR("from a/b\nignore-kvs-file.txt /a/b/ x <- /a/ x\n");
    assert_contains(pull_request(migration), "| 3, and 1 already there | 1, and 1 already there |");
    struct str html = report(migration);
    assert_contains(html, "<b>1</b> guard:");
    assert_contains(html, "3 entries and 1 rule already there and 2 guards");
    assert_contains(html, "It copies <code>/a/ x</code>");
}

static void a_report_on_one_product_moves_no_other(void **state)
{
    (void)state;
    struct migration *migration = sample_migration();
    struct str html;
    assert_ok(emit_report(&html, test_arena, migration, sample_stage(migration),
                          &migration->products.items[1], LANGUAGE_EN, test_diags));
    assert_contains(html, "<b>1</b> of the baseline&#39;s 2 entries move");
    assert_contains(html, "<b>0</b> guards");
    assert_contains(html, "7 entries · weight 0");
    assert_lacks(html, "argocd-override");
    assert_lacks(html, "products/argocd");
}

/* Only a phrase's code can put words on a page, so none is left in English. */
static void the_chinese_pages_have_the_same_commands_and_no_english(void **state)
{
    (void)state;
    struct migration *migration = sample_migration();
    sample_fill_with(migration, STR("x"));
    struct str pages[2];
    assert_ok(emit_pull_request(&pages[0], test_arena, migration, sample_stage(migration),
                                migration->products.items, LANGUAGE_ZH, test_diags));
    assert_ok(emit_report(&pages[1], test_arena, migration, sample_stage(migration), NULL,
                          LANGUAGE_ZH, test_diags));
    assert_contains(pages[1], "<html lang=\"zh-Hans\">");
    pages[1] =
        str_slice(pages[1], str_find(pages[1], STR("<body>")), str_find(pages[1], STR("<script>")));
    static const char *const english[] = {" the ", " of ", " and ", " is ", " entr", " guards"};
    for (size_t i = 0; i < COUNT_OF(pages); i++) {
        assert_contains(pages[i], "权重");
        for (size_t word = 0; word < COUNT_OF(english); word++)
            assert_lacks(pages[i], english[word]);
    }
    assert_contains(commands_run(pages[0]), "<kubectl>");
    assert_str(commands_run(pages[0]), commands_run(pull_request(migration)).ptr);
}

static size_t cell_borders(struct str markdown)
{
    size_t count = 0;
    for (struct str line; str_next(&line, &markdown, '\n');)
        if (str_starts(line, STR("|")))
            count += count_of(line, "|") - count_of(line, "\\|");
    return count;
}

static void users_text_adds_no_structure(void **state)
{
    (void)state;
    struct migration *plain = sample_migration(), *awkward = sample_migration();
    sample_fill_with(plain, STR("x"));
    sample_fill_with(awkward, STR("</script><b a=\"'>|\n# @product@\n```sh\nrm x\xff"));
    static const char *const html[] = {"<", ">", "\"", "\n"};
    for (size_t i = 0; i < COUNT_OF(html); i++)
        assert_int_equal(count_of(report(awkward), html[i]), count_of(report(plain), html[i]));
    struct str markdown = pull_request(awkward);
    assert_int_equal(count_of(markdown, "\n"), count_of(pull_request(plain), "\n"));
    assert_int_equal(cell_borders(markdown), cell_borders(pull_request(plain)));
}

static void the_report_orders_the_layers_and_lists_each_once(void **state)
{
    (void)state;
    static const char *const order[] = {"argocd/argocd-override", "site/local",
                                        "argocd/argocd-rules", "cpaas-system/etcd-sync-ignore-text",
                                        "tekton-pipelines/tekton-rules"};
    struct str text = report(sample_migration());
    assert_int_equal(count_of(text, "<div class=\"layer"), COUNT_OF(order));
    for (size_t i = 0; i < COUNT_OF(order); i++)
        assert_contains(text,
                        str_printf(test_arena, ">%zu</span> <span><code>%s<", i + 1, order[i]).ptr);
    assert_int_equal(count_of(str_from(text, str_find(text, STR("id=\"all\""))), "class=\"line\""),
                     sample_migration()->entries.count);
}

static void an_empty_baseline_has_a_report(void **state)
{
    (void)state;
    struct migration migration = {.file = STR("empty.yaml"), .proved = true};
    assert_contains(report(&migration), "<b>0</b> of the baseline&#39;s 0 entries");
}

static void only_products_that_move_get_a_folder(void **state)
{
    (void)state;
    struct migration *migration = sample_migration();
    out_file_vec all = {0}, one = {0};
    assert_ok(emit_files(&all, test_arena, migration, sample_stage(migration), NULL, LANGUAGE_EN,
                         test_diags));
    assert_ok(emit_files(&one, test_arena, migration, sample_stage(migration),
                         &migration->products.items[1], LANGUAGE_EN, test_diags));
    assert_int_equal(all.count, 2 + 2 * 4);
    require(one.count == 2 + 4);
    for (size_t i = 2; i < one.count; i++)
        assert_true(str_starts(str_of(one.items[i].path), STR("products/tekton/")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_filler_escapes_once_and_knows_its_holes),
        TEST(the_commands_run_word_for_word),
        TEST(the_commands_carry_unusual_settings_as_single_words),
        TEST(the_pull_request_tells_what_a_reviewer_needs),
        TEST(a_product_with_a_chart_is_applied_with_helm),
        TEST(the_first_screen_says_what_must_be_true),
        TEST(the_guards_of_an_earlier_round_are_counted_apart),
        TEST(a_report_on_one_product_moves_no_other),
        TEST(the_chinese_pages_have_the_same_commands_and_no_english),
        TEST(users_text_adds_no_structure),
        TEST(the_report_orders_the_layers_and_lists_each_once),
        TEST(an_empty_baseline_has_a_report),
        TEST(only_products_that_move_get_a_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
