#include "ship/site_values.h"

#define AFTER_LINE "\x1d"

int site_values_render(struct site_values *out, struct arena *arena,
                       const struct migration *migration, const struct chart *rendering,
                       struct diags *diags)
{
    *out = (struct site_values){.migration = migration, .asked = {arena}};
    VEC_EACH (const struct product, product, &migration->products) {
        line_vec lines = product_lines(arena, migration, product);
        size_t first = out->asked.keys.count;
        VEC_EACH (const struct chart_entry, line, &lines)
            if (has_chart(product) && !line_is_fixed(line))
                intern_add(&out->asked, line_template(arena, migration, line), NULL);
        if (out->asked.keys.count == first)
            continue;
        str_vec texts = {out->asked.keys.items + first, out->asked.keys.count - first};
        struct str printed, text;
        if (chart_print(&printed, rendering, str_join(arena, &texts, AFTER_LINE),
                        product_defaults(arena, product), diags) < 0)
            return -1;
        while (out->printed.count < out->asked.keys.count)
            VEC_PUSH(arena, &out->printed,
                     str_next(&text, &printed, *AFTER_LINE) ? str_trim(text) : STR(""));
    }
    return 0;
}

static size_t answer_for(struct arena *arena, const struct site_values *values,
                         const struct chart_entry *line)
{
    if (!values->printed.count || line_is_fixed(line))
        return INTERN_ABSENT;
    struct chart_entry shipped = line_as_shipped(arena, values->migration, line);
    return intern_find(&values->asked, line_template(arena, values->migration, &shipped));
}

enum presence site_values_apply(struct chart_entry *line, struct arena *arena,
                                const struct site_values *values)
{
    size_t number = answer_for(arena, values, line);
    if (number >= values->printed.count)
        return setting_presence(&values->setting, line->tests);
    struct str text = values->printed.items[number];
    struct rule rule;
    if (text.len && rule_parse(&rule, arena, line->rule.kind, text, line->rule.loc,
                               values->migration->kvs_separator, &(struct diags){arena}) == 0)
        line->rule = rule;
    return text.len ? PRESENCE_ON : PRESENCE_OFF;
}

bool site_values_know_text(struct arena *arena, const struct site_values *values,
                           const struct chart_entry *line)
{
    size_t number = answer_for(arena, values, line);
    if (number >= values->printed.count)
        return !line->source.len;
    struct chart_entry there = *line;
    struct str text = values->printed.items[number];
    site_values_apply(&there, arena, values);
    return !text.len || (str_eq(there.rule.text, text) && !str_contains(text, STR("\n")));
}

struct str other_print_of(const struct chart_entry *line, const struct rule_table *live,
                          const struct rule_table *known)
{
    struct str source = line->source, tail = str_from(source, source.len);
    size_t start = str_find(source, STR("{{"));
    if (start == STR_NOT_FOUND)
        return STR("");
    while (tail.ptr > source.ptr && tail.ptr[-1] != '}')
        tail = (struct str){tail.ptr - 1, tail.len + 1};
    VEC_EACH (const struct str, text, &live->texts[line->rule.kind].keys)
        if (str_starts(*text, str_slice(source, 0, start)) && str_ends(*text, tail) &&
            !rule_table_has(known, &(struct rule){line->rule.kind, *text}))
            return *text;
    return STR("");
}

struct setting setting_of_product(struct arena *arena, const struct migration *migration,
                                  line_vec lines, const struct rule_table *live)
{
    struct chart chart = {.switches = {migration->switches.items, migration->switches.count},
                          .entries = {lines.items, lines.count}};
    return setting_shown(arena, &chart, live, NULL);
}
