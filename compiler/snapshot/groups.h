/* The patterns that share a literal start, to as few automata as the state budget allows. */
#pragma once

#include "base/buf.h"
#include "pattern/pattern.h"

struct ranked_pattern {
    const struct pattern *pattern;
    uint32_t rule;
};

/* Appends groups for patterns in rule order, and puts them at the head of the chain *groups. False
 * if they are too large for the format. */
bool groups_write(size_t *groups, struct buf *image, struct str start,
                  const struct ranked_pattern *patterns, size_t count);
