/* PR.md: the description of one product's pull request, with the commands of its rollout. */
#pragma once

#include "stage/migration.h"

int emit_pull_request(struct str *out, struct arena *arena, const struct migration *migration,
                      const struct product *product, struct diags *diags);
