/* The guide's three ways back, as kubectl commands. */
#pragma once

#include "rollout/planned.h"

enum way { WAY_DELETE, WAY_UNLABEL, WAY_RESTORE, WAY_COUNT };

/* One line for a shell. WAY_RESTORE leaves what an earlier round left, or else no rule at all. */
struct str undo_command(struct arena *arena, enum way way, const struct planned_layer *planned);
