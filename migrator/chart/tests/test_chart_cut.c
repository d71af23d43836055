/* Cutting entries out of the chart file, by example and on random templates. */
#include "input/manifest.h"
#include "input/text.h"
#include "support/charts.h"

#define BLOCK CHART_HEAD SYNC_KEY "|\n"

/* Rules that start with /go are removed. */
static const struct {
    const char *name, *before, *after;
} cuts[] = {
    {"a line", BLOCK "    # 证书\n    /a\n    /go\n", BLOCK "    # 证书\n    /a\n"},
    {"an emptied heading", BLOCK "    # --\n    # one\n    /go\n    /go2\n\n    # two\n    /a\n",
     BLOCK "\n    # two\n    /a\n"},
    {"a remark on nothing", BLOCK "    # keep sorted\n\n    # one\n    /go\n",
     BLOCK "    # keep sorted\n\n"},
    {"a rule that is commented out", BLOCK "    # one\n    # /old\n    /go\n",
     BLOCK "    # one\n    # /old\n"},
    {"a heading over a condition",
     BLOCK "    # one\n    /go\n{{- if .Values.a }}\n    /a\n{{- end }}\n",
     BLOCK "    # one\n{{- if .Values.a }}\n    /a\n{{- end }}\n"},
    {"a heading over an empty range",
     BLOCK "    # one\n    /go\n{{- range .Values.a }}\n    {{ . }}\n{{- end }}\n",
     BLOCK "    # one\n{{- range .Values.a }}\n    {{ . }}\n{{- end }}\n"},
    {"a line with actions", BLOCK "    /go/{{ .Release.Namespace }} {{/* why */}}\n    /a\n",
     BLOCK "    /a\n"},
    {"a whole block", BLOCK "    /go\n  # next\n" IGNORE_KEY "|-\n    /go",
     BLOCK "  # next\n" IGNORE_KEY "|-\n"},
    {"the line that set the indentation", BLOCK "    /go\n      /a\n    /b\n",
     CHART_HEAD SYNC_KEY "|2\n      /a\n    /b\n"},
    {"the line before a wide blank", BLOCK "    /go\n       \n    /a\n",
     CHART_HEAD SYNC_KEY "|2\n       \n    /a\n"},
    {"the line before an empty range of keys",
     BLOCK "    /go\n{{- range .Values.a }}\n  {{ . }}: x\n{{- end }}\n      /a\n    /b\n",
     CHART_HEAD SYNC_KEY
     "|2\n{{- range .Values.a }}\n  {{ . }}: x\n{{- end }}\n      /a\n    /b\n"},
    {"the line before a tab", BLOCK "    /go\n    \t/a\n", CHART_HEAD SYNC_KEY "|2\n    \t/a\n"},
    {"kubectl's quoting",
     CHART_HEAD SYNC_KEY "\"/a \\n/go\\n#\n    \\ 中\\n/b\\n\"\n" IGNORE_KEY "/c\n",
     CHART_HEAD SYNC_KEY "|\n    /a \n    #  中\n    /b\n" IGNORE_KEY "/c\n"},
    {"quotes before a comment", CHART_HEAD SYNC_KEY "'/it''s\n\n    /go' # why\n",
     CHART_HEAD SYNC_KEY "\"/it's\\n\" # why\n"},
    {"a plain value", CHART_HEAD SYNC_KEY "/go\n    on\n" IGNORE_KEY "/c\n",
     CHART_HEAD SYNC_KEY "\"\"\n" IGNORE_KEY "/c\n"},
    {"a folded value", CHART_HEAD SYNC_KEY ">-\n    /go\n\n    /a\n    b\n",
     CHART_HEAD SYNC_KEY "|-\n    /a b\n"},
    {"a flow mapping", CHART_HEAD "  {\n" SYNC_KEY "\"/go\\n/a\"\n  }\n",
     CHART_HEAD "  {\n" SYNC_KEY "\"/a\"\n  }\n"},
    {"JSON",
     "{\"x\":\"中\"}\n{\"apiVersion\":\"v1\",\"kind\":\"ConfigMap\",\"metadata\":{\"name\":\"n\","
     "\"annotations\":{\"a\":\"中\"}},\"data\":{\"ignore-equal.txt\":\"/a\\\"\\n/go\\n\"}}",
     "{\"x\":\"中\"}\n{\"apiVersion\":\"v1\",\"kind\":\"ConfigMap\",\"metadata\":{\"name\":\"n\","
     "\"annotations\":{\"a\":\"中\"}},\"data\":{\"ignore-equal.txt\":\"/a\\\"\\n\"}}"},
};

static struct str saved_as(const char *text, const char *line_end, enum text_encoding encoding)
{
    struct buf out = {test_arena};
    for (; *text; text++)
        buf_add(&out, *text == '\n' ? str_of(line_end) : (struct str){text, 1});
    return text_encode(test_arena, buf_str(&out), encoding);
}

static void check_cut(const char *name, struct str before, struct str after)
{
    struct chart chart, again;
    struct str bytes;
    if (test_chart_read(&chart, before, "", NULL) < 0)
        test_fail("%s: %s", name, test_diags_text().ptr);
    bool *remove = ARENA_ARRAY(test_arena, bool, chart.entries.count);
    size_t kept_count = 0;
    for (size_t i = 0; i < chart.entries.count; i++) {
        remove[i] = str_starts(chart.entries.items[i].rule.text, STR("/go"));
        kept_count += !remove[i];
    }
    if (chart_cut(&bytes, test_arena, &chart, remove, test_diags) < 0)
        test_fail("%s: %s", name, test_diags_text().ptr);
    if (!str_eq(bytes, after))
        test_fail("%s gave:\n%.*s", name, STR_ARG(bytes));
    assert_ok(chart_reread(&again, test_arena, &chart, bytes, test_diags));
    assert_int_equal(again.entries.count, kept_count);
}

static void keeps_every_other_byte(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(cuts); i++)
        for (enum text_encoding encoding = TEXT_UTF8; encoding <= TEXT_UTF16BE; encoding++)
            for (const char *line_end = "\r\n"; *line_end; line_end++)
                check_cut(cuts[i].name, saved_as(cuts[i].before, line_end, encoding),
                          saved_as(cuts[i].after, line_end, encoding));
}

static void refuses_to_cut_a_pinned_entry(void **state)
{
    (void)state;
    struct chart chart;
    struct str bytes;
    assert_ok(test_chart_read(&chart, STR(BLOCK "    {{ if .Values.a }}/a{{ end }}\n"), "", NULL));
    assert_int_equal(chart_cut(&bytes, test_arena, &chart, (bool[]){true}, test_diags), -1);
    assert_contains(test_diags_text(), "pinned-entry");
}

/* Random templates test the switches a, b and c: bits 0 to 2 of a setting. */
enum { SWITCH_COUNT = 3, MAX_DEPTH = 3 };

static bool is_on(unsigned setting, char name)
{
    return name >= 'a' && name < 'a' + SWITCH_COUNT && (setting >> (name - 'a') & 1);
}

struct generator {
    struct rng rng;
    struct buf text;
    size_t key_count, rule_count;
};

static void add_action(struct generator *generator, const char *words)
{
    static const char *const indents[] = {"", "  ", "    ", "    ", "    ", "      "};
    struct rng *rng = &generator->rng;
    const char *indent = RNG_PICK(rng, indents), *left = rng_below(rng, 4) ? "-" : "";
    buf_printf(&generator->text, "%s{{%s %s %s}}\n", indent, left, words,
               rng_below(rng, 12) ? "" : "-");
}

static const char *random_test(struct generator *generator, const char *keyword)
{
    const char *negation = rng_below(&generator->rng, 3) ? "" : "not ";
    return str_printf(test_arena, "%s %s.Values.%c", keyword, negation,
                      (char)('a' + rng_below(&generator->rng, SWITCH_COUNT)))
        .ptr;
}

static void add_lines(struct generator *generator, int depth);

static void add_condition(struct generator *generator, int depth)
{
    add_action(generator, random_test(generator, "if"));
    add_lines(generator, depth + 1);
    if (rng_below(&generator->rng, 3) == 0) {
        add_action(generator,
                   rng_below(&generator->rng, 2) ? "else" : random_test(generator, "else if"));
        add_lines(generator, depth + 1);
    }
    add_action(generator, "end");
}

static void add_lines(struct generator *generator, int depth)
{
    static const char *const indents[] = {"    ", "    ", "    ",  "    ",
                                          "    ", "    ", "     ", "    \t"};
    static const char *const fillers[] = {"", "", "      ", "    # heading", "    # 标题"};
    static const char *const headers[] = {"|", "|", "|", "|-", "|+", "|2", "| # why", ">"};
    struct rng *rng = &generator->rng;
    for (size_t count = 1 + rng_below(rng, depth ? 3 : 9); count > 0; count--) {
        size_t choice = rng_below(rng, 20);
        if (choice < 4 && depth < MAX_DEPTH)
            add_condition(generator, depth);
        else if (choice == 4 && generator->key_count < KIND_SYNC_KVS)
            buf_printf(&generator->text, "  %s: %s\n", kinds[generator->key_count++].data_key,
                       RNG_PICK(rng, headers));
        else if (choice == 5)
            buf_printf(&generator->text, "    /x{{ %s }}/y{{ end }}\n",
                       random_test(generator, "if"));
        else if (choice < 10)
            buf_printf(&generator->text, "%s\n", RNG_PICK(rng, fillers));
        else
            buf_printf(&generator->text, "%s/r%zu\n", RNG_PICK(rng, indents),
                       generator->rule_count++ % 7);
    }
}

/* A second opinion: Go's rules for the actions above, run on one setting. */
static struct str render(struct str rest, unsigned setting)
{
    struct buf out = {test_arena};
    struct {
        bool prints, is_settled;
    } stack[MAX_DEPTH + 2] = {{true}}, *top = stack;
    for (size_t open; (open = str_find(rest, STR("{{"))) != STR_NOT_FOUND;) {
        struct str text = str_slice(rest, 0, open);
        struct str action = str_slice(rest, open, str_find(rest, STR("}}")));
        while (action.ptr[2] == '-' && text.len && strchr(" \t\n", text.ptr[text.len - 1]))
            text.len--;
        buf_add(&out, top->prints ? text : STR(""));
        rest = str_from(rest, open + action.len + 2);
        while (str_ends(action, STR("-")) && rest.len && strchr(" \t\n", rest.ptr[0]))
            rest = str_from(rest, 1);

        if (str_contains(action, STR("end"))) {
            top--;
            continue;
        }
        if (!str_contains(action, STR("else")))
            (++top)->is_settled = false;
        size_t name = str_find(action, STR("s."));
        bool holds = name == STR_NOT_FOUND ||
                     is_on(setting, action.ptr[name + 2]) != str_contains(action, STR("not"));
        top->prints = top[-1].prints && !top->is_settled && holds;
        top->is_settled |= holds;
    }
    buf_add(&out, rest);
    return buf_str(&out);
}

static struct str rendered_rules(struct str template, unsigned setting)
{
    configmap_vec configmaps = {0};
    struct buf rules = {test_arena};
    if (manifest_parse(&configmaps, test_arena, render(template, setting), "rendered", test_diags) <
        0)
        test_fail("setting %u of:\n%s\n%s", setting, template.ptr, test_diags_text().ptr);
    VEC_EACH (const struct member, member, &configmaps.items[0].data)
        for (struct str rest = member->value, line; str_next(&line, &rest, '\n');)
            if (rule_line_trim(&line))
                buf_printf(&rules, "%.*s %.*s\n", STR_ARG(member->key), STR_ARG(line));
    return buf_str(&rules);
}

static struct str predicted_rules(const struct chart *chart, unsigned setting, const bool *removed)
{
    struct buf rules = {test_arena};
    for (size_t i = 0; i < chart->entries.count; i++) {
        const struct chart_entry *entry = &chart->entries.items[i];
        bool holds = !removed || !removed[i];
        VEC_EACH (const struct switch_test, test, &entry->tests)
            holds &= is_on(setting, chart->switches.items[test->switch_index].name.ptr[0]) ==
                     test->wanted;
        if (holds)
            buf_printf(&rules, "%s %.*s\n", kinds[entry->rule.kind].data_key,
                       STR_ARG(entry->rule.text));
    }
    return buf_str(&rules);
}

static void check_every_setting(struct str template, const struct chart *chart, const bool *removed)
{
    for (unsigned setting = 0; setting < 1U << SWITCH_COUNT; setting++) {
        struct str expected = rendered_rules(template, setting),
                   actual = predicted_rules(chart, setting, removed);
        if (!str_eq(expected, actual))
            test_fail("setting %u of:\n%s\nread from:\n%s\ngives:\n%snot:\n%s", setting,
                      template.ptr, chart->bytes.ptr, expected.ptr, actual.ptr);
    }
}

/* Gives the number of entries that were cut, or -1 if the template was refused. */
static int try_seed(uint64_t seed)
{
    struct generator generator = {{seed}, {test_arena}, .key_count = 1};
    buf_printf(&generator.text, CHART_HEAD "  %s: |\n", kinds[0].data_key);
    add_lines(&generator, 0);
    struct chart chart, again;
    struct chart_options options = {0};
    VEC_PUSH(test_arena, &options.assumptions, STR("a=true"));
    if (test_chart_read(&chart, buf_str(&generator.text), "a: true", &options) < 0)
        return -1;
    if (chart.has_one_rendering) /* it claims nothing of other settings */
        return -1;
    check_every_setting(chart.bytes, &chart, NULL);

    int cut_count = 0;
    bool *remove = ARENA_ARRAY(test_arena, bool, chart.entries.count);
    for (size_t i = 0; i < chart.entries.count; i++) {
        remove[i] = chart.entries.items[i].portable && rng_below(&generator.rng, 3);
        cut_count += remove[i];
    }
    struct str bytes;
    assert_ok(chart_cut(&bytes, test_arena, &chart, remove, test_diags));
    check_every_setting(bytes, &chart, remove);
    if (chart_reread(&again, test_arena, &chart, bytes, test_diags) < 0)
        test_fail("%s\ncut from:\n%s\n%s", bytes.ptr, chart.bytes.ptr, test_diags_text().ptr);
    check_every_setting(bytes, &again, NULL);
    return cut_count;
}

static void random_templates_are_read_rightly_or_refused(void **state)
{
    enum { SEED_COUNT = 600 };
    int read_count = 0, cut_count = 0;
    for (uint64_t seed = 1; seed <= SEED_COUNT; seed++) {
        int count = try_seed(seed);
        read_count += count >= 0;
        cut_count += count > 0 ? count : 0;
        test_teardown(state);
    }
    assert_true(read_count > SEED_COUNT / 3);
    assert_true(cut_count > SEED_COUNT / 3);
}

/* Replaces a few bytes, somewhere, with something that means much to YAML or to Go. */
static struct str mutate(struct rng *rng, struct str text)
{
    static const char *const words[] = {"",          "",
                                        "\n",        " ",
                                        "\t",        "-",
                                        "#",         "\"",
                                        "'",         "\\",
                                        ": ",        "|",
                                        ">",         "&x ",
                                        "*x",        "\r",
                                        "\xc2\x85",  "\xe2\x80\xa8",
                                        "{{ end }}", "{{- else -}}",
                                        "{{/* */}}", "{{ . }}"};
    size_t start = rng_below(rng, text.len), end = start + rng_below(rng, 2) * rng_below(rng, 6);
    return str_printf(test_arena, "%.*s%s%.*s", (int)start, text.ptr, RNG_PICK(rng, words),
                      STR_ARG(str_from(text, end < text.len ? end : text.len)));
}

static void check_any_cut(struct rng *rng, const struct chart *chart)
{
    struct chart again;
    struct str bytes;
    bool *remove = ARENA_ARRAY(test_arena, bool, chart->entries.count);
    for (size_t i = 0; i < chart->entries.count; i++)
        remove[i] = chart->entries.items[i].portable && rng_below(rng, 3);
    assert_ok(chart_cut(&bytes, test_arena, chart, remove, test_diags));
    if (chart_reread(&again, test_arena, chart, bytes, test_diags) < 0 ||
        !str_eq(predicted_rules(chart, 0, remove), predicted_rules(&again, 0, NULL)))
        test_fail("%s\ncut from:\n%s\n%s", bytes.ptr, chart->bytes.ptr, test_diags_text().ptr);
}

static void damaged_templates_are_cut_rightly_or_refused(void **state)
{
    enum { SEED_COUNT = 600 };
    static const char *const files[] = {
        "charts/awkward/templates/keys.yaml", "charts/awkward/templates/trimming.yaml",
        "charts/awkward/templates/values.yaml", "cases/tool-output/cm-trailing-space.yaml"};
    int read_count = 0;
    for (uint64_t seed = 1; seed <= SEED_COUNT; seed++) {
        struct rng rng = {seed};
        struct chart chart;
        struct str text =
            test_read(str_printf(test_arena, TESTDATA "/%s", RNG_PICK(&rng, files)).ptr);
        for (size_t count = 1 + rng_below(&rng, 3); count > 0; count--)
            text = mutate(&rng, text);
        if (test_chart_read(&chart, text, test_read(TESTDATA "/charts/awkward/values.yaml").ptr,
                            NULL) >= 0) {
            check_any_cut(&rng, &chart);
            read_count++;
        }
        test_teardown(state);
    }
    assert_true(read_count > SEED_COUNT / 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(keeps_every_other_byte),
        TEST(refuses_to_cut_a_pinned_entry),
        TEST(random_templates_are_read_rightly_or_refused),
        TEST(damaged_templates_are_cut_rightly_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
