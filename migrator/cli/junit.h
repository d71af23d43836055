/* JUnit XML, in the form that GitLab, Jenkins and GitHub's report actions read. */
#pragma once

#include "base/diag.h"

#include <stdio.h>

struct junit_case {
    struct str name;
    struct location loc;
    struct str message; /* why it failed, or a remark on one that passed; may be empty */
    struct str detail;
    bool failed;
};

typedef VEC(struct junit_case) junit_case_vec;

/* A diagnostic as a case. It fails if it is at least that severe. */
struct junit_case junit_case_of_diag(struct arena *arena, const struct diag *diag,
                                     enum severity failing);

void junit_print(FILE *stream, struct arena *arena, const char *suite, const junit_case_vec *cases);
