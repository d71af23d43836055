/* The values that template text spells out, as in .Values.a.b. That is all that a pure expression
 * depends on. Nothing is followed into a named template or a variable. */
#pragma once

#include "template/template.h"

struct named_value {
    struct str path; /* "a.b" */
    bool is_whole;   /* and not just its truth, its length or the names of its members count */
};
typedef VEC(struct named_value) named_value_vec;

named_value_vec values_named_by(struct arena *arena, const struct expr *expr);

/* None for a text that does not parse. */
named_value_vec values_named_in(struct arena *arena, struct str text);

/* Does the text parse, and depend on nothing but the values that it names? */
bool template_is_pure(struct arena *arena, struct str text);
