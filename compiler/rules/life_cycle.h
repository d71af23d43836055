/* From one run to the next: which version of each source is in force, and which are gone. */
#pragma once

#include "rules/source.h"

struct life_cycle {
    struct source_options options;
    bool rejection_is_warning;

    /* What was in force after the last run, as labelled ConfigMaps; none on a first run. */
    configmap_vec previous;
    struct str previous_kvs_separator;
};

/* Judges each ConfigMap, and gives a rejected one its previous version if it has one. *out is
 * sorted by id and borrows the ConfigMaps. A rejection is no failure; the same ConfigMap twice is,
 * and so is a previous version that cannot be used. */
int life_cycle_judge(source_vec *out, struct arena *arena, const configmap_vec *configmaps,
                     const struct life_cycle *cycle, struct diags *diags);

/* The ids that were in force, and have since been deleted or lost their label. */
str_vec life_cycle_unloaded(struct arena *arena, const source_vec *sources,
                            const struct life_cycle *cycle);
