/* What the lines of the products' charts come to on one site: by its values if they are given, or
 * else as far as a ConfigMap's lines show. */
#pragma once

#include "chart/setting.h"
#include "migration/planned_lines.h"

struct site_values {
    const struct migration *migration;
    struct setting setting;
    struct intern asked; /* the lines that were rendered with the site's values, as template text */
    str_vec printed;     /* for each of those; empty if it is off */
};

/* Renders every line of the products' charts with the values that `rendering` was given. */
int site_values_render(struct site_values *out, struct arena *arena,
                       const struct migration *migration, const struct chart *rendering,
                       struct diags *diags);

/* Gives the line the text that it has there, if that is known. */
enum presence site_values_apply(struct chart_entry *line, struct arena *arena,
                                const struct site_values *values);

/* Is its text there known? */
bool site_values_know_text(struct arena *arena, const struct site_values *values,
                           const struct chart_entry *line);

/* A rule of `live`, and not of `known`, that the line may have printed with other values; or
 * nothing. */
struct str other_print_of(const struct chart_entry *line, const struct rule_table *live,
                          const struct rule_table *known);

/* What one of a product's ConfigMaps shows of the switches, given all that its chart can print. */
struct setting setting_of_product(struct arena *arena, const struct migration *migration,
                                  line_vec lines, const struct rule_table *live);
