/* report.html: the migration on one page that needs no network. It has three readers: the lead who
 * approves, a product's owner, and someone who asks about one line. */
#pragma once

#include "stage/queries.h"

/* With only, the page is about that product, and no other product moves. */
int emit_report(struct str *out, struct arena *arena, const struct migration *migration,
                struct stage *stage, const struct product *only, enum language language,
                struct diags *diags);
