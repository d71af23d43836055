/* Decides events by a snapshot, and names the deciding rule.
 *
 * Rules are compiled in memory, so every verdict comes from the library that a runtime links. */
#pragma once

#include "rules/verdict.h"
#include "runtime/syncrules.h"

/* With only a snapshot and its reading, it serves for sr_decide(). The rest comes from
 * decider_compile() or decider_recover_rules(). */
struct decider {
    const sr_snapshot *snapshot;
    unsigned reading;
    bool opaque;               /* its kvs lines are, so no value is of any use */
    struct ruleset set;        /* from a snapshot.bin, its rules have no locations */
    const struct rule **rules; /* by the snapshot's numbers */
    bool *decided;             /* likewise: has it decided an event? */
};

/* The result borrows the layers, and lives until the arena is released. */
int decider_compile(struct decider *out, struct arena *arena, const struct ruleset *set,
                    unsigned reading, struct str kvs_separator, struct diags *diags);

/* Parses the rules that decider->snapshot holds as text, heeding decider->opaque.
 * Messages call the snapshot path. */
int decider_recover_rules(struct decider *decider, struct arena *arena, const char *path,
                          struct diags *diags);

/* To and from the library's terms. */
sr_event decider_event(const struct event *event);
enum action decider_action(sr_action action);

/* The library's answer, which is unknown where an opaque kvs line could change the action. */
sr_verdict decider_ask(const struct decider *decider, const struct event *event);

/* Each also notes the deciding rule, for coverage. */
struct verdict decider_decide(struct decider *decider, const struct event *event);
struct verdict decider_verdict(struct decider *decider, sr_verdict answer);

struct coverage {
    size_t rule_count;          /* without the pre-sync lines, which never decide */
    VEC(struct verdict) unused; /* the layer and rule of each that has decided nothing, in order */
};

struct coverage decider_coverage(struct arena *arena, const struct decider *decider);
