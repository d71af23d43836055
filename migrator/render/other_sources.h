/* The rule ConfigMaps that a chart ships beside its baseline. */
#pragma once

#include "render/context.h"
#include "rules/configmap.h"

bool mentions_any(struct str text, const str_vec *words);
/* The texts, and what an action would say to print one: a template's quoted name, or ".Files". */
str_vec words_leading_to(const struct chart_context *context, const str_vec *texts);
str_vec data_key_words(const struct chart_context *context);

/* Does this line of a ConfigMap give its name, its label or its weight? */
bool places_layer(struct str line);

/* The other templates that may print one under some values, by their places in context->files. */
index_vec source_templates(const struct chart_context *context);

/* The first of those whose rules may differ from what it prints now; or NULL. */
const struct library_file *varying_source_template(const struct chart_context *context);

/* Appends the labelled ConfigMaps of the whole chart, for the values given; the baseline too, if it
 * has the label. */
int other_sources_read(configmap_vec *out, struct arena *arena, const struct chart_context *context,
                       struct diags *diags);
