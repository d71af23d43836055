/* What a planned ConfigMap's annotation says of its guards. */
#pragma once

#include "migration/migration.h"
#include "rules/guard_notes.h"

/* The annotation's lines, for the guards of earlier rounds and the new ones. */
str_vec guard_note_lines(struct arena *arena, const struct migration *migration,
                         const struct planned_configmap *configmap);
