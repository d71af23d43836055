/* Outputs for the tests of OUT. Each generation has other contents, and a product of its own. */
#pragma once

#include "publish/outdir.h"

out_file_vec sample_output(struct arena *arena, int generation);

/* Opens, commits and unlocks, as one run does. */
int sample_output_write(const char *path, int generation, struct diags *diags);

/* Does the folder hold this generation, whole, and nothing else? */
bool sample_output_is_in(const char *path, int generation);

/* The names in a folder, sorted and parted by spaces. */
struct str folder_names(const char *path);
