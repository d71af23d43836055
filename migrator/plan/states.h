/* The variables of a rollout: the chart's switches, and for each product whether it is cleaned up
 * and which of its ConfigMaps are applied. All false is the state before anything has happened.
 *
 *     0  mesh.enabled is not as given      2  argocd-rules is applied
 *     1  argocd is cleaned up              3  argocd-override is applied
 *
 * "Cleaned up" implies the product's "applied", so no state has a clean-up without them. */
#pragma once

#include "migration/planned_lines.h"
#include "prove/compare.h"
#include "prove/witness.h"

#include <assert.h>

struct states {
    struct problem *problem;
    const struct chart_switch *switches; /* variable i means "switch i is not as given" */
    phrase_vec meanings;                 /* of each variable being true */
};

/* The problem must have no variables yet. */
struct states states_create(struct problem *problem, const struct chart_switch *switches,
                            size_t switch_count);

/* A variable that is bound to no other. */
size_t states_add_variable(struct states *states, struct phrase meaning);

struct product_variables {
    size_t cleaned_up;
    size_t layer_count;
};

/* The variable for "this ConfigMap of the product is applied". */
static inline size_t variable_applied(struct product_variables product, size_t layer)
{
    assert(layer < product.layer_count);
    return product.cleaned_up + 1 + layer;
}

struct product_variables states_add_product(struct states *states, struct str name,
                                            const struct layer *const *layers, size_t layer_count);

/* The condition with one more test; the original stays as it is. */
condition states_and(const struct states *states, condition when, size_t variable, bool wanted);

condition states_both(const struct states *states, condition a, condition b);

/* When is the line rendered? False if never, because of an assumed switch. */
bool states_line_condition(condition *when, const struct states *states,
                           const struct chart_entry *line);

/* The same for a line of the baseline, which is asked once for both sides. A stand-in for
 * generated text gets a variable of its own, which says whether any of those unknown lines matches
 * the event. */
bool states_baseline_condition(condition *when, struct states *states,
                               const struct chart_entry *line);

struct conditional_rule {
    const struct rule *rule;
    condition when;
};

typedef VEC(struct conditional_rule) conditional_rule_vec;

/* The layer's rules, each under `when`. If one of the charts renders the layer, they are all that
 * chart's lines instead, each under its own condition too. */
conditional_rule_vec states_rules_of(const struct states *states, const struct layer *layer,
                                     const chart_lines_vec *charts, condition when);

/* "argocd/argocd-rules is applied and devops.enabled is false". */
struct phrase states_describe(struct arena *arena, const struct states *states,
                              const index_vec *true_variables);

struct example states_example(struct arena *arena, const struct states *states,
                              const struct witness *witness);

/* A rule and its place: "sync-prefix-file.txt /a/ (baseline line 12)". Nothing for NULL. */
struct phrase cite_placed_rule(struct arena *arena, const struct placed_rule *placed);
struct phrase cite_baseline_rule(struct arena *arena, const struct rule *rule);

/* Compares all keys and the pre-sync lists. A difference shows with these variables true. */
enum proof_result problem_find_difference(index_vec *setting, struct arena *arena,
                                          struct problem *problem);
