/* What migrate tells the user when it has finished. */
#pragma once

#include "stage/migration.h"

/* only is the product of --only, or NULL. */
void print_migrate_summary(struct arena *arena, const struct migration *migration,
                           const struct product *only, const char *out);
