/* The one line that would mend a finding. Each function gives NULL if there is none. */
#pragma once

#include "audit/finding.h"
#include "audit/pair.h"

/* Stops a copy. */
const struct mend *mend_by_ignoring(struct pair *pair, const struct item *copy);

/* Copies an item of the primary that is left out, for the sake of a copy that needs it. */
const struct mend *mend_by_copying(struct pair *pair, const struct item *needed,
                                   const struct item *copy);

/* Has a key's DELETE copied, given the verdicts that it gets now. */
const struct mend *mend_by_deleting(struct pair *pair, struct str key,
                                    const struct verdict verdicts[EVENT_COUNT]);

/* Has the owner pre-synced before the dependent, which this layer pre-syncs. */
const struct mend *mend_by_pre_syncing(struct pair *pair, struct str owner, struct str dependent,
                                       const struct layer *layer);
