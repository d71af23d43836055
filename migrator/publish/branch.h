/* Commits files on branches. Only objects and those branches are written: never the work tree, the
 * index or HEAD. Hooks do not run and commits are not signed.
 *
 * A branch only ever moves forward, so no commit is dropped and a push needs no force:
 *
 *     base    o---o-------------o
 *                  \             \
 *     ours          first---------second      each is its base with our files
 *                        \             \
 *     theirs              review--------merge */
#pragma once

#include "git/git.h"
#include "publish/outdir.h"

#define BRANCH_PREFIX "syncrules/"

enum branch_outcome {
    BRANCH_NEW,
    BRANCH_UPDATED,
    BRANCH_UP_TO_DATE, /* it exists and holds these very files, as after an earlier run */
    BRANCH_NEEDLESS,   /* the base holds them, so no branch is made */
};

struct branch {
    struct revision base;
    const char *repo_name; /* for messages */
    const char *name;      /* without "refs/heads/" */
    const char *message;
    out_file_vec files; /* added or replaced; paths from the top of the tree */
    bool may_update;    /* or else a branch with other content is an error */

    /* From branch_prepare(). */
    enum branch_outcome outcome;
    struct revision own, tip; /* the base with the files; and that with other people's commits */
    const char *start;        /* the branch that the base is, or else its commit */
    const char *earlier;      /* the local or remote branch that it goes on from, or NULL */
    const char *local_commit; /* NULL if there is no local branch yet */
};

typedef VEC(struct branch) branch_vec;

/* Writes the commits, which nothing refers to yet. */
int branch_prepare(struct branch *branch, struct arena *arena, struct diags *diags);

/* Makes or moves the branch, unless someone else has meanwhile. */
int branch_publish(const struct branch *branch, struct diags *diags);

/* "created, from main", for the user. */
struct str branch_outcome_text(struct arena *arena, const struct branch *branch);
