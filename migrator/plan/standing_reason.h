/* Why an entry was never free to move: because of its owner, or of how the chart writes it. */
#pragma once

#include "migration/migration.h"

struct phrase standing_reason(struct arena *arena, const struct migration *migration,
                              const struct entry *entry);
