/* A dump holds no time of its own, but it is no newer than the oldest file or commit that it is
 * kept in. */
#pragma once

#include "load/gather.h"
#include "rollout/site.h"

/* Sets taken_at and age of the site that was gathered from those arguments. */
int dump_find_time(struct site *site, const argument_vec *arguments,
                   const struct gathering *gathering);
