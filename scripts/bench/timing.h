/* Timing in CPU time, with the contenders taking turns so that all meet the same noise. */
#pragma once

#include "workload.h"

struct contender {
    const char *name;
    uint64_t (*pass)(const void *subject); /* returns something that depends on all its work */
    const void *subject;
    double best_ns;
};

double cpu_ns(void);

/* Prints "NAME NS" for each contender: its best pass, divided by the operations in a pass. */
void race(struct contender *contenders, size_t count, size_t operation_count);
