/* What one rendering of a template of rules cannot show: a value that nobody gave, for which Helm
 * prints nothing, and a question to the cluster, which "helm template" answers as if that were
 * empty. */
#pragma once

#include "render/context.h"

/* Also for the helpers that the file uses. */
void warn_of_cluster_questions(const struct chart_context *context, const struct library_file *file,
                               struct location loc, struct diags *diags);

/* If the file prints anything into its rules, this renders a copy of the chart in which missing
 * values show. */
void warn_of_missing_values(const struct chart_context *context, const struct library_file *file,
                            struct location loc, const struct helm_call *call, struct diags *diags);
