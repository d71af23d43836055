/* Has Helm render the package, or without Helm works out the values that the file sees. */
#pragma once

#include "render/context.h"

/* Works out the values and, with Helm, the answers and the rendering for this version of the file.
 * The answers are NULL if Helm can render the file, but not our questions. */
int context_render(struct chart_context *context, struct str text, const struct template_tree *tree,
                   struct diags *diags);

/* The values as the file sees them, even if rendering it did not tell: with those given, or else
 * without. With no Helm they are the chart's own, so see obstacles_in_values(). */
int context_find_values(const struct json_t **out, struct chart_context *context, bool given,
                        struct diags *diags);

/* The documents that Helm made of the file. */
struct str context_rendering(const struct chart_context *context);

/* What a template prints in a chart of its own, with these defaults under the values given. */
int context_print(struct str *out, const struct chart_context *context, struct str text,
                  struct str defaults, struct diags *diags);
