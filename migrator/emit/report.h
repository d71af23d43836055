/* report.html: the whole migration on one page that needs no network, for a two-minute read. */
#pragma once

#include "stage/migration.h"

int emit_report(struct str *out, struct arena *arena, const struct migration *migration,
                struct diags *diags);
