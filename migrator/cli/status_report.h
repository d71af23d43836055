/* What status found, for people and for programs. */
#pragma once

#include "cli/load.h"
#include "rollout/diagnosis.h"
#include "rollout/progress.h"

struct status_report {
    const struct loaded *loaded;
    diagnosis_vec diagnoses;
    struct str rules_arguments; /* as in struct cluster */
    bool has_plan;
    progress_vec products;
};

void status_print_text(struct arena *arena, const struct status_report *report);
void status_print_json(struct arena *arena, const struct status_report *report);
