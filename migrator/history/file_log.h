/* The commits that changed one file, as "git log --follow" finds them. It goes from parent to
 * parent by itself, because libgit2's walker fails in a shallow clone. */
#pragma once

#include "base/intern.h"

#include <git2.h>

struct file_log {
    git_repository *repo;
    struct intern seen; /* the ids of the commits that were read: {arena} */
    bool cut;
    int64_t since;

    /* Gets the file's id in the commit, and in each parent that has it. */
    void (*on_change)(void *context, const git_commit *commit, const git_oid *file,
                      const git_oid *before, size_t before_count);
    void *context;
};

void file_log_run(struct file_log *walk, const git_oid *start, const char *path);
