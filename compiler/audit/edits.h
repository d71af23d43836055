/* The line to add or remove so that one key is treated otherwise. Each function gives NULL if there
 * is none, or if it is barred. */
#pragma once

#include "audit/finding.h"

/* Makes each edit once, so that it stays barred: struct edits edits = {pair, {arena}}. */
struct edits {
    struct pair *pair;
    struct intern identities;
    VEC(struct edit *) all;
};

struct edit *edit_to_ignore(struct edits *edits, const struct item *copy);

/* Copies an item that is left out; by a line in this layer, if no other ignores it. That may take
 * a second edit, and *second is otherwise NULL. */
struct edit *edit_to_copy(struct edit **second, struct edits *edits, const struct item *item,
                          const struct layer *layer);

/* Has the DELETE of a surplus key copied. */
struct edit *edit_to_delete(struct edits *edits, const struct finding *surplus);

/* Has the owner pre-synced before the dependent, which this layer pre-syncs. */
struct edit *edit_to_pre_sync(struct edits *edits, const struct item *owner, struct str dependent,
                              const struct layer *layer);
