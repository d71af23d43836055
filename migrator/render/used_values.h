/* Narrows values to those that some template text uses. The others may be secret. */
#pragma once

#include "render/context.h"

/* The options with which a later command renders the file alike. */
struct chart_options used_options(struct arena *arena, const struct chart_context *context);

/* As JSON: of the values given, or else of the defaults, those that the text uses. */
int used_values(struct str *out, struct arena *arena, struct chart_context *context,
                struct str template_text, bool given, struct diags *diags);
