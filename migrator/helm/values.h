/* A chart's values, held as JSON and treated as Helm treats them. */
#pragma once

#include "helm/run.h"

#include <jansson.h>

/* In the place of a value that may be secret, where only its truth counts. */
#define VALUE_STAND_IN "(not empty)"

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

/* The "c" of "a.b.c". */
struct str value_path_last(struct str path);

/* Is inner the path outer, or one below it? */
bool value_path_holds(struct str outer, struct str inner);

/* Does either hold the other? */
static inline bool value_paths_overlap(struct str a, struct str b)
{
    return value_path_holds(a, b) || value_path_holds(b, a);
}

/* Is it true in an "if"? NULL is not. */
bool value_is_true(const json_t *value);

/* What printing it gives. False for a list, a map, or a number that Go gives an exponent or a
 * fraction. */
bool value_print(struct str *out, struct arena *arena, const json_t *value);

/* Applies one argument of --set or --set-string: "a.b=1,list={x,y},list[2].name=z". */
int setting_apply(json_t *root, struct arena *arena, struct str argument, bool as_strings,
                  struct diags *diags);

/* Applies all those of a call, in Helm's order. */
int settings_apply(json_t *root, struct arena *arena, const struct helm_call *call,
                   struct diags *diags);

/* Moves the next KEY=VALUE of such an argument from *rest to *assignment. */
bool setting_next(struct str *assignment, struct str *rest);

/* The key of an assignment, with "a[0].b" as "a.0.b". */
struct str setting_path(struct arena *arena, struct str assignment);
