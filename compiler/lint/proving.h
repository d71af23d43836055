/* What the lints that rest on a proof have in common. Private to this folder. */
#pragma once

#include "lint/certainty.h"
#include "lint/checks.h"
#include "lint/question.h"
#include "prove/witness.h"

/* Lints are advice, so they give up sooner than a diff does. */
#define LINT_BUDGET (DEFAULT_BUDGET / 10)

/* The problem with every layer on the side AFTER, so that serials count the rules in layer order.
 * Rules of the given kinds, a bit for each, are marked as changed. Each call gives the same one
 * with a fresh budget, so a check that adds layers to it must run last. */
struct problem *lint_problem(struct lint *lint, unsigned reading, unsigned changed_kinds);

/* Walks all keys, and says so if the budget left some out. Returns 1 if it had to stop before
 * the end, and -1 after an error. */
int lint_walk(struct lint *lint, struct problem *problem, const struct lint_question *question);

/* By serial: is the rule one that its ConfigMap lists as a guard? Guards overlap on purpose. */
bool *lint_guard_flags(struct lint *lint);

/* Are the findings on this layer's own rules unwanted? */
static inline bool lint_spares(const struct lint *lint, const struct layer *layer)
{
    return lint->input->spare_baseline && layer->is_baseline;
}

/* Sets the flag, by serial, of each rule in such a layer, and returns the flags. */
bool *lint_flag_spared(bool *flags, const struct lint *lint);

/* "sync-prefix-file.txt '/a/' (ns/name, file:line)". */
const char *lint_name_rule(struct lint *lint, const struct placed_rule *placed);

/* "a PUT with the value 'x'", "a PUT" or "a DELETE". */
const char *lint_name_event(struct lint *lint, const struct event *event);

static inline void lint_set_witness(struct lint *lint, struct str key)
{
    VEC_LAST(&lint->diags->list)->witness = str_copy(lint->diags->arena, key);
}
