/* The options that several commands have, and the parts of a request that they fill in. */
#pragma once

#include "cli/command.h"
#include "load/decide.h"
#include "sites/rollout_input.h"

extern const struct option source_options[], site_options[], reading_options[], chart_options[],
    baseline_options[], decider_options[], coverage_options[], proof_options[], rollout_options[],
    chart_change_options[], language_options[];

/* An option that the command does not have keeps its default. */
struct input_options input_options_of(const struct invocation *run);
struct decider_request decider_request_of(const struct invocation *run);
struct dump_request dump_request_of(const struct invocation *run);
int rollout_request_of(struct rollout_request *out, const struct invocation *run);

const char *file_operand(const struct invocation *run); /* NULL without one */
int option_budget(uint64_t *budget, const struct invocation *run);
