/* What the commands that prove something have in common. */
#pragma once

#include "cli/command.h"

/* --budget. */
extern const struct option proof_options[];

int load_budget(uint64_t *budget, const struct invocation *run);
