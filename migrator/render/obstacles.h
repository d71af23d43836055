/* Without Helm, a chart is read only where nothing that we have not read could change the result.
 * These record every such thing as an error, and then give -1. */
#pragma once

#include "render/context.h"

int obstacles_in_package(const struct chart_context *context, struct diags *diags);

/* Only those that may give the chart other values than its own, among those that the text uses. */
int obstacles_in_values(const struct chart_context *context, struct str text, struct diags *diags);

/* With only_reached, those in branches that are off do not count. */
int obstacles_in_outline(const struct chart_context *context, const struct outline *outline,
                         bool only_reached, struct diags *diags);
