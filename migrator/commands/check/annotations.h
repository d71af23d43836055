/* Diagnostics in the forms that code hosts pin to the lines of a pull request. */
#pragma once

#include "base/diag.h"

/* SARIF 2.1.0, to stdout. complete says whether all input could be read. GitHub refuses a file
 * with a result that has no location, so such a one points at source, a SOURCE argument. */
void print_sarif(const struct diags *diags, const char *source, bool complete);

/* GitHub Actions workflow commands, to stdout. */
void print_github_annotations(const struct diags *diags);
