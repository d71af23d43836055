/* Cutting a rule down to some of its keys, as a guard does. */
#pragma once

#include "rules/rule.h"

/* The rule for just its keys under prefix: "/registry/secrets/ token" becomes
 * "/registry/secrets/argocd/ token". The rule itself, if no line can say that. */
struct rule rule_narrowed(struct arena *arena, const struct rule *rule, struct str prefix,
                          struct str kvs_separator);
