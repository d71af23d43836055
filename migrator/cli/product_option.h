/* An option that names one of a migration's products. */
#pragma once

#include "cli/command.h"
#include "stage/migration.h"

/* Gives NO_INDEX when the option is absent. An unknown name is an error. */
int option_product(size_t *index, const struct invocation *run, const char *option,
                   const struct migration *migration);
