/* How far each product of a plan has come in one cluster. */
#pragma once

#include "rules/source.h"
#include "stage/migration.h"

enum progress_state {
    PROGRESS_NOT_APPLIED, /* one of its ConfigMaps, at least, is not there yet */
    PROGRESS_APPLIED,     /* all are as planned, but not all are accepted */
    PROGRESS_ACCEPTED,
    PROGRESS_CLEANED_UP, /* and its moved rules have left the live baseline */
    PROGRESS_DRIFTED,    /* the cluster is in no state that the plan's proof covers */
};

struct progress {
    const struct product *product;
    enum progress_state state;
    struct str detail; /* one line: what is missing, or what differs */
};

typedef VEC(struct progress) progress_vec;

/* For each product that has ConfigMaps, in the plan's order. sources are sorted by id. */
progress_vec progress_of_products(struct arena *arena, const struct migration *migration,
                                  const source_vec *sources);

/* "not applied", and so on. */
const char *progress_name(enum progress_state state);
