/* How many keys of a real dump each change of a diff touches. */
#pragma once

#include "prove/diff.h"

struct touched_keys {
    uint64_t certain;
    uint64_t possible; /* it depends on a value that the dump lacks */
};

/* Gives an item for each change. Each key is tried as a PUT and as a DELETE, under the reading in
 * which the change was found. */
int touched_keys_count(const struct touched_keys **out, struct arena *arena,
                       const struct diff *diff, const struct ruleset sides[SIDE_COUNT],
                       struct str kvs_separator, const char *dump, struct diags *diags);
