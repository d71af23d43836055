#pragma once

#include "publish/branch.h"

#include <stdio.h>

/* What became of it, and the commands that push it and open its pull request. body is the file with
 * the text of that, or NULL for the commit's own. */
void print_branch(FILE *stream, struct arena *arena, const struct branch *branch, const char *body);
