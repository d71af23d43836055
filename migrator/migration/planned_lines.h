/* The lines of a planned ConfigMap, whatever their origin. In a product that ships as a chart, a
 * line may have conditions and print values, as it does in the baseline. */
#pragma once

#include "migration/migration.h"

/* A line of the baseline as a product would hold it. One that needs the values keeps every test
 * that a chart can ask, so that it is never reached where its original is not. Any other has none.
 */
struct chart_entry line_as_shipped(struct arena *arena, const struct migration *migration,
                                   const struct chart_entry *line);

/* Those of a, then those of b that a lacks. */
switch_test_vec tests_joined(struct arena *arena, switch_test_vec a, switch_test_vec b);

/* Is it the same for all values? */
static inline bool line_is_fixed(const struct chart_entry *line)
{
    return !line->tests.count && !line->source.len;
}

/* Bytes that are equal for two lines just if they have the same rule, source and tests. */
struct str line_identity(struct arena *arena, const struct chart_entry *line);

/* The carried rules, then the moved entries, then the guards, without repeats. Of each rule, only
 * the kind and the text are set for certain. The active lines make up configmap.yaml. */
line_vec planned_lines(struct arena *arena, const struct migration *migration,
                       const struct planned_configmap *configmap);

/* Those of all its ConfigMaps. */
line_vec product_lines(struct arena *arena, const struct migration *migration,
                       const struct product *product);

/* The line inside its tests, as template text without line breaks. */
struct str line_template(struct arena *arena, const struct migration *migration,
                         const struct chart_entry *line);

/* The same for all that a product's chart prints. */
struct str lines_template(struct arena *arena, const struct migration *migration, line_vec lines);

/* The defaults of its chart, as JSON. */
struct str product_defaults(struct arena *arena, const struct product *product);

/* Every line that a product's chart can print into one ConfigMap, with its rule parsed. */
struct chart_lines {
    struct str id; /* as planned, which layer->migrated_as keeps under any other name */
    line_vec lines;
};

typedef VEC(struct chart_lines) chart_lines_vec;

/* NULL for a layer that is none of them. */
const line_vec *chart_lines_of(const chart_lines_vec *charts, const struct layer *layer);

/* How a template prints a literal "{{". */
#define TEMPLATE_BRACES "{{ \"{{\" }}"

/* Is any of them not fixed? */
bool lines_use_values(line_vec lines);
bool product_uses_values(struct arena *arena, const struct migration *migration,
                         const struct product *product);

static inline bool has_chart(const struct product *product)
{
    return product->ship == SHIP_HELM && product->configmaps.count;
}
