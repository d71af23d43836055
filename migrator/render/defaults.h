/* The defaults that a product's chart needs, to come out as etcd-sync's does on every site. */
#pragma once

#include "render/context.h"

/* Has each value that the template text names one default, for every site and either Helm? A null
 * is read differently by Helm 3 and 4, and a dependency's defaults are there only while it is on.
 */
bool defaults_are_sure(const struct chart_context *context, struct str text);

/* As JSON, the values that the text names: those given, or else the defaults. One that is only
 * tested may be secret, so each of its texts becomes VALUE_STAND_IN. */
int values_needed(struct str *out, struct arena *arena, struct chart_context *context,
                  struct str text, bool given, struct diags *diags);

/* The path of a value that the text names, and whose default is not that in `old`; or nothing. A
 * deleted one counts only if the text still_used names it too. */
int defaults_find_change(struct str *path, struct chart_context *context, struct str text,
                         const json_t *old, struct str still_used, struct diags *diags);
