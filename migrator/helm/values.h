/* A chart's values, held as JSON and treated as Helm treats them. */
#pragma once

#include "base/diag.h"

#include <jansson.h>

/* Has the arena release it. */
json_t *json_kept(struct arena *arena, json_t *json);

/* JSON text that we or Helm wrote, and back. No values are an empty text. */
json_t *values_of_text(struct arena *arena, struct str text);
struct str values_text(struct arena *arena, const json_t *values);

/* A values file. For one with several documents, Helm is asked what it does. */
int values_parse(json_t **out, struct arena *arena, struct str bytes, const char *file,
                 struct diags *diags);

/* The value at "a.b" (for "", the root). NULL when it is missing or null. */
const json_t *values_find(const json_t *root, struct str path);

/* Copies the value at a path, with the maps on the way to it. With only_truth, what is copied is as
 * true as the value, and tells nothing else. */
void values_copy(json_t *to, const json_t *from, struct str path, bool only_truth);

/* Is inner the path outer, or one below it? */
bool value_path_holds(struct str outer, struct str inner);

/* Is it true in an "if"? NULL is not. */
bool value_is_true(const json_t *value);

/* What printing it gives. False for a list, a map, or a number that Go gives an exponent or a
 * fraction. */
bool value_print(struct str *out, struct arena *arena, const json_t *value);

/* Applies one argument of --set or --set-string: "a.b=1,list={x,y},list[2].name=z". */
int setting_apply(json_t *root, struct arena *arena, struct str argument, bool as_strings,
                  struct diags *diags);

/* Moves the next KEY=VALUE of such an argument from *rest to *assignment. */
bool setting_next(struct str *assignment, struct str *rest);

/* The key of an assignment, up to any "[". */
struct str setting_path(struct arena *arena, struct str assignment);

/* After copies of only_truth: a map that has gained a real member needs no stand-in for one. */
void values_drop_needless_marks(json_t *map);
