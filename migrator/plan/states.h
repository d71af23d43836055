/* The variables of a rollout: the chart's switches, and for each product whether it is cleaned up
 * and which of its ConfigMaps are applied. All false is the state before anything has happened. */
#pragma once

#include "prove/witness.h"
#include "stage/migration.h"

struct states {
    struct family *family;
    const struct chart_switch *switches; /* variable i means "switch i is not as given" */
    str_vec meanings;                    /* of each variable being true */
};

/* The family must have no variables yet. */
struct states states_create(struct family *family, const struct chart_switch *switches,
                            size_t switch_count);

/* Returns the variable for "cleaned up". The next ones are for "applied", one for each layer. */
size_t states_add_product(struct states *states, struct str name, const struct layer *const *layers,
                          size_t layer_count);

/* The condition with one more test; the original stays as it is. */
condition states_and(const struct states *states, condition when, size_t variable, bool wanted);

/* When is the line rendered? False if never, because of an assumed switch. */
bool states_line_condition(condition *when, const struct states *states,
                           const struct chart_entry *line);

/* "argocd/argocd-rules is applied and devops.enabled is false". */
struct str states_describe(struct arena *arena, const struct states *states,
                           const index_vec *true_variables);

struct example states_example(struct arena *arena, const struct states *states,
                              const struct witness *witness);

/* "sync-prefix-file.txt /a/ (ns/name)", with the line for a rule of the baseline. Empty for NULL.
 */
struct str describe_rule(struct arena *arena, const struct family_rule *placed);
