/* PR.md: the description of one product's pull request, with the commands of its rollout. */
#pragma once

#include "stage/queries.h"

int emit_pull_request(struct str *out, struct arena *arena, const struct migration *migration,
                      struct stage *stage, const struct product *product, enum language language,
                      struct diags *diags);
