/* All that a chart file's rendering depends on: its package, the values given, and Helm's answers.
 * Other versions of the file are read in the same context. */
#pragma once

#include "helm/locate.h"
#include "helm/run.h"
#include "helm/values.h"
#include "render/options.h"
#include "render/outline.h"

/* One file below a "templates" folder. If it does not parse, its tree has no line_starts. */
struct library_file {
    struct str path, bytes;
    struct template_tree tree;
};

struct chart_context {
    struct arena *arena;
    struct chart_options options;
    struct located source;
    assumption_vec assumptions;
    struct helm_call given;   /* as the chart's own values: without any section of an umbrella */
    struct helm_call assumed; /* the same, with what the assumptions change */
    struct str outer;         /* as JSON, the values that an umbrella itself gets (given.h) */
    const struct packed_chart *chart; /* NULL if the file lies in none, or --rendered is given */
    VEC(struct library_file) files;   /* the chart file is the last */
    bool uses_helm, values_may_change;
    bool has_one_rendering; /* and no answers: see chart/read/rendered.h */
    const struct answers *answers;
    const struct json_t *values;     /* as the file sees them; NULL if they are not known */
    const struct json_t *defaults;   /* the same without those given; NULL until they are needed */
    rendered_document_vec documents; /* of the whole chart, from Helm */
    struct str source_name;          /* of the file among those */
};

int context_create(struct chart_context **out, struct arena *arena, const struct located *source,
                   const struct chart_options *options, struct diags *diags);

/* Records that only Helm can read this, and gives -1. */
int context_refuse(const struct chart_context *context, struct diags *diags, struct location loc,
                   const char *format, ...) PRINTF_LIKE(4);
