/* Each site's layers, what is wrong with them, and how far a plan has come there. */
#pragma once

#include "rollout/diagnosis.h"
#include "rollout/progress.h"
#include "sites/dumps.h"

struct status_request {
    struct input_options input;
    argument_vec sources;
    struct dump_request dumps;
    const char *plan;      /* OUT, or NULL */
    argument_vec products; /* that are about to be applied; none: all that are not applied yet */
    uint64_t budget;
    bool strict; /* a warning is a finding too */
};

struct site_status {
    const char *name;
    struct loaded loaded;
    diagnosis_vec diagnoses;
    struct str rules_arguments; /* as in struct diagnosed_site */
    enum exit_status status;
    progress_vec products; /* the same products on every site */
};

struct status_report {
    VEC(struct site_status) sites;
    const struct migration *plan; /* or NULL */
    index_vec named;              /* the products that were asked about */
};

/* *out is valid unless the result is STATUS_BAD_INPUT. */
enum exit_status status_survey(struct status_report *out, struct arena *arena,
                               const struct status_request *request, struct diags *diags);
