/* eval's summary. */
#pragma once

#include "evaluate/tally.h"
#include "json/build.h"

/* Opaque says whether the kvs lines are. */
void print_tally(struct arena *arena, const struct tally *tally, bool opaque);
json_t *json_tally(struct arena *arena, const struct tally *tally);
