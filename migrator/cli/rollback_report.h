/* A rollback, as a shell script or as JSON. */
#pragma once

#include "rollout/rollback.h"

struct rollback_report {
    const struct rollback *rollback;
    const char *product;
    enum way way;
    bool has_chart;
    struct str patch;         /* empty unless step 1 is needed and proved */
    struct str apply_command; /* takes the patch on stdin */
    const char *branch;       /* that holds it instead; or NULL */
    struct str undo_command;  /* brings back the plan's ConfigMaps */
};

/* May step 3 be taken now, in this way? */
bool rollback_is_ready(const struct rollback *rollback, enum way way);

/* Only what is safe now is a command; the rest is comments. */
void print_rollback_script(struct arena *arena, const struct rollback_report *report);

void print_rollback_json(struct arena *arena, const struct rollback_report *report);
