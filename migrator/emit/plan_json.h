/* plan.json: the plan for scripts (docs/output.md). */
#pragma once

#include "stage/migration.h"

#define PLAN_JSON_VERSION 1

struct str emit_plan_json(struct arena *arena, const struct migration *migration);

/* A rule that a plan put in a product's ConfigMap: moved there, or carried from an earlier round.
 * Guards are not among them. */
struct placed_rule {
    enum rule_kind kind;
    struct str text;
    struct str product;
    struct str configmap; /* "namespace/name" */
};

typedef VEC(struct placed_rule) placed_rule_vec;

/* Reads what a later round must not lose. A newer version is refused by name. */
int plan_json_read(placed_rule_vec *out, struct arena *arena, const char *path,
                   struct diags *diags);
