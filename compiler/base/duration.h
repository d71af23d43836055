/* Lengths of time, in seconds, written as "90s", "30m", "2d" or "1h30m". */
#pragma once

#include "base/str.h"

/* Takes "0" too. False for anything else without a unit, and for more than a thousand years. */
bool duration_parse(int64_t *seconds, struct str text);

/* The inverse, for a length that is not negative. */
struct str duration_text(struct arena *arena, int64_t seconds);
