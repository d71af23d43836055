/* The little that we work out without Helm: a value, named by a plain chain of fields. */
#pragma once

#include "template/expression.h"

#include <jansson.h>

/* What a local dot or variable holds. "$" holds .Values and .Release. */
struct local {
    const struct local *outer;
    struct str name;
    const json_t *value; /* NULL if we do not know */
};

/* A value that is not there is JSON's null. Gives NULL where only Helm can tell, and, unless
 * lenient, where Helm would fail on a field of nothing. */
const json_t *lookup_value(const struct expr *expr, const struct local *locals, bool lenient);

/* False where only Helm can tell. */
bool lookup_truth(bool *out, const json_t *value);
bool lookup_text(struct str *out, struct arena *arena, const struct expr *expr,
                 const struct local *locals, bool lenient);
