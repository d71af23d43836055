/* The guide's three ways back, as kubectl commands or as changes for a deployer. */
#pragma once

#include "rollout/planned.h"

enum way { WAY_DELETE, WAY_UNLABEL, WAY_RESTORE, WAY_COUNT };

/* One line for a shell. WAY_RESTORE leaves what an earlier round left, or else no rule at all.
 * sites names those that have the ConfigMap, if not all do; elsewhere the line does nothing. */
struct str undo_command(struct arena *arena, enum way way, const struct planned_layer *planned,
                        struct str sites);

/* The same step for a ConfigMap that a deployer owns, as a sentence. */
struct str undo_change(struct arena *arena, enum way way, const struct planned_layer *planned,
                       struct str deployer);
