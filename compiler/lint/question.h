/* What a lint asks about each region where a changed rule can match. */
#pragma once

#include "prove/region.h"

struct lint_question {
    const char *subject; /* completes "the search for ..." */
    void *context;       /* passed to each function */

    /* Is there anything to ask? It gets a region, or a part of one, that is not prepared yet, and
     * may drop matches that cannot change the answer. */
    bool (*is_open)(struct region *region, void *context);

    /* It may be called again for the same events. False ends the walk. */
    bool (*ask)(struct region *region, void *context);

    /* Might a key that matches two patterns still show something new? NULL means never. */
    bool (*needs_two_patterns)(const struct region *region, void *context);

    /* As in struct walk; either may be NULL. */
    void (*give_up)(const struct region *region, void *context);
    const bool *done;
};
