/* The layers that a migration must live with. */
#pragma once

#include "chart/chart.h"
#include "workflow/request.h"

/* Those of --with and, when the input is a cluster's dump, its other sources. The input is the
 * baseline, so no layer here is, and a copy of it is left out. */
enum exit_status load_other_layers(struct ruleset *out, struct arena *arena,
                                   const struct input_options *input, const argument_vec *sources,
                                   const struct chart *chart, struct diags *diags);
