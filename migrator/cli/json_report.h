/* The objects that several commands' JSON has in common. */
#pragma once

#include "rules/verdict.h"
#include "json/build.h"

/* To stdout, on one line. It takes over the value. */
void print_json(struct arena *arena, json_t *json);

/* null if text.ptr is NULL; empty text is "". */
json_t *json_text_if_known(struct str text);

/* "file", "line" and "column", each null if it is not known. */
json_t *json_location(struct location loc);

/* "source", "dataKey" and "rule", which are null when no layer concludes. */
json_t *json_rule(const struct verdict *verdict);

/* "action", and the same three. */
json_t *json_verdict(const struct verdict *verdict);

json_t *json_diags(const struct diags *diags);
