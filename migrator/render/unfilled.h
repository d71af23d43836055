/* What one rendering cannot show: a value that nobody gave, for which Helm prints nothing, and a
 * question to the cluster, which "helm template" answers as if that were empty. */
#pragma once

#include "render/context.h"

#define NO_VALUE "syncrules-no-value"
#define WRAPPED "_syncrules-" /* stands before the name of a template in Helm's errors */

/* The chart's files, changed so that a ConfigMap has NO_VALUE where it prints a missing value. */
file_set files_showing_missing_values(const struct package *package);

/* Of a ConfigMap that was rendered from those files: its text from "data:" on, and whether a
 * missing value shows there. */
struct str rendered_rules(struct str document);
bool rules_lack_value(struct str document);

/* Of a template that prints rules, with the helpers that it uses. */
void warn_of_cluster_questions(const struct chart_context *context, struct str template,
                               struct location loc, struct diags *diags);

/* "tpl" and "get" erase a missing value before anything can see it. If the template uses one, this
 * renders a copy of the chart in which they do not. */
void warn_of_erased_values(const struct chart_context *context, struct str template,
                           struct location loc, const struct helm_call *call, struct diags *diags);
