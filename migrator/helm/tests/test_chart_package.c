/* Finding a chart as it ships, and what a plan keeps of its values. What Helm then makes of it is
 * tested in scripts/e2e/helm.sh. */
#include "helm/locate.h"
#include "helm/values.h"
#include "render/context.h"
#include "render/given.h"
#include "render/loading.h"
#include "support/charts.h"
#include "support/shell.h"

/* Makes the folder a repository with one of the layouts of layouts.bash. */
static void lay_out(const char *layout, const char *folder)
{
    shell_expect(0, "bash \"$TESTDATA/../migrator/helm/tests/layouts.bash\" %s %s", layout, folder);
}

static int locate(struct located *out, const char *folder, const char *path, bool in_git)
{
    struct repo *repo;
    struct revision *revision = ARENA_NEW(test_arena, struct revision);
    const char *top = test_path(folder);
    test_diags->list.count = 0;
    if (in_git) {
        assert_ok(repo_open(&repo, test_arena, top, test_diags));
        assert_ok(repo_resolve(revision, repo, "HEAD", test_diags));
    }
    int status =
        in_git ? locate_in_revision(out, test_arena, revision, path, CHART_FILE_NAME, test_diags)
               : locate_on_disk(out, test_arena, str_printf(test_arena, "%s/%s", top, path).ptr,
                                CHART_FILE_NAME, test_diags);
    return status < 0 ? status : locate_package(out, STR(""), test_diags);
}

static const struct {
    const char *layout, *path, *section;
    bool is_packed;
} shippings[] = {
    {"alone", "a", ""},
    {"in_umbrella", "top/charts/a", "etcd-sync"},
    {"in_umbrella", "top", "etcd-sync"},
    {"two_levels_down", "top/charts/m/charts/a", "mid.dr"},
    {"beside_umbrella", "a", "etcd-sync"},
    {"linked_into_umbrella", "a", "etcd-sync"},
    {"packed", "a.tgz", "", true},
    {"packed_in_umbrella", "top", "etcd-sync", true},
};

static void finds_the_outermost_chart(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(shippings); i++) {
        const char *folder = str_printf(test_arena, "%zu/near/repo", i).ptr;
        lay_out(shippings[i].layout, folder);
        for (int in_git = 0; in_git < 2; in_git++) {
            struct located found;
            if (locate(&found, folder, shippings[i].path, in_git) < 0)
                test_fail("row %zu: %s", i, test_diags_text().ptr);
            assert_str(package_chart_of(&found.package, found.inside)->sections.items[0],
                       shippings[i].section);
            assert_str(file_set_find(&found.package.files, found.inside)->bytes, "own\n");
            assert_int_equal(found.is_packed, shippings[i].is_packed);
        }
    }
}

static void follows_links_and_submodules(void **state)
{
    (void)state;
    struct located found;
    lay_out("with_links_and_a_submodule", "repo");
    assert_ok(locate(&found, "repo", "a", true));
    const file_set *files = &found.package.files;
    assert_str(file_set_find(files, STR("files/x"))->bytes, "listed\n");
    assert_contains(file_set_find(files, STR("charts/common/Chart.yaml"))->bytes, "name: common");
    assert_non_null(file_set_find(files, STR("loop"))->problem);
}

static void asks_which_of_two_umbrellas(void **state)
{
    (void)state;
    struct located found;
    lay_out("beside_two_umbrellas", "repo");
    assert_int_equal(locate(&found, "repo", "a", true), -1);
    assert_contains(test_diags_text(), "x, y [several-umbrellas]");
    assert_ok(locate(&found, "repo", "y", true));
    assert_string_equal(found.package.top, "y");
    assert_string_equal(found.path, "a/templates/" CHART_FILE_NAME);
}

static void takes_an_ignored_dependency_from_the_work_tree(void **state)
{
    (void)state;
    struct located found;
    lay_out("without_its_dependency", "bare");
    assert_int_equal(locate(&found, "bare", "a", true), -1);
    assert_contains(test_diags_text(), "[missing-dependency]");
    lay_out("with_an_ignored_dependency", "repo");
    assert_ok(locate(&found, "repo", "a", true));
    assert_contains(test_diags_text(), "[uncommitted-dependency]");
    assert_int_equal(found.package.charts.count, 2);
}

static void refuses_an_archive_that_is_cut_short(void **state)
{
    (void)state;
    struct located found;
    lay_out("packed_and_cut_short", ".");
    assert_int_equal(locate(&found, ".", "a.tgz", false), -1);
    assert_contains(test_diags_text(), "[invalid-archive]");
}

static void reads_keys_and_numbers_as_helm_does(void **state)
{
    (void)state;
    json_t *values;
    assert_ok(
        values_parse(&values, test_arena, STR("{on: 0O17, 0x10: 1_000, 'no': n}"), "", test_diags));
    assert_str(values_text(test_arena, values), "{\"16\": 1000, \"no\": false, \"true\": 15}");
}

static void keeps_no_value_that_is_only_tested(void **state)
{
    (void)state;
    struct chart chart;
    struct chart_options options = {0};
    struct str template = STR("{{- $v := .Values }}\n" CHART_HEAD SYNC_KEY
                              "|\n{{- with $v.db }}\n    /{{ .host }}\n{{- end }}\n"
                              "{{- if and .Values.token .Values.login }}\n    /b\n{{- end }}\n");
    VEC_PUSH(
        test_arena, &options.value_files,
        str_of(test_write("site.yaml", STR("db: {host: h, password: hunter2}\nother: hunter2"))));
    VEC_PUSH(test_arena, &options.set_strings, STR("token=hunter2,login.password=hunter2"));

    assert_ok(test_chart_read(&chart, template, "", &options));
    assert_str(test_chart_text(&chart), "10 sync /h if db values\n13 sync /b if token,login\n");
    options = chart_kept_options(test_arena, &chart);
    assert_int_equal(options.value_files.count, 1);
    assert_int_equal(options.values.len + options.sets.count + options.set_strings.count, 0);
}

/* Loads the chart without rendering it, which would take Helm. */
static struct chart_context *load(const char *folder, const struct chart_options *options)
{
    struct located source;
    struct chart_context *context;
    struct template_tree tree;
    assert_ok(locate_on_disk(&source, test_arena, test_path(folder), CHART_FILE_NAME, test_diags));
    assert_ok(
        template_parse(&tree, test_arena, &(struct text){.utf8 = source.bytes}, false, test_diags));
    assert_ok(context_create(&context, test_arena, &source, options, test_diags));
    assert_ok(context_load(context, &tree, test_diags));
    return context;
}

static void any_change_to_a_map_that_is_not_new_may_reach_the_file(void **state)
{
    (void)state;
    static const struct {
        const char *action;
        bool counts;
    } rows[] = {
        {"merge .Values.labels .Values.db", true},
        {"set . \"Values\" 1", true},
        {"$d := dict }}{{ $d = .Values.db }}{{ set $d \"a\" 1", true},
        {"define \"m\" }}{{ merge .a .b }}{{ end", true},
        {"merge (dict) .Values.db", false},
        {"toYaml .Values.db", false},
    };
    test_write("a/Chart.yaml", STR("name: etcd-sync"));
    test_write("a/templates/" CHART_FILE_NAME, STR("{{ if .Values.db.tls }}{{ end }}"));
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        test_write("a/templates/other.yaml", str_printf(test_arena, "{{ %s }}", rows[i].action));
        if (load("a", &(struct chart_options){0})->values_may_change != rows[i].counts)
            test_fail("%s", rows[i].action);
    }
}

static void an_umbrella_s_globals_lie_over_a_section_s(void **state)
{
    (void)state;
    lay_out("in_umbrella", ".");
    test_write("top/values.yaml", STR("global: {a: top}"));
    struct chart_options options = {0};
    VEC_PUSH(test_arena, &options.value_files,
             str_of(test_write("1.yaml", STR("global: {b: top}"))));
    VEC_PUSH(test_arena, &options.value_files,
             str_of(test_write("2.yaml", STR("etcd-sync: {global: {b: own, c: own}}"))));
    VEC_PUSH(test_arena, &options.sets, STR("etcd-sync.global.a=own,etcd-sync.global.d=own"));
    const struct chart_context *context = load("top", &options);
    assert_str(context->given.values,
               "{\"global\": {\"b\": \"top\", \"c\": \"own\", \"d\": \"own\"}}");
    assert_int_equal(context->given.sets.count, 0);
}

/* What Helm gets. */
static void assert_top_values(struct chart_options options, const char *expected)
{
    struct chart_context *context = load("top", &options);
    context->assumed = context->given;
    assert_str(given_for_top(context).values, expected);
    assert_int_equal(context->given.sets.count, 0);
}

static void a_site_s_file_keeps_the_umbrella_s_values_apart(void **state)
{
    (void)state;
    lay_out("under_an_alias", ".");
    struct chart_options options = {0};
    VEC_PUSH(test_arena, &options.value_files,
             str_of(test_write("site.yaml", STR("{a: 1, pw: x, dr: {b: 2}}"))));
    assert_top_values(options, "{\"a\": 1, \"dr\": {\"b\": 2}, \"pw\": \"x\"}");
    test_write("site.yaml", STR("a: 1"));
    assert_top_values(options, "{\"a\": 1, \"dr\": {\"a\": 1}}");
}

static void a_null_deletes_the_whole_section(void **state)
{
    (void)state;
    lay_out("under_an_alias", ".");
    struct chart_options options = {0};
    VEC_PUSH(test_arena, &options.value_files, str_of(test_write("1.yaml", STR("dr: {a: 1}"))));
    VEC_PUSH(test_arena, &options.sets, STR("dr.b=2,dr=null"));
    assert_top_values(options, "{\"dr\": null}");
    options.sets.count = 0;
    VEC_PUSH(test_arena, &options.value_files, str_of(test_write("2.yaml", STR("dr: null"))));
    assert_top_values(options, "{\"dr\": null}");
}

/* A product's chart may use values that the baseline no longer does. */
static void without_helm_an_umbrella_s_values_are_unknown(void **state)
{
    (void)state;
    struct chart chart;
    struct str values;
    test_write("Chart.yaml", STR("name: top"));
    test_write("values.yaml", STR("sub: {a: up}"));
    test_write("charts/sub/Chart.yaml", STR("name: sub"));
    test_write("charts/sub/templates/" CHART_FILE_NAME, STR(CHART_HEAD SYNC_KEY "/a\n"));
    assert_ok(test_chart_open(&chart, test_path("charts/sub"), NULL));
    assert_int_equal(
        chart_values_used(&values, test_arena, &chart, STR("{{ .Values.a }}"), true, test_diags),
        -1);
    assert_contains(test_diags_text(), "this umbrella has values for the chart");
}

static void without_helm_the_metadata_must_suit_any_helm(void **state)
{
    (void)state;
    static const char *const rows[][2] = {
        {"kubeVersion: '>= 1.19.0-0'", NULL},
        {"kubeVersion: '>=1.99.0'", "may refuse the chart"},
        {"kubeVersion: '>=1.16.0 <1.18.0'", "may refuse the chart"},
        {"type: library", "[baseline-not-shipped]"},
    };
    test_write("charts/sub/Chart.yaml", STR("name: sub"));
    test_write("charts/sub/templates/" CHART_FILE_NAME, STR(CHART_HEAD SYNC_KEY "/a\n"));
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct chart chart;
        test_write("Chart.yaml", str_printf(test_arena, "name: top\n%s\n", rows[i][0]));
        assert_int_equal(test_chart_open(&chart, test_path("charts/sub"), NULL),
                         rows[i][1] ? -1 : 0);
        if (rows[i][1])
            assert_contains(test_diags_text(), rows[i][1]);
    }
}

static void without_helm_only_the_chart_s_own_files_count(void **state)
{
    (void)state;
    static const char *const others[] = {"ci/test-values.yaml", "ci/values.yaml", "ci/Chart.yaml",
                                         "ci/readme.tpl", "ci/values.schema.json"};
    struct chart chart;
    test_write("Chart.yaml", STR("name: top"));
    test_write("values.yaml", STR("a: b"));
    test_write("templates/" CHART_FILE_NAME, STR(CHART_HEAD SYNC_KEY "/a\n"));
    for (size_t i = 0; i < COUNT_OF(others); i++)
        test_write(others[i], STR("{}"));
    test_write(".helmignore", STR("ci/\n"));
    assert_ok(test_chart_open(&chart, test_path("."), NULL));
    test_write(".helmignore", STR("*values.yaml\n"));
    assert_int_equal(test_chart_open(&chart, test_path("."), NULL), -1);
    assert_contains(test_diags_text(), "may hide the template or its values");
}

static void reads_old_versions_in_all_their_branches(void **state)
{
    (void)state;
    static const char *const versions[] = {
        CHART_HEAD SYNC_KEY
        "|\n    {{ if .Values.gone }}/a{{ end }}\n    /{{ .Release.Namespace }}\n",
        CHART_HEAD SYNC_KEY "|\n    {{- if .Values.unclosed }}\n    /a\n    /cpaas-system\n",
        CHART_HEAD SYNC_KEY "\"/a\\n/cpaas-system\"\n",
    };
    struct chart chart;
    assert_ok(test_chart_read(&chart, STR(CHART_HEAD SYNC_KEY "/today\n"), "", NULL));
    for (size_t i = 0; i < COUNT_OF(versions); i++) {
        rule_vec rules = chart_written_rules(test_arena, &chart, str_of(versions[i]));
        require(rules.count == 2);
        assert_str(rules.items[0].text, "/a");
        assert_str(rules.items[1].text, "/cpaas-system");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(finds_the_outermost_chart),
        TEST(follows_links_and_submodules),
        TEST(asks_which_of_two_umbrellas),
        TEST(takes_an_ignored_dependency_from_the_work_tree),
        TEST(refuses_an_archive_that_is_cut_short),
        TEST(reads_keys_and_numbers_as_helm_does),
        TEST(keeps_no_value_that_is_only_tested),
        TEST(a_site_s_file_keeps_the_umbrella_s_values_apart),
        TEST(a_null_deletes_the_whole_section),
        TEST(without_helm_an_umbrella_s_values_are_unknown),
        TEST(without_helm_the_metadata_must_suit_any_helm),
        TEST(without_helm_only_the_chart_s_own_files_count),
        TEST(any_change_to_a_map_that_is_not_new_may_reach_the_file),
        TEST(an_umbrella_s_globals_lie_over_a_section_s),
        TEST(reads_old_versions_in_all_their_branches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
