/* Helm lays a dependency's defaults under the chart's values only while the dependency is on. A
 * value that may come from there has no one default, and changes with the dependency's condition.
 */
#pragma once

#include "render/context.h"

/* The path of such a value among those used; or NULL. */
const struct str *dependencies_switched_value(const struct chart_context *context,
                                              const struct usage *used);
