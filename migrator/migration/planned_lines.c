#include "migration/planned_lines.h"

#include "base/intern.h"
#include "helm/values.h"

struct chart_entry line_as_shipped(struct arena *arena, const struct migration *migration,
                                   const struct chart_entry *line)
{
    struct chart_entry shipped = *line;
    bool needs_values = line->source.len > 0;
    VEC_EACH (const struct switch_test, test, &line->tests)
        needs_values |= !migration->switches.items[test->switch_index].assumed;
    shipped.tests = (switch_test_vec){0};
    VEC_EACH (const struct switch_test, test, &line->tests) {
        const struct chart_switch *tested = &migration->switches.items[test->switch_index];
        if (!tested->assumed || (needs_values && tested->test.len))
            VEC_PUSH(arena, &shipped.tests, *test);
    }
    return shipped;
}

switch_test_vec tests_joined(struct arena *arena, switch_test_vec a, switch_test_vec b)
{
    switch_test_vec all = {0};
    for (size_t i = 0; i < a.count + b.count; i++) {
        struct switch_test test = i < a.count ? a.items[i] : b.items[i - a.count];
        if (!tests_include(&all, test))
            VEC_PUSH(arena, &all, test);
    }
    return all;
}

struct str line_identity(struct arena *arena, const struct chart_entry *line)
{
    struct buf identity = {arena};
    buf_putc(&identity, (char)line->rule.kind);
    VEC_EACH (const struct switch_test, test, &line->tests)
        buf_printf(&identity, "%c%zu", test->wanted ? '+' : '-', test->switch_index);
    buf_putc(&identity, '\n'); /* which no rule holds */
    buf_add(&identity, line->rule.text);
    buf_putc(&identity, '\n');
    buf_add(&identity, line->source);
    return buf_str(&identity);
}

static void add_line(line_vec *lines, struct intern *seen, struct chart_entry line)
{
    bool added;
    intern_add(seen, line_identity(seen->arena, &line), &added);
    if (added)
        VEC_PUSH(seen->arena, lines, line);
}

line_vec planned_lines(struct arena *arena, const struct migration *migration,
                       const struct planned_configmap *configmap)
{
    line_vec lines = {0};
    struct intern seen = {arena};
    VEC_EACH (const struct chart_entry, line, &configmap->carried)
        add_line(&lines, &seen, *line);
    VEC_EACH (const size_t, index, &configmap->entries)
        add_line(&lines, &seen,
                 line_as_shipped(arena, migration, &migration->entries.items[*index].line));
    VEC_EACH (const struct guard, guard, &configmap->guards) {
        struct chart_entry copied =
            line_as_shipped(arena, migration, &migration->entries.items[guard->copies].line);
        VEC_EACH (const struct switch_test, test, &guard->more_tests)
            copied.active &= migration->switches.items[test->switch_index].value == test->wanted;
        add_line(&lines, &seen,
                 (struct chart_entry){.rule = {guard->kind, guard->text},
                                      .tests = tests_joined(arena, copied.tests, guard->more_tests),
                                      .active = copied.active,
                                      .source = guard->source});
    }
    return lines;
}

line_vec product_lines(struct arena *arena, const struct migration *migration,
                       const struct product *product)
{
    line_vec all = {0};
    VEC_EACH (const struct planned_configmap, configmap, &product->configmaps) {
        line_vec lines = planned_lines(arena, migration, configmap);
        VEC_EACH (const struct chart_entry, line, &lines)
            VEC_PUSH(arena, &all, *line);
    }
    return all;
}

struct str line_template(struct arena *arena, const struct migration *migration,
                         const struct chart_entry *line)
{
    struct buf text = {arena};
    VEC_EACH (const struct switch_test, test, &line->tests)
        buf_printf(&text, test->wanted ? "{{ if %.*s }}" : "{{ if not (%.*s) }}",
                   STR_ARG(migration->switches.items[test->switch_index].test));
    buf_add(&text, line->source.len
                       ? line->source
                       : str_replace(arena, line->rule.text, STR("{{"), STR(TEMPLATE_BRACES)));
    for (size_t i = 0; i < line->tests.count; i++)
        buf_puts(&text, "{{ end }}");
    return buf_str(&text);
}

struct str lines_template(struct arena *arena, const struct migration *migration, line_vec lines)
{
    struct buf text = {arena};
    VEC_EACH (const struct chart_entry, line, &lines)
        buf_add(&text, line_template(arena, migration, line));
    return buf_str(&text);
}

struct str product_defaults(struct arena *arena, const struct product *product)
{
    json_t *values = json_kept(arena, json_object());
    VEC_EACH (const struct str, layer, &product->chart_values)
        json_object_update_recursive(values, values_of_text(arena, *layer));
    return values_text(arena, values);
}

const line_vec *chart_lines_of(const chart_lines_vec *charts, const struct layer *layer)
{
    VEC_EACH (const struct chart_lines, chart, charts)
        if (str_eq(chart->id, layer->migrated_as))
            return &chart->lines;
    return NULL;
}

bool lines_use_values(line_vec lines)
{
    VEC_EACH (const struct chart_entry, line, &lines)
        if (!line_is_fixed(line))
            return true;
    return false;
}

bool product_uses_values(struct arena *arena, const struct migration *migration,
                         const struct product *product)
{
    return has_chart(product) && lines_use_values(product_lines(arena, migration, product));
}
