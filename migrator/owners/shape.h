/* What a rule's literal parts say about the keys that it is meant for. */
#pragma once

#include "rules/rule.h"

/* Stands for each part of a pattern that is not literal. No UTF-8 text holds it. */
#define SHAPE_GAP '\xff'

struct shape {
    struct str key;      /* "/registry/tekton.dev/pipelineruns/GAP/GAP-release-GAP" */
    struct str group;    /* the API group in it; each of these is empty if there is none */
    struct str crd_name; /* which ends in an API group */
    struct str ns;       /* the namespace segment */
};

/* A rule that did not parse is judged by its text. */
struct shape shape_of(struct arena *arena, const struct rule *rule);
