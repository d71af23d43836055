/* Writes a refreshed layer into its file. Only guards and their annotation are touched: every other
 * byte, and so every comment, stays as its authors wrote it. */
#pragma once

#include "commands/refresh/file_layer.h"

/* Makes *bytes, the content of refreshed->file, hold `refreshed` where it held `present`. That is
 * NULL for a new override, which is added as a last document. */
int manifest_edit(struct str *bytes, struct arena *arena, const struct file_layer *present,
                  const struct file_layer *refreshed, struct diags *diags);

/* The lines of a that b lacks. Either may be NULL. */
file_line_vec file_layer_minus(struct arena *arena, const struct file_layer *a,
                               const struct file_layer *b);
