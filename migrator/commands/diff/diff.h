/* Proves two sources the same, or finds how they differ. */
#pragma once

#include "evaluate/touched_keys.h"
#include "load/request.h"

struct diff_request {
    struct input_options input; /* its reading may be "all" */
    const char *sides[SIDE_COUNT];
    argument_vec applied; /* in place of the second side: what is applied to the first */
    argument_vec with;    /* layers that stand on both sides */
    const char *keys;     /* a dump, or NULL */
    uint64_t budget;
};

struct diff_report {
    const struct diff *diff;            /* NULL if the job stopped early */
    unsigned reading;                   /* or EVERY_READING */
    const struct touched_keys *touched; /* for each change; NULL without --keys */
};

enum exit_status diff_sources(struct diff_report *out, struct arena *arena,
                              const struct diff_request *request, struct diags *diags);

/* For --apply. Gives the site as it is, and as it will be; or, if only a state on the way differs,
 * that state. */
enum exit_status diff_apply(struct ruleset sets[SIDE_COUNT], struct str *kvs_separator,
                            struct arena *arena, const struct diff_request *request,
                            unsigned reading, struct diags *diags);
