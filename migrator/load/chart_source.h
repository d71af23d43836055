/* Any Helm chart as a SOURCE: what Helm renders of it, with the lines of its templates. */
#pragma once

#include "helm/package.h"
#include "load/request.h"
#include "rules/source.h"

struct rendered_chart {
    struct str output; /* all that Helm printed */
    configmap_vec configmaps;
};

/* Takes its values and its namespace from input. An empty release is named after the chart. */
int chart_source_render(struct rendered_chart *out, const struct package *package,
                        struct str release, const struct input_options *input,
                        const struct source_options *selection, struct diags *diags);

/* Is it, or does it hold, etcd-sync's chart? */
bool package_has_baseline(const struct package *package);

/* Adds the text of each template that has both a data key and a block, such as an "if". */
void package_list_conditional_rules(str_vec *texts, const struct package *package);
