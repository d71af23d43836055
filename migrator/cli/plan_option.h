/* --plan OUT: the plan that migrate wrote. */
#pragma once

#include "cli/command.h"
#include "stage/migration.h"

/* Also makes the plan's baseline and kvs separator the defaults for reading sources. */
int option_plan(struct migration *migration, struct invocation *run);
