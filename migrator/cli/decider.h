/* The front end of eval, explain and test: --rules or --snapshot to a snapshot that decides.
 *
 * Rules are compiled in memory, so every verdict comes from the library that a runtime links. */
#pragma once

#include "cli/command.h"
#include "rules/verdict.h"
#include "runtime/syncrules.h"

#include <stdio.h>

/* --rules and --snapshot. The command also lists source_options, reading_options (cli/load.h) and
 * chart_options (cli/baseline.h). */
extern const struct option decider_options[];

/* --coverage. */
extern const struct option coverage_options[];

/* Lives until run->arena is released. */
struct decider {
    const sr_snapshot *snapshot;
    unsigned reading;
    struct ruleset set;        /* from a snapshot.bin, its rules have no locations */
    const struct rule **rules; /* by the snapshot's numbers */
    bool *decided;             /* likewise: has it decided an event? */
};

/* Anything but STATUS_OK has been reported, and is the command's result. */
enum exit_status decider_open(struct decider *decider, struct invocation *run);

/* The same for a caller that uses only decider->snapshot: a snapshot.bin's rules are not parsed. */
enum exit_status decider_open_snapshot_only(struct decider *decider, struct invocation *run);

/* The same for a snapshot.bin or snapshot.json that no option names. */
enum exit_status decider_open_file(struct decider *decider, struct invocation *run,
                                   const char *path);

/* A decider for rules that are at hand already. */
int decider_compile(struct decider *decider, struct invocation *run, const struct ruleset *set,
                    unsigned reading, struct str kvs_separator);

/* To and from the library's terms. */
sr_event decider_event(const struct event *event);
enum action decider_action(sr_action action);

/* Each also notes the deciding rule, for coverage. */
struct verdict decider_decide(struct decider *decider, const struct event *event);
struct verdict decider_verdict(struct decider *decider, sr_verdict answer);

struct coverage {
    size_t rule_count;          /* without the pre-sync lines, which never decide */
    VEC(struct verdict) unused; /* the layer and rule of each that has decided nothing, in order */
};

struct coverage decider_coverage(struct arena *arena, const struct decider *decider);
void coverage_print(FILE *stream, struct arena *arena, const struct coverage *coverage);
