/* What a migration's proof covers and what it takes on trust. */
#pragma once

#include "migration/migration.h"

/* Fills in migration->covered and migration->assumed from its plan. */
void describe_proof_scope(struct migration *migration, struct arena *arena);
