/* All that a chart file's rendering depends on: its package, the values given, and Helm's answers.
 * Other versions of the file are read in the same context. */
#pragma once

#include "helm/locate.h"
#include "helm/run.h"
#include "render/options.h"
#include "render/outline.h"

struct chart_context {
    struct arena *arena;
    struct chart_options options;
    struct located source;
    assumption_vec assumptions;
    struct helm_call given;   /* as the chart's own values: without any section of an umbrella */
    struct helm_call assumed; /* the same, with what the assumptions change */
    const struct packed_chart *chart; /* NULL if the file lies in none, or --rendered is given */
    struct template_tree tree;        /* of the version that was read first */
    library files;
    bool uses_helm, values_may_change;
    bool others_change_values; /* so the file cannot be rendered without the other templates */
    bool has_one_rendering;    /* and no answers: see chart/read/rendered.h */
    const struct answers *answers;
    const struct json_t *values;   /* as the file sees them; NULL if they are not known */
    const struct json_t *defaults; /* the same without those given; NULL until they are needed */
    struct str rendering;          /* Helm's */
};

int context_create(struct chart_context **out, struct arena *arena, const struct located *source,
                   const struct chart_options *options, struct diags *diags);

/* Loads the package, and the values and assumptions given. */
int context_load(struct chart_context *context, const struct template_tree *tree,
                 struct diags *diags);

/* Works out the values and, with Helm, the answers and the rendering for this version of the file.
 * The answers are NULL if Helm can render the file, but not our questions. */
int context_render(struct chart_context *context, struct str text, const struct template_tree *tree,
                   struct diags *diags);

/* The values as the file would see them, also if it has no action that made us work them out. */
int context_find_values(const struct json_t **out, const struct chart_context *context,
                        struct diags *diags);
int context_find_defaults(struct chart_context *context, struct diags *diags);

/* What the file uses of its chart. */
struct usage context_usage(const struct chart_context *context, struct arena *arena,
                           const struct template_tree *tree);

/* Is it one of the chart's templates, other than the chart file? */
bool context_is_other_template(const struct chart_context *context, struct str path);

/* One of those that seems to hold a labelled ConfigMap besides the baseline; or NULL. */
const char *context_other_source(const struct chart_context *context);

/* Records that only Helm can read this, and gives -1. */
int context_refuse(const struct chart_context *context, struct diags *diags, struct location loc,
                   const char *format, ...) PRINTF_LIKE(4);
