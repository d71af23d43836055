/* eval's summary. */
#pragma once

#include "evaluate/tally.h"
#include "json/build.h"

void print_tally(struct arena *arena, const struct tally *tally);
json_t *json_tally(struct arena *arena, const struct tally *tally);
