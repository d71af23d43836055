/* Ties the baseline as it was rendered to the template's lines. */
#pragma once

#include "chart/chart.h"

/* If both have the same name, weight and rules, gives the rendering our locations. */
bool rendering_agrees(struct configmap *rendering, struct arena *arena,
                      const struct configmap *ours);

/* For one that does not agree: points it at the entries' lines, or else at the file. */
void rendering_relocate(struct configmap *rendering, struct arena *arena,
                        const struct chart *chart);
