/* Which values a template uses, and what is kept of them. */
#include "helm/values.h"
#include "render/narrow.h"
#include "support/testing.h"

static void a_use_is_followed_to_its_value(void **state)
{
    (void)state;
    static const char helpers[] =
        "{{ define \"host\" }}{{ if .tls }}{{ .host }}{{ end }}{{ end }}"
        "{{ define \"outer\" }}{{ include \"host\" .v }}{{ .top.Values.port }}{{ end }}"
        "{{ define \"all\" }}{{ toYaml . }}{{ end }}"
        "{{ define \"tree\" }}{{ .name }}{{ include \"tree\" .next }}{{ end }}";
    static const struct {
        const char *text, *values, *whole;
    } rows[] = {
        {"{{ hasKey .Values.db \"password\" }}", "db.password", ""},
        {"{{ if not (empty .Values.db.password) }}{{ end }}", "db.password", ""},
        {"{{ gt (len .Values.repos) 0 }}", "repos.*", ""},
        {"{{ kindIs \"map\" .Values.db }}{{ kindIs \"string\" .Values.a }}", "db a", "a"},
        {"{{ dig \"db\" \"tls\" .Values.other .Values.AsMap }}", "db.tls other", "db.tls other"},
        {"{{ (.Values.db | default dict).tls }}", "db.tls", "db.tls"},
        {"{{ with .Values.db | default dict }}{{ if .on }}{{ end }}{{ end }}", "db db.on", ""},
        {"{{ eq (index (default dict .Values.db) \"mode\") \"a\" }}", "db.mode", "db.mode"},
        {"{{ (index .Values.db .Values.key).host }}", "key db.*.host", "key db.*.host"},
        {"{{ range $i, $t := .Values.all }}{{ $i }}{{ $t.a }}{{ end }}", "all.* all.*.a",
         "all.*.a"},
        {"{{ include \"host\" .Values.db }}", "db.tls db.host db", "db.host"},
        {"{{ .Values.db | include \"host\" }}", "db.tls db.host db", "db.host"},
        {"{{ template \"outer\" dict \"v\" .Values.db \"top\" $ }}", "db.tls db.host db port",
         "db.host port"},
        {"{{ include \"all\" (dict \"v\" .Values.db) }}", "db", "db"},
        {"{{ include \"unknown\" .Values.db }}", "db", "db"},
        {"{{ include \"tree\" .Values.t }}", "t.name t.next t", "t.name t.next"},
        {"{{ $x := .Values.a }}{{ if .Values.b }}{{ $x = .Values.c }}{{ end }}{{ $x.k }}",
         "a b c a.k c.k", "a.k c.k"},
        {"{{ $all := list .Values.db }}{{ (index $all 0).host }}", "db db.host", "db.host"},
        {"{{ (deepCopy $).Values.a }}", "a", "a"},
        {"{{ (first (list $)).Values.a }}", "a", "a"},
        {"{{ tpl \"{{ .Values.a }}\" . }}", "a", "a"},
    };
    struct library_file file = {STR("templates/_helpers.tpl")};
    assert_ok(template_parse(&file.tree, test_arena, &(struct text){.utf8 = str_of(helpers)}, false,
                             test_diags));
    const library files = {&file, 1};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct usage usage = usage_create(test_arena, &files);
        usage_add_text(&usage, str_of(rows[i].text));
        assert_str(str_join(test_arena, &usage.values.keys, " "), rows[i].values);
        assert_str(str_join(test_arena, &usage.whole.keys, " "), rows[i].whole);
    }
}

static void a_variable_that_feeds_itself_is_used_whole(void **state)
{
    (void)state;
    struct usage usage = usage_create(test_arena, NULL);
    usage_add_text(&usage, STR("{{ $x := .Values.a }}{{ $x = $x.b }}{{ $x = $x.c }}{{ $x.d }}"));
    bool is_whole = false;
    VEC_EACH (const struct str, path, &usage.whole.keys)
        is_whole |= value_path_holds(*path, STR("a.c.b.d"));
    assert_true(is_whole);
    assert_int_equal(usage.changed.keys.count, 0);
}

static void narrowing_leaves_no_unused_text(void **state)
{
    (void)state;
    struct usage usage = usage_create(test_arena, NULL);
    usage_add_text(&usage,
                   STR("{{ if and .Values.pw .Values.repos .Values.git .Values.no }}{{ end }}"
                       "{{ range .Values.tenants }}{{ .name }}{{ end }}"));
    json_t *values;
    assert_ok(
        values_parse(&values, test_arena,
                     STR("{pw: hunter2, repos: [hunter2], 'no': '', other: hunter2,\n"
                         " git: {url: hunter2, gone: null}, tenants: [{name: a, pw: hunter2}]}"),
                     "", test_diags));
#define REST                                                                                       \
    "\"no\": \"\", \"pw\": \"(not empty)\", \"repos\": \"(not empty)\", \"tenants\": [{\"name\": " \
    "\"a\""
    assert_str(values_text(test_arena, narrow_values(test_arena, values, &usage, MEMBERS_MARKED)),
               "{\"git\": {\"gone\": null, \"syncrulesNotEmpty\": true}, " REST "}]}");
    assert_str(values_text(test_arena, narrow_values(test_arena, values, &usage, MEMBERS_NAMED)),
               "{\"git\": {\"gone\": null, \"url\": \"(not empty)\"}, " REST
               ", \"pw\": \"(not empty)\"}]}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_use_is_followed_to_its_value),
        TEST(a_variable_that_feeds_itself_is_used_whole),
        TEST(narrowing_leaves_no_unused_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
