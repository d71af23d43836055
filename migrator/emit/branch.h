/* Commits files on new branches. Only objects and new references are written: never the work tree,
 * the index, HEAD or a branch that exists. Hooks do not run and commits are not signed. */
#pragma once

#include "emit/outdir.h"
#include "git/git.h"

enum branch_outcome {
    BRANCH_NEW,
    BRANCH_UP_TO_DATE, /* it exists and holds these very files, as after an earlier run */
    BRANCH_NEEDLESS,   /* the base holds them, so no branch is made */
};

struct branch {
    struct revision base;
    const char *repo_name; /* for messages */
    const char *name;      /* without "refs/heads/" */
    const char *message;
    out_file_vec files; /* added or replaced; paths from the top of the tree */

    enum branch_outcome outcome; /* set by branches_check() and branches_create() */
};

typedef VEC(struct branch) branch_vec;

/* Writes nothing. Records an error for every name that is taken and every path that is blocked. */
int branches_check(branch_vec *branches, struct diags *diags);

/* Checks them all, then makes those that are BRANCH_NEW. After a failure half way, another run
 * makes the rest. */
int branches_create(branch_vec *branches, struct diags *diags);

/* "created", "already up to date" or "not needed: ...", for the user. */
const char *branch_outcome_text(enum branch_outcome outcome);
