/* Running another program, such as Helm, so that its answer depends on its arguments alone. */
#pragma once

#include "base/diag.h"

/* The absolute path of a program on PATH, or NULL. */
const char *program_find(struct arena *arena, const char *name);

#define PROGRAM_MAX_SECONDS 120

struct program_call {
    const char *path;
    str_vec arguments;  /* NUL-terminated, without the program's name */
    str_vec variables;  /* "NAME=VALUE". Of our own it gets only PATH and HOME, which shims need. */
    const char *folder; /* to run in; NULL for ours */
    struct str input;   /* its stdin, which no folder ever lists */
    int max_seconds;    /* 0 for PROGRAM_MAX_SECONDS */
};

struct program_result {
    bool succeeded; /* it ended with status 0 */
    struct str output, errors;
};

/* Runs it without a shell, under system_forbid_sockets(). Where the system cannot do that, a note
 * says so, and only the environment keeps HTTP and git offline. Fails only if it cannot be started,
 * does not end in time, or prints more than max_len bytes. */
int program_run(struct program_result *out, struct arena *arena, const struct program_call *call,
                size_t max_len, struct diags *diags);
