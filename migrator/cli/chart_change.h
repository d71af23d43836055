/* The chart file as it is now, and the two ways to hand over a change to it: a patch, or a branch.
 * The work tree is never touched. */
#pragma once

#include "cli/command.h"
#include "stage/migration.h"

/* --repo, --rev, --path, --rendered and --branch. */
extern const struct option chart_change_options[];

struct current_chart {
    struct chart chart;
    struct revision revision; /* its repo is NULL for a FILE */
    const char *top;          /* the folder in which git apply takes the patch */
    const char *path;         /* of the file, from there */
};

/* Does the command line say where the chart is? */
bool current_chart_is_named(const struct invocation *run);

/* Reads the first operand, or else the chart in git, as the plan read it. May also give
 * CHART_REJECTED. */
int current_chart_read(struct current_chart *out, struct invocation *run,
                       const struct migration *migration);

int current_chart_patch(struct str *out, struct invocation *run,
                        const struct current_chart *current, struct str bytes);

/* "git -C TOP apply", for a shell. */
struct str current_chart_apply_command(struct arena *arena, const struct current_chart *current);

/* Commits the new bytes on the branch that --branch names, and says so in a note. */
int current_chart_commit(struct invocation *run, const struct current_chart *current,
                         struct str bytes, const char *message);
