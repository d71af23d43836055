/* Helm 3 keeps a default that is null, and Helm 4 drops it. A chart that is to act alike under
 * both must have the null written, whichever of them told us the defaults. */
#pragma once

#include "render/context.h"

/* Adds to the file's defaults the nulls that its chart and the umbrellas have written. */
int null_defaults_restore(json_t *defaults, const struct chart_context *context,
                          struct diags *diags);

/* The paths of the defaults over which an umbrella has a null. Helm 3 deletes them; Helm 4 does so
 * only at a site whose values have a section for the chart. */
str_vec null_defaults_deleted(const struct chart_context *context);
