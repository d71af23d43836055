#include "chart/read/generated.h"

#include "chart/read/data.h"
#include "chart/read/entries.h"
#include "input/unrendered.h"
#include "render/other_sources.h"

#define WRITE_IN_BLOCK \
    "print it on lines of its own in a literal data key's '|' block, as with '| nindent 4'"

struct finder {
    struct chart *chart;
    struct reader *reader; /* whose outline has the real switches */
    struct outline skeleton;
    const struct branch_path *wrapping;
    str_vec key_words;
};

/* The lines of one YAML document, or of a part of it. */
struct span {
    const struct outline_line *first, *end;
};

static void doubt(const struct finder *finder, struct location loc, const char *what,
                  const char *fix)
{
    struct diag found = {
        .loc = loc, .code = "chart-in-doubt", .message = str_of(what), .fix = str_of(fix)};
    if (!finder->chart->doubt)
        finder->chart->doubt = arena_copy(finder->reader->arena, &found, 1, sizeof found);
}

static struct location location_of(const struct finder *finder, const struct outline_line *line)
{
    return (struct location){finder->reader->text.file, line->source_line};
}

static struct str head_of(const struct outline_line *line)
{
    return str_slice(line->text, 0, line->head_len);
}

/* Is it blank, or a comment, whatever is printed? */
static bool is_idle(const struct outline_line *line)
{
    return !(line->traits & GLUED) &&
           (!str_trim(line->text).len || str_starts(str_trim(head_of(line)), STR("#")));
}

/* NULL where only one rendering is known, and so no switch. */
static const struct found_switch *real_switch(const struct finder *finder, struct switch_test test)
{
    const struct switch_table *real = &finder->reader->outline.switches;
    size_t index =
        intern_find(&real->names, finder->skeleton.switches.names.keys.items[test.switch_index]);
    return finder->chart->has_one_rendering || index == INTERN_ABSENT ? NULL
                                                                      : &real->list.items[index];
}

static bool is_conditional(const struct finder *finder, const struct outline_line *line)
{
    for (const struct branch_path *path = line->path; path; path = path->outer)
        VEC_EACH (const struct switch_test, test, &path->tests) {
            const struct found_switch *real = real_switch(finder, *test);
            if (!path_has_test(finder->wrapping, *test) && !(real && real->of_chart.assumed))
                return true;
        }
    return path_beyond(finder->wrapping, line->path) != NULL;
}

static void add_text(const struct finder *finder, struct chart_entry line, enum rule_kind kind,
                     struct str head, struct location loc)
{
    struct arena *arena = finder->reader->arena;
    struct chart *chart = finder->chart;
    head.len = (size_t)(variable_in(head, kind).ptr - head.ptr);
    line.rule = rule_stand_in(kind, head, finder->reader->context->options.kvs_separator);
    line.rule.loc = loc;
    /* No two may be alike, or they would be one item of the pre-sync list. */
    line.rule.text =
        str_printf(arena, "%.*s\n%zu", STR_ARG(line.source), chart->generated.count + 1);
    size_t before = 0;
    while (before < chart->entries.count && chart->entries.items[before].rule.loc.line <= loc.line)
        before++;
    VEC_PUSH(
        arena, &chart->generated,
        (struct generated_text){.line = line, .entries_before = before, .origin = line.source});
}

static void add_line(const struct finder *finder, const struct outline_line *line,
                     enum rule_kind kind, struct str head)
{
    struct chart_entry text = {.source = str_trim(line->source)};
    struct str range = {0};
    for (const struct branch_path *path = line->path; path; path = path->outer) {
        if (path->block->type != PIECE_RANGE)
            continue;
        range = path->block->whole;
        text.source = str_printf(finder->reader->arena, "{{ range %s }}%.*s{{ end }}",
                                 expr_text(finder->reader->arena, path->block->expr, "").ptr,
                                 STR_ARG(text.source));
    }
    for (const struct branch_path *path = line->path; path; path = path->outer)
        VEC_EACH (const struct switch_test, test, &path->tests) {
            const struct found_switch *real = real_switch(finder, *test);
            if (!real || real->of_chart.wraps)
                continue;
            finder->reader->freeing |= real->assumed_by;
            VEC_PUSH(finder->reader->arena, &text.tests,
                     (struct switch_test){
                         entries_add_switch(finder->chart, finder->reader, real->of_chart),
                         test->wanted});
        }
    add_text(finder, text, kind, head, location_of(finder, line));
    /* Where its conditions or its neighbours are not known, any of the file may be theirs. */
    struct str around = finder->chart->has_one_rendering || kind == data_kind_of_line(line->text)
                            ? finder->reader->text.utf8
                            : range;
    VEC_LAST(&finder->chart->generated)->origin =
        str_printf(finder->reader->arena, "%.*s%.*s", STR_ARG(text.source), STR_ARG(around));
}

static bool is_known(const struct finder *finder, const struct outline_line *line)
{
    if (intern_find(&finder->reader->fixed_lines, INTERN_KEY(&line->source_line, 1)) !=
        INTERN_ABSENT)
        return true;
    return !line_is_generated(line) &&
           !(finder->chart->has_one_rendering && is_conditional(finder, line));
}

/* One data key, and its value. Outside a '|' block, each line has a say in its neighbours. */
static void scan_member(const struct finder *finder, struct span member)
{
    const struct outline_line *key = member.first;
    enum rule_kind kind = data_kind_of_line(head_of(key));
    bool is_literal =
        !key->traits &&
        str_starts(str_trim(str_from(key->text, str_find_byte(key->text, ':') + 1)), STR("|"));
    for (const struct outline_line *line = key; line < member.end; line++) {
        if (line > key && (is_literal ? is_idle(line) : !line->text.len))
            continue;
        if (line->traits & GLUED || key->is_in_range || path_beyond(key->path, line->path) ||
            (kind == KIND_COUNT && line_is_generated(line))) {
            doubt(finder, location_of(finder, line),
                  "it cannot be told which data key this text belongs to", WRITE_IN_BLOCK);
        } else if (kind != KIND_COUNT && !is_known(finder, line) && !(is_literal && line == key)) {
            add_line(finder, is_literal ? line : key, kind, is_literal ? head_of(line) : STR(""));
            if (!is_literal)
                return;
        }
    }
}

static void scan_data(const struct finder *finder, struct span data)
{
    VEC(const struct outline_line *) keys = {0};
    for (const struct outline_line *line = data.first; line < data.end; line++)
        if (!is_idle(line) && (!keys.count || line->indent <= keys.items[0]->indent))
            VEC_PUSH(finder->reader->arena, &keys, line);
    for (size_t i = 0; i < keys.count; i++) {
        const struct outline_line *key = keys.items[i];
        for (size_t earlier = 0; earlier < i; earlier++)
            if (data_kind_of_line(key->text) == data_kind_of_line(keys.items[earlier]->text) &&
                !paths_exclude(key->path, keys.items[earlier]->path))
                doubt(finder, location_of(finder, key),
                      "under some setting this data key is there twice", "write it once");
        scan_member(finder, (struct span){key, i + 1 < keys.count ? keys.items[i + 1] : data.end});
    }
}

static void scan_metadata(const struct finder *finder, struct span part)
{
    uint32_t labels_indent = UINT32_MAX; /* while we are among the labels */
    for (const struct outline_line *line = part.first; line < part.end; line++) {
        if (is_idle(line) || line->indent > labels_indent)
            continue;
        labels_indent = str_starts(line->text, STR("labels:")) ? line->indent : UINT32_MAX;
        if ((str_starts(line->text, STR("name:")) || str_starts(line->text, STR("namespace:")) ||
             str_starts(line->text, STR("metadata:")) ||
             str_contains(line->text, STR(ANNOTATION_WEIGHT))) &&
            is_conditional(finder, line))
            doubt(finder, location_of(finder, line),
                  "the baseline's name, namespace or weight is under a condition",
                  "fix its switch with --assume, or take the condition away");
    }
}

/* Where the data is no block mapping, or another ConfigMap's, nothing may vary. */
static void require_fixed(const struct finder *finder, struct span document, const char *what,
                          const char *fix)
{
    const struct outline_line *data = document.first;
    while (data < document.end && !str_starts(data->text, STR("data:")))
        data++;
    for (const struct outline_line *line = document.first; line < document.end; line++)
        if (!is_idle(line) && (is_conditional(finder, line) ||
                               (line_is_generated(line) && (line >= data || data == document.end ||
                                                            places_layer(line->text)))))
            doubt(finder, location_of(finder, line), what, fix);
}

static void scan_baseline(struct finder *finder, struct span document)
{
    const struct outline_line *opener = document.first;
    while (opener < document.end && (line_is_generated(opener) || !data_opens(opener->text)))
        opener++;
    if (opener == document.end) {
        require_fixed(finder, document, "the baseline's data varies, and is no block of data keys",
                      WRITE_IN_BLOCK);
        return;
    }
    struct span data = {opener + 1, opener + 1};
    while (data.end < document.end && (is_idle(data.end) || data.end->indent > opener->indent))
        data.end++;
    scan_metadata(finder, (struct span){document.first, opener});
    scan_data(finder, data);
    scan_metadata(finder, (struct span){data.end, document.end});

    /* The data must end where it seems to, under every setting, and be the only data. */
    if (is_conditional(finder, opener))
        doubt(finder, location_of(finder, opener),
              "the baseline's data is under a condition of its own",
              "put the condition around its lines");
    for (const struct outline_line *line = data.end; line < document.end; line++)
        if (!is_idle(line) &&
            ((line->indent <= opener->indent && !line->head_len) || data_opens(line->text) ||
             data_kind_of_line(line->text) != KIND_COUNT))
            doubt(finder, location_of(finder, line), "it cannot be told whether this text is data",
                  WRITE_IN_BLOCK);
}

static bool may_hold_rules(const struct finder *finder, struct span document)
{
    for (const struct outline_line *line = document.first; line < document.end; line++)
        if (mentions_any(line->text, &finder->key_words) ||
            str_contains(line->text, STR(LABEL_ENABLED)))
            return true;
    return false;
}

static bool has_line_break(const piece_vec *pieces)
{
    VEC_EACH (const struct piece, piece, pieces)
        if ((piece->type == PIECE_TEXT && str_contains(piece->source, STR("\n"))) ||
            has_line_break(&piece->body) || has_line_break(&piece->otherwise))
            return true;
    return false;
}

/* What follows a line break in an action's text does not start as its line does. */
static void drop_heads_of_several_lines(struct finder *finder)
{
    static const char *const breakers[] = {"\\n",  "toYaml", "toPrettyJson",
                                           "tpl ", ".Files", "nindent"};
    const struct chart_context *context = finder->reader->context;
    struct arena *arena = finder->reader->arena;
    str_vec words = {0};
    for (size_t i = 0; i < COUNT_OF(breakers); i++)
        VEC_PUSH(arena, &words, str_of(breakers[i]));
    VEC_EACH (const struct library_file, file, &context->files)
        VEC_EACH (const struct named_template, definition, &file->tree.definitions)
            if (has_line_break(&definition->body))
                VEC_PUSH(arena, &words, str_printf(arena, "\"%.*s\"", STR_ARG(definition->name)));
    words = words_leading_to(context, &words);
    VEC_EACH (struct outline_line, line, &finder->skeleton.lines) {
        struct str printed = str_from(line->text, line->head_len);
        if (!line_is_generated(line) || !mentions_any(printed, &words))
            continue;
        line->traits |=
            mentions_any(printed, &finder->key_words) && !str_contains(printed, STR("indent "))
                ? GLUED
                : 0;
        line->head_len = data_kind_of_line(head_of(line)) == KIND_COUNT ? 0 : line->head_len;
    }
}

static void scan_documents(struct finder *finder, uint32_t baseline_line)
{
    const struct outline_line *end = finder->skeleton.lines.items + finder->skeleton.lines.count;
    bool is_found = false;
    drop_heads_of_several_lines(finder);
    for (struct span document = {finder->skeleton.lines.items}; document.first < end;
         document.first = document.end) {
        document.end = document.first + 1;
        while (document.end < end && !str_starts(document.end->text, STR("---")))
            document.end++;
        const struct outline_line *top = document.first;
        while (top + 1 < document.end && (is_idle(top) || str_is(str_trim(top->text), "---")))
            top++;
        bool is_baseline =
            !is_found &&
            (baseline_line ? document.end == end || document.end->source_line > baseline_line
                           : may_hold_rules(finder, document));
        is_found |= is_baseline;
        finder->wrapping = is_baseline ? top->path : NULL;
        if (is_baseline)
            scan_baseline(finder, (struct span){top, document.end});
        else if (may_hold_rules(finder, document))
            require_fixed(finder, (struct span){top, document.end},
                          "this is another rule ConfigMap, and it varies",
                          "make its text literal, or move its lines into the baseline");
    }
    if (!is_found)
        doubt(finder, (struct location){finder->reader->text.file},
              "this file does not spell the baseline's data keys out", WRITE_IN_BLOCK);
}

/* The template does not show a variable in a literal line, nor that an action prints several. */
static void cover_entries(const struct finder *finder)
{
    struct chart *chart = finder->chart;
    VEC_EACH (const struct chart_entry, entry, &chart->entries) {
        const struct rule *rule = &entry->rule;
        bool has_variable = variable_in(rule->text, rule->kind).len > 0;
        if (!has_variable &&
            (!entry_is_generated(entry) || generated_may_print(&chart->generated, rule)))
            continue;
        add_text(finder,
                 (struct chart_entry){.tests = has_variable ? entry->tests : (switch_test_vec){0},
                                      .source = rule->text},
                 rule->kind, has_variable ? rule->text : STR(""), rule->loc);
        VEC_LAST(&chart->generated)->entries_before = (size_t)(entry - chart->entries.items);
    }
}

static int compare_places(const void *left, const void *right)
{
    const struct generated_text *a = left, *b = right;
    int order = COMPARE(a->entries_before, b->entries_before);
    order = order ? order : COMPARE(a->line.rule.loc.line, b->line.rule.loc.line);
    return order ? order : str_compare(a->line.rule.text, b->line.rule.text);
}

void generated_find(struct chart *chart, struct reader *reader, uint32_t baseline_line)
{
    const struct chart_context *context = reader->context;
    struct finder finder = {chart, reader, .key_words = data_key_words(context)};
    struct outline_input blind = {.tree = &reader->tree,
                                  .release_ns = context->options.release_ns,
                                  .assumptions = &(assumption_vec){0}};
    if (reader->is_template && outline_expand(&finder.skeleton, reader->arena, &blind))
        scan_documents(&finder, baseline_line);
    else if (reader->is_template)
        doubt(&finder, (struct location){reader->text.file}, "this template has too many branches",
              "put each condition on lines of its own");
    cover_entries(&finder);
    VEC_SORT(&chart->generated, compare_places);

    const struct library_file *other = varying_source_template(context);
    if (other)
        doubt(&finder, (struct location){package_label(&context->source.package, other->path)},
              "this template may print another rule ConfigMap, which varies",
              "make its text literal, or move its lines into the baseline");
}
