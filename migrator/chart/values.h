/* A chart's values, held as JSON and treated as Helm treats them. Private to this folder. */
#pragma once

#include "chart/chart.h"

#include <jansson.h>

/* values.yaml (whose bytes may be empty), then --values, then --set. It lives in the arena. */
int values_load(const json_t **out, struct arena *arena, struct str defaults, const char *file,
                const struct chart_options *options, struct diags *diags);

/* The value at "a.b" (for "", the root). NULL when it is missing or null. */
const json_t *values_find(const json_t *root, struct str path);

/* Is it true in an "if"? NULL is not. */
bool value_is_true(const json_t *value);

/* What printing it gives. False for a list, a map, or a number that Go gives an exponent or a
 * fraction. */
bool value_print(struct str *out, struct arena *arena, const json_t *value);

/* Each path that follows ".Values" in a template's text; "" stands for all values. */
str_vec values_mentioned(struct arena *arena, struct str text);

/* Narrows options->values and options->sets to these paths. */
void values_narrow(struct chart_options *options, struct arena *arena, const str_vec *paths);

/* Applies one --set argument: "a.b=1,list={x,y},list[2].name=z". */
int setting_apply(json_t *root, struct arena *arena, struct str argument, struct diags *diags);

/* Moves the next KEY=VALUE of a --set argument from *rest to *assignment. */
bool setting_next(struct str *assignment, struct str *rest);
