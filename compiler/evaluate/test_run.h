/* Holds rules to expected verdicts. */
#pragma once

#include "evaluate/decider.h"
#include "evaluate/expectation.h"

struct test_result {
    const struct expectation *test;
    struct verdict verdict;
    bool passed;
};

struct test_run {
    VEC(struct test_result) results;
    size_t failed_count;
};

/* The result borrows the expectations. */
struct test_run test_run(struct arena *arena, struct decider *decider,
                         const expectation_vec *tests);

/* The case that just this verdict passes. */
struct expectation expectation_of_verdict(const struct verdict *verdict);
