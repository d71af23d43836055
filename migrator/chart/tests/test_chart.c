/* Reading the chart file: its structure, its values, and what is refused without Helm. */
#include "base/buf.h"
#include "support/charts.h"

#define BLOCK CHART_HEAD SYNC_KEY "|\n"
#define VALUES \
    "t: true\nf: false\nns: team\nlist: [/p, /q]\nnone: []\nmaps: [{k: /m}]\nbig: 1000000\n"

static const struct {
    const char *name, *template, *entries;
} readable[] = {
    {"plain", BLOCK "    # heading\n    /a\n\n    /b \n", "9 sync /a\n11 sync /b\n"},
    {"namespace", BLOCK "    /a/{{ .Release.Namespace }}/{{$.Release.Namespace}}\n",
     "8 sync /a/cpaas-system/cpaas-system\n"},
    {"value", BLOCK "    /a/{{ .Values.ns }}/\n", "8 sync /a/team/ values\n"},
    {"if and else",
     BLOCK "    {{- if .Values.f }}\n    /a\n    {{- else }}\n    /b\n    {{- end }}\n    /c\n",
     "9 sync /a if f off\n11 sync /b if !f\n13 sync /c\n"},
    {"else if",
     BLOCK "{{- if not .Values.t }}\n    /a\n{{- else if (not .Values.f) }}\n    /b\n{{- else }}\n "
           "   /c\n{{- end }}\n",
     "9 sync /a if !t off\n11 sync /b if t,!f\n13 sync /c if t,f off\n"},
    {"a value by its index",
     BLOCK "{{- if index .Values \"t\" }}\n    /a/{{ index .Values \"ns\" }}\n{{- end }}\n"
           "{{- if index .Values \"cert-manager\" }}\n    /b\n{{- end }}\n",
     "9 sync /a/team if t values\n12 sync /b if cert-manager off\n"},
    {"missing is false", BLOCK "    {{ if (.Values.no).such }}\n    /a\n    {{ end }}\n",
     "9 sync /a if no.such off\n"},
    {"trimming to the right",
     BLOCK "    {{ if .Values.t -}}\n    /a\n    {{ end -}}\n    /b\n    /c\n",
     "9 sync /a if t uncuttable\n11 sync /b uncuttable\n12 sync /c\n"},
    {"inside a line",
     BLOCK "    /a/{{ if .Values.t }}x{{ else }}y{{ end }}/\n    {{ if .Values.f }}/b{{ end }}\n",
     "8 sync /a/x/ if t uncuttable\n8 sync /a/y/ if !t off uncuttable\n9 sync /b if f off "
     "uncuttable\n"},
    {"range",
     BLOCK "    {{- range .Values.list }}\n    {{ . }}/{{ $.Values.ns }}\n    {{- end }}\n    /z\n",
     "9 sync /p/team values\n9 sync /q/team values\n11 sync /z\n"},
    {"after a range", BLOCK "    {{ range .Values.list }}{{ . }}\n    {{ end }}/z\n",
     "8 sync /p values\n8 sync /q values\n9 sync /z values\n"},
    {"before an emptied block", BLOCK "    /a\n    {{- if .Values.t }}\n    {{- end }}\n",
     "8 sync /a\n"},
    {"range with a variable",
     BLOCK "    {{- range $m := .Values.maps }}\n    {{ $m.k }}{{ .k }}\n    {{- end }}\n",
     "9 sync /m/m values\n"},
    {"range over nothing",
     BLOCK "    /a\n{{- range .Values.none }}\n    {{ . }}\n{{- end }}\n{{- range .Values.no }}\n  "
           "  /b\n{{- end }}\n",
     "8 sync /a\n"},
    {"range with else",
     BLOCK "{{- range .Values.none }}\n    {{ . }}\n{{- else }}\n    /b\n{{- end }}\n",
     "11 sync /b values\n"},
    {"comments", BLOCK "    {{/* a\n }} b */}}\n    /a {{/* why */}}\n    {{- /* c */}}\n    /b\n",
     "10 sync /a\n12 sync /b\n"},
    {"whole data keys",
     CHART_HEAD "{{- if .Values.f }}\n" SYNC_KEY "|\n    /a\n{{- else }}\n" SYNC_KEY
                "/b\n{{- end }}\n" IGNORE_KEY "|\n    /c\n",
     "9 sync /a if f off\n11 sync /b if !f uncuttable\n14 ignore /c\n"},
    {"a block in each branch",
     CHART_HEAD "{{- if .Values.f }}\n" SYNC_KEY "|\n    /a\n{{- else }}\n" SYNC_KEY
                "|\n    /b\n{{- end }}\n",
     "9 sync /a if f off\n12 sync /b if !f\n"},
    {"branches in the order of the file",
     BLOCK "{{- if .Values.f }}\n    /a\n    /b\n{{- else }}\n    /c\n    /d\n{{- end }}\n",
     "9 sync /a if f off\n10 sync /b if f off\n12 sync /c if !f\n13 sync /d if !f\n"},
    {"around the file", "{{- if and .Values.t (not .Values.f) }}\n" BLOCK "    /a\n{{- end }}\n",
     "9 sync /a\n"},
    {"inside a YAML comment", BLOCK "    # {{ if .Values.f }}\n    /a\n    # {{ end }}\n",
     "9 sync /a if f off\n"},
    {"anything outside data",
     "{{- $x := \"}}\" }}{{ define \"l\" }}data: 1{{ end }}\napiVersion: v1\nkind: "
     "ConfigMap\nmetadata:\n  name: cm\n"
     "  namespace: {{ .Release.Namespace | quote }}\n  labels: {{- include \"l\" . | nindent 4 "
     "}}\n    name: x\n"
     "  {{- with .Values.notes }}\n  annotations:\n    {{- toYaml . | nindent 4 }}\n  {{- end "
     "}}\ndata:\n" SYNC_KEY "/a\n",
     "14 sync /a\n"},
    {"a check before the file",
     "{{- if not .Values.ns }}\n{{- fail \"no\" -}}\n{{- end -}}\n" BLOCK "    /a\n",
     "11 sync /a\n"},
    {"a marker joined to the first line", "---\n{{- /* c */ -}}\n" BLOCK "    /a\n",
     "10 sync /a\n"},
    {"and, or and not",
     BLOCK "{{- if and .Values.t (not (or .Values.f .Values.no)) }}\n    /a\n{{- else }}\n    "
           "/b\n{{- end }}\n"
           "{{- if or .Values.f .Values.t }}\n    /c\n{{- end }}\n",
     "9 sync /a if t,!f,!no\n11 sync /b if not (and .Values.t (not (or .Values.f .Values.no))) "
     "off\n"
     "14 sync /c if or .Values.f .Values.t\n"},
    {"with, and a variable",
     "{{- $v := .Values }}\n" BLOCK "{{- with $v.ns }}\n    /a/{{ . }}\n    /b\n{{- end }}\n",
     "10 sync /a/team if ns values\n11 sync /b if ns\n"},
    {"a value that its own condition rules out",
     BLOCK "{{- with .Values.f }}\n    /a/{{ . }}\n{{- end }}\n",
     "9 sync /a/false if f off values\n"},
    {"a data key that depends on a condition",
     BLOCK "    /a\n{{- if .Values.t }}\n" IGNORE_KEY
           "|\n{{- end }}\n    /b\n  sync-equal-file.txt: |\n"
           "{{- if .Values.f }}\n    /c\n{{- end }}\n",
     "8 sync /a\n12 ignore /b rendered\n"},
    {"a condition inside a folded value",
     CHART_HEAD SYNC_KEY ">\n    /a\n{{- if .Values.t }}\n    /b\n{{- end }}\n",
     "1 sync /a /b rendered\n"},
    {"two versions of the file",
     "{{ if .Values.f }}\n" BLOCK "    /a\n{{ else }}\n" BLOCK "    /b\n{{ end }}\n",
     "18 sync /b\n"},
    {"kind in a rule", BLOCK "    /a/{{ if .Values.f }}kind:{{ end }}\n",
     "8 sync /a/kind: if f off uncuttable\n8 sync /a/ if !f uncuttable\n"},
    {"a condition after data", BLOCK "    /a\n{{- if .Values.t }}\nimmutable: true\n{{- end }}\n",
     "8 sync /a\n"},
    {"a value that is missing while its line is off",
     BLOCK "{{- if .Values.no }}\n    /a/{{ .Values.no }}\n{{- end }}\n", ""},
    {"an action that may continue a plain value",
     CHART_HEAD SYNC_KEY "/a\n    {{ range .Values.none }}{{ . }}{{ end }}\n",
     "7 sync /a uncuttable\n"},
    {"an alias", CHART_HEAD SYNC_KEY "&x |\n    /a\n" IGNORE_KEY "*x\n",
     "8 sync /a uncuttable\n8 ignore /a uncuttable\n"},
};

static void reads_plain_templates(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(readable); i++) {
        struct chart chart;
        if (test_chart_read(&chart, str_of(readable[i].template), VALUES, NULL) < 0)
            test_fail("%s: %s", readable[i].name, test_diags_text().ptr);
        if (!str_is(test_chart_text(&chart), readable[i].entries))
            test_fail("%s gave:\n%s", readable[i].name, test_chart_text(&chart).ptr);
    }
}

static const struct {
    const char *template;
    unsigned line;
    const char *code;
} refused[] = {
    {BLOCK "    /a\n    {{ .Files.Get \"x\" }}\n", 9, "unsupported-template"},
    {BLOCK "    /a\n{{ toYaml .Values.more | indent 2 }}\n", 9, "unsupported-template"},
    {BLOCK "{{- if eq .Values.t .Values.f }}\n    /a\n{{- end }}\n", 8, "unsupported-template"},
    {BLOCK "{{- if .Values.no.such }}\n    /a\n{{- end }}\n", 8, "unsupported-template"},
    {"apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n  annotations:\n"
     "    {{- toYaml .Values.maps | nindent 4 }}\n",
     6, "unsupported-template"},
    {"{{ if .Values.f }}\n" BLOCK "    /a\n{{ end }}\n", 0, "baseline-not-shipped"},

    {BLOCK "    /a/{{ .Values.big }}\n", 8, "unsupported-template"},
    {BLOCK "    /a/{{ .Values.list }}\n", 8, "unsupported-template"},
    {"{{/* */}}" BLOCK "    /a\n\xE2\x80\xA8    /b\n", 0, "unsupported-template"},
    {"{{/* */}}" BLOCK "    /a/<no value>\n", 0, "unsupported-template"},
    {"{{ $_ := required \"set it\" .Values.set }}\n" BLOCK "    /a\n", 1, "unsupported-template"},
    {BLOCK "    /a/{{ $x }}\n", 8, "invalid-template"},
    {BLOCK "{{- if .Values.t }}\n    /a\n{{- end }}\n" SYNC_KEY "/b\n", 11, "duplicate-key"},
    {BLOCK "    /a/{{ .Values.no }}/\n", 8, "missing-value"},
    {BLOCK "    {{- if .Values.t }}\n    /a\n", 8, "invalid-template"},
    {BLOCK "    /a\n    {{- end }}\n", 9, "invalid-template"},
    {BLOCK "    /a/{{ .Values.ns }\n", 8, "invalid-template"},
    {"{{/* 1\n2 */ -}}\n" CHART_HEAD "  sync-prefix.txt: /a\n", 9, "unknown-data-key"},
    {CHART_HEAD "  sync-regexp-file.txt: |\n{{- if .Values.f }}\n    (\n{{- end }}\n", 9,
     "invalid-regexp"},
    {"{{/* 1\n2 */ -}}\n" BLOCK "    /a\n" SYNC_KEY "/b\n", 11, "duplicate-key"},
    {BLOCK "    /a\xd6\xd0\n", 8, "invalid-encoding"},
    {"apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a, namespace: b/c}\n", 1, "invalid-name"},
    {"", 0, "no-baseline"},
};

static void refuses_with_a_line_and_a_remedy(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        struct chart chart;
        if (test_chart_read(&chart, str_of(refused[i].template), VALUES, NULL) == 0)
            test_fail("row %zu was read as:\n%s", i, test_chart_text(&chart).ptr);
        const struct diag *diag = &test_diags->list.items[0];
        if (test_diags->list.count != 1 || diag->loc.line != refused[i].line ||
            strcmp(diag->code, refused[i].code) != 0 || !diag->fix.len)
            test_fail("row %zu: %s", i, test_diags_text().ptr);
    }
}

static bool is_switched_on(const char *values, const char *setting)
{
    struct chart chart;
    struct chart_options options = {0};
    VEC_PUSH(test_arena, &options.sets, str_of(setting));
    assert_ok(test_chart_read(&chart, STR(BLOCK "{{- if .Values.a.b }}\n    /a\n{{- end }}\n"),
                              values, &options));
    return chart.entries.items[0].active;
}

static void follows_helms_truth(void **state)
{
    (void)state;
    static const char *const truths[] = {"true",    "yes", "1",   "0.5",   "0x10",
                                         "'false'", "'0'", "[0]", "{x: 0}"};
    static const char *const falsehoods[] = {"false", "off", "0",  "0.0", "0o0",
                                             "''",    "~",   "[]", "{}"};
    for (size_t i = 0; i < COUNT_OF(truths); i++) {
        assert_true(is_switched_on(str_printf(test_arena, "a: {b: %s}", truths[i]).ptr, ""));
        assert_false(is_switched_on(str_printf(test_arena, "a: {b: %s}", falsehoods[i]).ptr, ""));
    }
    static const char *const on[] = {"a.b=TRUE", "a.b=no",   "a.b=00",
                                     "a.b={x}",  "a.b[1]=0", "c=1\\,2,a.b.c=0"};
    static const char *const off[] = {
        "a.b=False", "a.b=0", "a.b=", "a.b=null", "a.b=-0", "a.b=1,a.b=0"};
    for (size_t i = 0; i < COUNT_OF(on); i++) {
        assert_true(is_switched_on("a: {b: false}", on[i]));
        assert_false(is_switched_on("a: {b: true}", off[i]));
    }
}

static void layers_values_and_keeps_only_what_rules_show(void **state)
{
    (void)state;
    struct chart chart;
    struct chart_options options = {.release_ns = STR("dr")};
    VEC_PUSH(test_arena, &options.value_files,
             str_of(test_write("1.yaml", STR("a: {w: 1, z: 1, password: hunter2}"))));
    VEC_PUSH(test_arena, &options.value_files,
             str_of(test_write("2.yaml", STR("etcd-sync: {a: {z: 2}}"))));
    VEC_PUSH(test_arena, &options.sets, STR("token=hunter2,list={/s,/t\\,u}"));
    struct str template = STR(
        BLOCK "    /{{ .Release.Namespace }}/{{ .Values.a.x }}{{ .Values.a.w }}{{ .Values.a.z }}\n"
              "{{- range .Values.list }}\n    {{ . }}\n{{- end }}\n");
    const char *defaults = "a: {x: 0, w: 0, z: 0}\nlist: [/old]";
    const char *expected = "8 sync /dr/012 values\n10 sync /s values\n10 sync /t,u values\n";
    assert_ok(test_chart_read(&chart, template, defaults, &options));
    assert_str(test_chart_text(&chart), expected);

    options = chart_kept_options(test_arena, &chart);
    assert_int_equal(options.values.len, 0);
    assert_int_equal(options.value_files.count, 2);
    assert_lacks(str_join(test_arena, &options.sets, ","), "hunter2");
}

static void assuming_a_switch_frees_one_branch(void **state)
{
    (void)state;
    struct chart chart;
    struct chart_options options = {0};
    struct str template = STR(BLOCK "{{- if .Values.mesh }}\n    /a\n{{- if .Values.t }}\n    "
                                    "/b\n{{- end }}\n{{- else }}\n    /c\n{{- end }}\n");
    VEC_PUSH(test_arena, &options.assumptions, STR("mesh=true"));
    assert_ok(test_chart_read(&chart, template, VALUES, &options));
    assert_str(test_chart_text(&chart),
               "9 sync /a if mesh\n11 sync /b if mesh,t\n14 sync /c if !mesh off disabled\n");
    assert_int_equal(chart.entries.items[0].pin, PIN_NONE);
    assert_int_equal(chart.entries.items[1].pin, PIN_CONDITION);

    options.assumptions.items[0] = STR("mehs=true");
    assert_int_equal(test_chart_read(&chart, template, VALUES, &options), -1);
    assert_contains(test_diags_text(), "did you mean 'mesh'?");
    options.assumptions.items[0] = STR("mesh");
    assert_int_equal(test_chart_read(&chart, template, VALUES, &options), -1);
}

static void assuming_a_value_frees_the_lines_that_print_it(void **state)
{
    (void)state;
    struct chart chart;
    struct chart_options options = {0};
    VEC_PUSH(test_arena, &options.assumptions, STR("ns=shop,f=false"));
    assert_ok(test_chart_read(&chart, STR(BLOCK "    /a/{{ .Values.ns }}/\n"), VALUES, &options));
    assert_str(test_chart_text(&chart), "8 sync /a/shop/ if eq .Values.ns \"shop\"\n");
    assert_int_equal(chart.entries.items[0].pin, PIN_NONE);
    assert_int_equal(test_diags->list.count, 1);
    assert_contains(test_diags_text(), "--assume f=false frees no line [assume-frees-nothing]");
}

static void says_what_another_chart_could_print(void **state)
{
    (void)state;
    struct chart chart;
    struct str values;
    assert_ok(test_chart_read(
        &chart,
        STR(BLOCK
            "{{- with .Values.m }}\n    # team\n    /a/{{ .k }}/{{ $.Release.Namespace }}\n    /b\n"
            "{{- end }}\n{{- range .Values.none }}\n    /c/{{ . }}\n{{- end }}\n    /d\n"),
        "m: {k: x, password: hunter2}", NULL));
    const struct chart_entry *entries = chart.entries.items;
    assert_true(entries[0].portable);
    assert_str(entries[0].source, "/a/{{ .Values.m.k }}/cpaas-system");
    assert_str(chart.switches.items[0].test, ".Values.m");
    assert_int_equal(entries[1].comments.count, 0);
    assert_str(entries[1].heading.items[0], "# team");
    assert_int_equal(entries[2].heading.count, 0);

    assert_ok(chart_values_used(&values, test_arena, &chart, entries[0].source, false, test_diags));
    assert_str(values, "{\"m\": {\"k\": \"x\"}}");
}

/* "LINE KIND START" for each place where text is generated, or "doubt LINE". */
static struct str generated_text(const struct chart *chart)
{
    if (chart->doubt)
        return str_printf(test_arena, "doubt %u", chart->doubt->loc.line);
    struct buf text = {test_arena};
    VEC_EACH (const struct generated_text, generated, &chart->generated) {
        const struct rule *rule = &generated->line.rule;
        const char *key = kinds[rule->kind].data_key;
        buf_printf(&text, "%u %.*s '%.*s';", rule->loc.line, (int)strcspn(key, "-"), key,
                   STR_ARG(rule->key));
    }
    return buf_str(&text);
}

static void tells_generated_text_from_literal_lines(void **state)
{
    (void)state;
#define METADATA "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n"
#define DATA "data:\n" SYNC_KEY "|\n    /a\n"
    static const char *const rows[][2] = {
        {BLOCK "{{- if .Values.t }}\n    /a/{{ .Release.Namespace }}\n{{- end }}\n", ""},
        {METADATA "  labels:\n    chart: {{ .Chart.Name }}\n" DATA, ""},
        {BLOCK "    /b/{{ .Values.ns }}/c\n", "8 sync '/b/';"},
        {BLOCK "    /b/${NS}/c\n", "8 sync '/b/';"},
        {BLOCK "{{- if .Values.f }}\n    {{ .Values.ns }}\n{{- end }}\n", "9 sync '';"},
        {BLOCK "{{- range .Values.none }}\n    /literal\n{{- end }}\n", "9 sync '/literal';"},
        {BLOCK "    /a\n" IGNORE_KEY "|\n{{- range .Values.list }}\n    {{ . }}\n{{- end }}\n",
         "11 ignore '';"},
        {CHART_HEAD SYNC_KEY "/a/{{ .Values.ns }}\n", "7 sync '';"},
        {METADATA "{{- if .Values.t }}\n  namespace: b\n{{- end }}\n" DATA, "doubt 6"},
        {METADATA "{{- if .Values.f }}\n  namespace: b\n{{- end }}\n" DATA, "doubt 6"},
        {METADATA "  annotations:\n{{- if .Values.f }}\n    " ANNOTATION_WEIGHT
                  ": '5'\n{{- end }}\n" DATA,
         "doubt 7"},
        {"{{ if .Values.f }}\n" BLOCK "    /a\n{{ else }}\n" BLOCK "    /b\n{{ end }}\n",
         "doubt 13"},
        {BLOCK "    /a\n{{- range .Values.none }}\n  {{ . }}: /b\n{{- end }}\n", "doubt 10"},
        {BLOCK "    /a\n{{- if .Values.t }}\n" IGNORE_KEY "|\n{{- end }}\n    /b\n", "doubt 12"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct chart chart;
        assert_ok(test_chart_read(&chart, str_of(rows[i][0]), VALUES, NULL));
        if (!str_is(generated_text(&chart), rows[i][1]))
            test_fail("row %zu gave %s", i, generated_text(&chart).ptr);
    }
}

static void names_every_obstacle_in_one_run(void **state)
{
    (void)state;
    static const char *const obstacles[] = {"/values.yaml:0:0: error: this umbrella",
                                            "common/values.yaml",
                                            ".helmignore:2",
                                            "'set' may change",
                                            "'required' may fail",
                                            "values.schema.json",
                                            "sync-key-cm.yaml:8",
                                            "sync-key-cm.yaml:9"};
    struct chart chart;
    test_write("Chart.yaml", STR("name: top"));
    test_write("values.yaml", STR("sub: {a: /b}"));
    test_write(".helmignore", STR("*.md\nsync-*\n"));
    test_write("charts/sub/Chart.yaml", STR("name: sub"));
    test_write("charts/sub/values.schema.json", STR("{}"));
    test_write("charts/sub/charts/common/Chart.yaml", STR("name: common"));
    test_write("charts/sub/templates/a.yaml", STR("{{ $_ := set .Values \"a\" 1 }}"));
    test_write("charts/sub/templates/b.yaml", STR("{{ required \"b\" .Values.b }}"));
    test_write("charts/sub/templates/" CHART_FILE_NAME,
               STR(BLOCK "    {{ upper .Values.a }}\n    {{ lower .Values.common }}\n"));
    assert_int_equal(test_chart_open(&chart, test_path("charts/sub"), NULL), -1);
    for (size_t i = 0; i < COUNT_OF(obstacles); i++)
        assert_contains(test_diags_text(), obstacles[i]);
}

static void picks_the_baseline_from_a_dump(void **state)
{
    (void)state;
    struct chart chart;
    const char *dump = test_write(
        "dump.yaml", STR("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: alerts}\n"
                         "data: {a: '{{ .Labels.x }}'}\n---\n" BLOCK "    /a\n---\n"
                         "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: old, namespace: ns}\n"
                         "data: {sync-prefix-file.txt: /b}\n"));
    struct chart_options options = {0};
    assert_ok(chart_read_file(&chart, test_arena, dump, &options, test_diags));
    assert_str(test_chart_text(&chart), "13 sync /a\n");
    options.baseline_id = STR("ns/old");
    assert_ok(chart_read_file(&chart, test_arena, dump, &options, test_diags));
    assert_str(test_chart_text(&chart), "18 sync /b\n");
}

static void moves_only_plain_lines_of_a_rendering(void **state)
{
    (void)state;
    struct str template = STR(
        BLOCK "    # one\n    /a\n    # two\n    /b/{{ .Release.Namespace }}\n    /twice\n"
              "    {{- include \"more\" . | nindent 4 }}\n{{- if eq 1 1 }}\n    /c\n{{- end }}\n");
    struct chart_options options = {
        .rendering_file = test_write(
            "out.yaml",
            STR(BLOCK "    /a\n    /b/cpaas-system\n    /twice\n    /twice\n    /more\n    /c\n"))};
    struct chart chart, again;
    assert_ok(test_chart_read(&chart, template, "", &options));
    assert_true(chart.has_one_rendering);
    assert_str(test_chart_text(&chart),
               "9 sync /a\n11 sync /b/cpaas-system\n12 sync /twice rendered\n"
               "13 sync /twice rendered\n13 sync /more rendered\n15 sync /c rendered\n");

    struct str bytes;
    assert_ok(chart_cut(&bytes, test_arena, &chart, (bool[6]){true, true}, test_diags));
    assert_ok(chart_reread(&again, test_arena, &chart, bytes, test_diags));
    assert_str(test_chart_text(&again), "9 sync /twice rendered\n10 sync /twice rendered\n10 sync "
                                        "/more rendered\n12 sync /c rendered\n");

    options.release_ns = STR("elsewhere");
    assert_int_equal(test_chart_read(&chart, template, "", &options), -1);
    assert_contains(test_diags_text(), "stale-rendering");
}

static void refuses_a_nul_before_an_action(void **state)
{
    (void)state;
    struct chart chart;
    struct buf template = {test_arena};
    buf_puts(&template, "a");
    memset(buf_extend(&template, 200), 0, 200);
    buf_puts(&template, "{{ lower .Values.ns }}\n" BLOCK "    /a\n");
    assert_int_equal(test_chart_read(&chart, buf_str(&template), VALUES, NULL), -1);
}

static void bounds_nested_ranges(void **state)
{
    (void)state;
    enum { DEPTH = 8 };
    struct buf template = {test_arena};
    buf_puts(&template, BLOCK);
    for (int i = 0; i < 2 * DEPTH; i++)
        buf_puts(&template, i < DEPTH    ? "{{ range $.Values.list }}"
                            : i == DEPTH ? "{{ $.Values.long }}{{ end }}"
                                         : "{{ end }}");
    struct chart chart;
    const char *values = str_printf(test_arena, "list: [1, 2, 3]\nlong: '%60000s'", "").ptr;
    assert_int_equal(test_chart_read(&chart, buf_str(&template), values, NULL), -1);
    assert_contains(test_diags_text(), "too-large");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(reads_plain_templates),
        TEST(refuses_with_a_line_and_a_remedy),
        TEST(follows_helms_truth),
        TEST(layers_values_and_keeps_only_what_rules_show),
        TEST(assuming_a_switch_frees_one_branch),
        TEST(assuming_a_value_frees_the_lines_that_print_it),
        TEST(says_what_another_chart_could_print),
        TEST(tells_generated_text_from_literal_lines),
        TEST(names_every_obstacle_in_one_run),
        TEST(picks_the_baseline_from_a_dump),
        TEST(moves_only_plain_lines_of_a_rendering),
        TEST(refuses_a_nul_before_an_action),
        TEST(bounds_nested_ranges),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
