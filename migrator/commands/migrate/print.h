/* What migrate tells the user when it has finished. */
#pragma once

#include "commands/migrate/migrate.h"

void print_migrate_summary(struct arena *arena, const struct migrate_result *result,
                           const char *out);
