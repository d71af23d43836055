/* plan.json: an export of the plan, for scripts (docs/output.md). We never read it. */
#pragma once

#include "migration/migration.h"

#define PLAN_JSON_VERSION 1

struct str emit_plan_json(struct arena *arena, const struct migration *migration);
