/* Do the migrated layers follow an edit?
 *
 * The model is the unsplit baseline: the baseline with every line of the migrated layers put back,
 * other than guards. The refreshed layers must act as that does after the edit.
 *
 * The exception is a team's override: an event on which the layers depart from the model both
 * before the edit and after it, and which the edit does not change in the model. It must keep its
 * action. Only a filter that the edit adds may reach it: no layer could say "ignore values that
 * hold X, unless they hold Y as well". */
#pragma once

#include "commands/refresh/file_layer.h"
#include "prove/compare.h"

struct refresh_edit {
    file_layer_vec before, after; /* all layers, the baseline among them */
    struct str kvs_separator;
    uint64_t budget;
};

/* A line that matches an event, and the start of every key that it matches. */
struct matched_line {
    const struct line *line; /* NULL for none */
    struct str start;
};

struct decided_by {
    struct matched_line rule;
    struct matched_line candidate; /* that a filter overrules */
    enum action action;
};

/* An event on which the refreshed layers act wrongly. */
struct fault {
    struct event event;
    unsigned reading;
    struct decided_by right, wrong;
};

typedef VEC(struct fault) fault_vec;

struct fault_search {
    /* What to ask. */
    struct str prefix; /* only keys under it */
    bool first_only;
    bool list_overrides;

    /* The answers, with one event for each pair of lines. */
    enum proof_result result;
    fault_vec faults;
    fault_vec overrides;    /* kept within the edit's reach; `right` is what the model would do */
    struct str open_prefix; /* where the budget first ran out */
};

/* Covers every key, value, event, reading and setting of the switches. */
void faults_find(struct fault_search *search, struct arena *arena, const struct refresh_edit *edit,
                 const file_layer_vec *refreshed, struct diags *diags);

/* The lines that are no guards, to ask guard_is_stale() with. */
const struct rule_table *layers_originals(struct arena *arena, const file_layer_vec *layers);

/* Has its original gone? Nothing is known of one whose layer is not among the layers. */
bool guard_is_stale(const struct line *line, const file_layer_vec *layers,
                    const struct rule_table *originals);
