#pragma once

#include "render/context.h"

/* Loads the package, and the values and assumptions given. */
int context_load(struct chart_context *context, const struct template_tree *tree,
                 struct diags *diags);

/* Only its first step: parses the chart's other templates into context->files. */
void context_parse_library(struct chart_context *context);
