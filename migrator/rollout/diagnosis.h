/* The guide's troubleshooting table, applied to a dump of the cluster. */
#pragma once

#include "rules/source.h"

enum symptom {
    SYMPTOM_REJECTED,
    SYMPTOM_OUTRANKED, /* accepted, but an earlier layer decides otherwise */
    SYMPTOM_NO_STATUS,
    SYMPTOM_STILL_IN_EFFECT, /* deleted or unlabelled, but in the last snapshot */
    SYMPTOM_STALE,
    SYMPTOM_TERMINATING,
    SYMPTOM_NO_BASELINE,
};

struct diagnosis {
    enum symptom symptom;
    struct str source; /* its id; empty for SYMPTOM_NO_BASELINE */
    struct str cause, action;
    struct str command; /* what to run next, quoted for a shell */
};

typedef VEC(struct diagnosis) diagnosis_vec;

struct diagnosed_site {
    const source_vec *sources;
    const struct ruleset *set;
    const str_vec *unloaded;
    unsigned reading;
    struct str kvs_separator;
    struct str rules_arguments; /* how another command is given these rules: "--rules FILE" */
};

/* Appends what is wrong, by source. Fails only if the rules cannot be compiled. */
int diagnose(diagnosis_vec *out, struct arena *arena, const struct diagnosed_site *cluster,
             struct diags *diags);

/* In kebab case. */
const char *symptom_name(enum symptom symptom);
enum severity symptom_severity(enum symptom symptom);
