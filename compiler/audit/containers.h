/* The Namespace and the CRD that an object needs, and goes with. */
#pragma once

#include "audit/pair.h"

enum container_type { CONTAINER_NAMESPACE, CONTAINER_CRD, CONTAINER_TYPE_COUNT };

struct container {
    const struct str *key;   /* NULL if the object needs none */
    struct item *present;    /* on the standby, once everything is copied; or NULL */
    struct item *in_primary; /* or NULL */
};

/* Keys that follow each other mostly share their containers: struct containers last = {pair}. */
struct containers {
    const struct pair *pair;
    struct key_place place;
    struct container of_type[CONTAINER_TYPE_COUNT];
};

/* Moves on to this key. The containers' keys are in the pair's arena. */
void containers_find(struct containers *containers, struct str key);
