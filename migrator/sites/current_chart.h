/* The chart file as it is now, and the two ways to hand over a change to it: a patch, or a branch.
 * The work tree is never touched. */
#pragma once

#include "sites/rollout_input.h"

struct current_chart {
    struct chart chart;
    struct revision revision; /* its repo is NULL for a FILE */
    const char *top;          /* the folder in which git apply takes the patch */
    const char *path;         /* of the file, from there */
};

/* Does the request say where the chart is? */
bool current_chart_is_named(const struct rollout_request *request);

/* Reads the file, or else the chart in git, as the plan read it. May also give
 * CHART_REJECTED. */
int current_chart_read(struct current_chart *out, struct arena *arena,
                       const struct rollout_request *request, const struct migration *migration,
                       struct diags *diags);

/* For a chart that was read at HEAD, in the work tree at top. */
void warn_if_uncommitted(const struct chart *chart, const char *top, struct diags *diags);

/* Fails if no patch can reach it. */
int current_chart_require_file(const struct current_chart *current, struct diags *diags);

int current_chart_patch(struct str *out, struct arena *arena, const struct current_chart *current,
                        struct str bytes, struct diags *diags);

/* "git -C TOP apply", for a shell. */
struct str current_chart_apply_command(struct arena *arena, const struct current_chart *current);

/* Commits the new bytes on the branch that --branch names, and says so in a note. */
int current_chart_commit(struct arena *arena, const struct rollout_request *request,
                         const struct current_chart *current, struct str bytes, const char *message,
                         struct diags *diags);
