/* Files at a revision of a local git repository, read in place and never changed.
 *
 * Only commits, trees and blobs are read, never the index or the work tree, so bare, shallow,
 * sparse, detached and linked repositories are all alike. What cannot be read (a blob that was not
 * fetched, a submodule, an LFS pointer, another user's repository, SHA-256) is refused by name. */
#pragma once

#include "base/file_set.h"

struct repo;
struct git_repository;

/* Opens the repository that holds a folder, given as a path or a file:// URL. It stays open, and
 * libgit2 initialised, until the arena is released. */
int repo_open(struct repo **out, struct arena *arena, const char *where, struct diags *diags);

/* For the folders that wrap more of libgit2. It still belongs to repo. */
struct git_repository *repo_handle(const struct repo *repo);

/* What libgit2 last complained of on this thread; valid until its next call. */
const char *repo_last_error(void);

/* The folder that was opened, from the top of the work tree: "" or "charts/etcd-sync". */
const char *repo_prefix(const struct repo *repo);

/* The top of the work tree; NULL in a bare repository. */
const char *repo_work_tree(const struct repo *repo);

struct revision {
    const struct repo *repo;
    const char *name;     /* as it was given */
    char commit[41];      /* in hex */
    int64_t committed_at; /* Unix time */
};

/* Takes what git rev-parse takes, and a branch that exists only as origin/NAME. */
int repo_resolve(struct revision *out, const struct repo *repo, const char *name,
                 struct diags *diags);

enum tree_entry_type { TREE_ABSENT, TREE_FILE, TREE_FOLDER };

struct tree_entry {
    enum tree_entry_type type;
    const char *path; /* from the top, without ".", ".." or symbolic links; "" is the top */
};

/* Looks up a path from the top of the tree, following symbolic links that stay inside it. A path
 * that is not there is no error. */
int revision_find(struct tree_entry *out, struct arena *arena, const struct revision *revision,
                  const char *path, struct diags *diags);

/* The same for a path that a user typed. As in git, it starts at the top unless it begins with "./"
 * or "../"; one that is not there is also tried from repo_prefix(). */
int revision_find_typed(struct tree_entry *out, struct arena *arena,
                        const struct revision *revision, const char *path, struct diags *diags);

/* A file's bytes, NUL-terminated. Here a path that is absent, or a folder, is an error. */
int revision_read(struct str *out, struct arena *arena, const struct revision *revision,
                  const char *path, struct diags *diags);

struct tree_listing {
    str_vec files;      /* and symbolic links; paths from the top, NUL-terminated, in git's order */
    str_vec links;      /* those of files that are symbolic links */
    str_vec submodules; /* which were not entered */
};

/* Everything below a folder ("" for the top), at any depth. */
int revision_list(struct tree_listing *out, struct arena *arena, const struct revision *revision,
                  const char *folder, struct diags *diags);

/* Every file below a folder, as a checkout would show it: links are followed, and submodules that
 * were fetched are entered at their recorded commit. file_set_write() makes a copy of them. */
int revision_read_folder(file_set *out, struct arena *arena, const struct revision *revision,
                         const char *folder, struct diags *diags);

/* "REV:PATH", as diagnostics name a file. */
const char *revision_label(struct arena *arena, const struct revision *revision, const char *path);
