/* What a ConfigMap's status annotations say, and whether they speak of the version at hand.
 *
 * Annotations survive kubectl apply and the removal of the label, so "accepted" alone proves
 * nothing. */
#pragma once

#include "rules/source.h"

enum observed_status { OBSERVED_NONE, OBSERVED_ACCEPTED, OBSERVED_REJECTED };

struct observed {
    enum observed_status status;
    struct str message;
    int64_t processed_at; /* Unix time; 0 when it is absent or no time */
    struct str staleness; /* why the status is not about this version; empty if it may be */
    bool stale_by_clock;  /* only times say so, which are a hint */
};

struct observed observed_read(struct arena *arena, const struct source *source);

/* Do both we and the annotations accept this very version, and is it there to stay? */
bool observed_is_accepted(const struct observed *observed, const struct source *source);

/* "none", "accepted" or "rejected". */
const char *observed_status_name(enum observed_status status);
