/* Whole files. Each function records its own error, naming the path, and returns -1. */
#pragma once

#include "base/diag.h"

/* Reads a file or a pipe ("-" is stdin), NUL-terminated. More than max_len bytes is an error. */
int file_read(struct str *out, struct arena *arena, const char *path, size_t max_len,
              struct diags *diags);

/* Writes beside path, syncs, renames and syncs the folder: readers see the old file or the new
 * one, whole, and a process that has mapped the old one keeps it. The mode and the owner stay. */
int file_replace(const char *path, struct str content, struct diags *diags);

struct file_content {
    const char *path;
    struct str content;
};

/* The same for files of one folder that belong together: all are written before any is renamed. */
int file_replace_all(const struct file_content *files, size_t count, struct diags *diags);

/* Writes and syncs a file that must not exist yet; on failure it is removed. */
int file_create(const char *path, struct str content, struct diags *diags);

/* mkdir -p. */
int folder_create(const char *path, struct diags *diags);

/* Makes the folder's list of names durable. */
int folder_sync(const char *path, struct diags *diags);

const char *path_join(struct arena *arena, const char *folder, const char *name);

/* The same, but an absolute path stays as it is. */
const char *path_from(struct arena *arena, const char *folder, const char *path);

/* The way from a folder, which need not exist yet, to a file. Both are taken without their links.
 */
const char *path_relative(struct arena *arena, const char *folder, const char *file);

/* The same by the names alone. from is empty, or ends in a slash. */
const char *path_way(struct arena *arena, struct str from, struct str to);

/* Without links, and absolute as far as it exists. */
const char *path_real(struct arena *arena, const char *path);

/* The folder that holds path: "." for a bare name. */
const char *path_parent(struct arena *arena, const char *path);

/* What follows its last slash. */
const char *path_name(const char *path);
