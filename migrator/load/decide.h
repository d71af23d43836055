/* The jobs that decide events: from rules or a snapshot to a decider, and what is asked of it. */
#pragma once

#include "evaluate/test_run.h"
#include "load/request.h"

/* Exactly one of rules and snapshot must be given. */
struct decider_request {
    struct input_options input;
    argument_vec rules;
    const char *snapshot; /* a snapshot.bin or a snapshot.json */
    bool numbers_suffice; /* no verdict needs its rule, so a snapshot.bin's are not parsed */
    const char *command;  /* for messages */
};

enum exit_status decider_open(struct decider *out, struct arena *arena,
                              const struct decider_request *request, struct diags *diags);

struct test_request {
    struct decider_request decider;
    argument_vec files;
    bool coverage;
};

struct test_report {
    struct test_run run;
    bool has_coverage;
    struct coverage coverage;
};

/* *out is empty if the cases could not be run. */
enum exit_status test_rules(struct test_report *out, struct arena *arena,
                            const struct test_request *request, struct diags *diags);
