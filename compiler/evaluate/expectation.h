/* Expected verdicts, as a tests.yaml lists them (docs/ci.md). */
#pragma once

#include "rules/verdict.h"

struct expectation {
    struct location loc;
    struct str name; /* the given one, or else the event and the key */
    struct event event;
    enum action action;
    struct str source, data_key, rule; /* ptr is NULL for one that is left open */
    bool no_layer; /* one of the three is null, as eval prints them when no layer concludes */
};

typedef VEC(struct expectation) expectation_vec;

/* Appends a file's cases, reporting every mistake in it. It may hold none. */
int expectations_read(expectation_vec *out, struct arena *arena, const char *path,
                      struct diags *diags);
