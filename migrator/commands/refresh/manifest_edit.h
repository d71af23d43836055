/* Writes a refreshed sheet into its file. Only guards and their annotation are touched: every other
 * byte, and so every comment, stays as its authors wrote it. */
#pragma once

#include "commands/refresh/sheet.h"

/* Makes *bytes, the content of refreshed->file, hold `refreshed` where it held `present`. That is
 * NULL for a new override, which is added as a last document. */
int manifest_edit(struct str *bytes, struct arena *arena, const struct sheet *present,
                  const struct sheet *refreshed, struct diags *diags);

/* The lines of a that b lacks. Either may be NULL. */
sheet_line_vec sheet_minus(struct arena *arena, const struct sheet *a, const struct sheet *b);
