/* What a planned ConfigMap's annotation says of its guards. */
#pragma once

#include "rules/guard_notes.h"
#include "stage/migration.h"

/* The guards that it keeps from earlier rounds. */
guard_note_vec carried_guards(struct arena *arena, const struct migration *migration,
                              const struct planned_configmap *configmap);

/* The annotation's lines, for those and the new guards. The notes only serve a lint, so any that
 * would crowd the annotations are left out. */
str_vec guard_note_lines(struct arena *arena, const struct migration *migration,
                         const struct planned_configmap *configmap);
