/* PR.md, report.html and the filler behind them. scripts/e2e/report.sh tries a real browser. */
#include "base/escape.h"
#include "emit/files.h"
#include "emit/pull_request.h"
#include "emit/report.h"
#include "emit/template.h"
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
static struct str commands_run(const struct migration *migration)
{
    test_write("PR.md", pull_request(migration));
    return shell_expect(0, "log() { printf '<%%s>' \"$@\" >&2; echo >&2; }\n"
                           "kubectl() { log kubectl \"$@\"; [ \"$2\" != namespace ] || "
                           "[ \"$1\" = create ]; }\n"
                           "syncrules() { log syncrules \"$@\"; }\n"
                           "git() { log git \"$@\"; }\n"
                           "OUT='my out' CHART_REPO='my chart'\n"
                           "sed -n '/^```sh$/,/^```$/p' PR.md | grep -v '^```' > commands\n"
                           ". ./commands\n")
        .err;
}

static void the_commands_run_word_for_word(void **state)
{
    (void)state;
    assert_str(commands_run(sample_migration()),
               "<kubectl><create><namespace><argocd>\n"
               "<kubectl><get><cm><-A><-o><yaml><--show-managed-fields>\n"
               "<syncrules><status><cluster.yaml><--plan><my out><--product><argocd>\n"
               "<kubectl><apply><-k><my out/products/argocd>\n"
               "<kubectl><get><cm><-A><-o><yaml><--show-managed-fields>\n"
               "<syncrules><status><cluster.yaml><--plan><my out>\n"
               "<syncrules><test><my out/products/argocd/tests.yaml>"
               "<--rules><my out/snapshot.json>\n"
               "<kubectl><get><cm><-A><-o><yaml><--show-managed-fields>\n"
               "<syncrules><cleanup><--plan><my out><--product><argocd><--repo><my chart>"
               "<--cluster><cluster.yaml>\n"
               "<git><-C><my chart><apply>\n"
               "<kubectl><get><cm><-A><-o><yaml><--show-managed-fields>\n"
               "<syncrules><rollback><--plan><my out><--product><argocd><--repo><my chart>"
               "<--cluster><cluster.yaml>\n");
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
    struct str log = commands_run(migration);
    assert_contains(log, "<apply><--server-side><-k><my out/products/it's $HOME `x`>\n");
    assert_contains(log, "<my out><--baseline><kube-system/etcd-sync-ignore-text>"
                         "<--kvs-separator>< ;| >\n");
    assert_contains(log, "<--product><it's $HOME `x`>");
    assert_contains(pull_request(migration), "And 7954 more");
}

static void the_pull_request_tells_the_whole_story(void **state)
{
    (void)state;
    static const char *const parts[] = {
        "**Proved.**",
        "ConfigMaps before it gets the chart without",
        "| `argocd/argocd-override` | 10 | before the baseline | 1 | 0 |",
        "| 11 | sync-prefix-file.txt | `/registry/secrets/argocd/` | `argocd-rules` |",
        "changed in 3 commits, last on 2025-06-15 by GitOps team",
        "the chart had 2 releases",
        "baseline line 10",
        "- All 16 readings.",
        "- Our kvs syntax.",
    };
    struct str text = pull_request(sample_migration());
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        assert_contains(text, parts[i]);
    assert_lacks(text, "tekton");
}

static void nothing_unproved_reads_as_safe(void **state)
{
    (void)state;
    struct migration *migration = sample_migration();
    migration->proved = false;
    struct str pages[] = {pull_request(migration), report(migration)};
    for (size_t i = 0; i < COUNT_OF(pages); i++) {
        assert_contains(pages[i], "Not proved. Do not");
        assert_lacks(pages[i], "Proved");
        assert_lacks(pages[i], "stays the same");
        assert_lacks(pages[i], "It covers");
        assert_lacks(pages[i], "kubectl");
    }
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
    struct migration migration = {.proved = true};
    assert_contains(report(&migration), "<b>0</b> of 0 entries");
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
    assert_string_equal(VEC_LAST(&one)->path, "products/tekton/PR.md");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_filler_escapes_once_and_knows_its_holes),
        TEST(the_commands_run_word_for_word),
        TEST(the_commands_carry_unusual_settings_as_single_words),
        TEST(the_pull_request_tells_the_whole_story),
        TEST(nothing_unproved_reads_as_safe),
        TEST(users_text_adds_no_structure),
        TEST(the_report_orders_the_layers_and_lists_each_once),
        TEST(an_empty_baseline_has_a_report),
        TEST(only_products_that_move_get_a_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
