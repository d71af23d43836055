#include "stage/planned_lines.h"

#include "base/intern.h"

struct chart_entry line_as_shipped(struct arena *arena, const struct migration *migration,
                                   enum shipping ship, const struct chart_entry *line)
{
    struct chart_entry shipped = *line;
    shipped.tests = (switch_test_vec){0};
    VEC_EACH (const struct switch_test, test, &line->tests)
        if (!migration->switches.items[test->switch_index].assumed)
            VEC_PUSH(arena, &shipped.tests, *test);
    if (ship != SHIP_HELM)
        shipped.source = STR("");
    return shipped;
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
    VEC_EACH (const struct carried_rule, rule, &configmap->carried)
        add_line(&lines, &seen,
                 (struct chart_entry){.rule = {rule->kind, rule->text},
                                      .tests = rule->tests,
                                      .active = !rule->inactive,
                                      .source = rule->source});
    VEC_EACH (const size_t, index, &configmap->entries) {
        const struct entry *entry = &migration->entries.items[*index];
        enum shipping ship = migration->products.items[entry->product].ship;
        add_line(&lines, &seen, line_as_shipped(arena, migration, ship, &entry->line));
    }
    VEC_EACH (const struct guard, guard, &configmap->guards) {
        struct chart_entry copied = line_as_shipped(arena, migration, SHIP_MANIFEST,
                                                    &migration->entries.items[guard->copies].line);
        add_line(&lines, &seen,
                 (struct chart_entry){.rule = {guard->kind, guard->text},
                                      .tests = copied.tests,
                                      .active = copied.active,
                                      .source = guard->source});
    }
    return lines;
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
    VEC_EACH (const struct planned_configmap, configmap, &product->configmaps)
        if (has_chart(product) && lines_use_values(planned_lines(arena, migration, configmap)))
            return true;
    return false;
}
