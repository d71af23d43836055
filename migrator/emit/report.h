/* report.html: the whole migration on one page that needs no network, for a two-minute read. */
#pragma once

#include "stage/queries.h"

int emit_report(struct str *out, struct arena *arena, const struct migration *migration,
                struct stage *stage, enum language language, struct diags *diags);
