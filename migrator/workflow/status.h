/* A cluster's layers, what is wrong with them, and how far a plan has come there. */
#pragma once

#include "rollout/diagnosis.h"
#include "rollout/progress.h"
#include "workflow/sources.h"

struct status_request {
    struct input_options input;
    argument_vec sources;
    const char *plan; /* OUT, or NULL */
    bool strict;      /* a warning is a finding too */
};

struct status_report {
    struct loaded loaded;
    diagnosis_vec diagnoses;
    struct str rules_arguments; /* as in struct cluster */
    bool has_plan;
    progress_vec products;
};

/* *out is valid unless the result is STATUS_BAD_INPUT. */
enum exit_status status_survey(struct status_report *out, struct arena *arena,
                               const struct status_request *request, struct diags *diags);
