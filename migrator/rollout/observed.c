#include "rollout/observed.h"

#include "base/timestamp.h"

#include <inttypes.h>

static struct str weight_staleness(struct arena *arena, const struct source *source)
{
    struct str seen = member_value(&source->configmap->annotations, ANNOTATION_OBSERVED_WEIGHT);
    int64_t seen_weight;
    if (!str_to_int64(&seen_weight, seen) || seen_weight == source->weight)
        return STR("");
    if (source->weight < 0)
        return str_printf(arena, "the weight was %" PRId64 " and is now invalid", seen_weight);
    return str_printf(arena, "the weight was %" PRId64 " and is now %" PRId64, seen_weight,
                      source->weight);
}

static struct str content_staleness(struct arena *arena, const struct source *source)
{
    if (source->status == SOURCE_UNSELECTED)
        return STR("the label was removed");
    struct str hash = member_value(&source->configmap->annotations, ANNOTATION_OBSERVED_HASH);
    if (str_starts(hash, STR(HASH_PREFIX)) && !str_eq(hash, source->hash))
        return STR("the data has changed, and no longer has the observed hash");
    return weight_staleness(arena, source);
}

/* etcd-sync's own hash cannot be compared, which leaves managedFields. They give a manager's last
 * write of anything, even of a label, and no time at all for a key that was removed. */
static struct str clock_staleness(struct arena *arena, const struct configmap *configmap,
                                  int64_t processed_at)
{
    struct str hash = member_value(&configmap->annotations, ANNOTATION_OBSERVED_HASH);
    if (configmap->created_at > processed_at)
        return str_printf(arena,
                          "it was created at %s, after it was processed, so its status came with "
                          "a backup or a copy",
                          timestamp_text(arena, configmap->created_at).ptr);
    if (!str_starts(hash, STR(HASH_PREFIX)) && configmap->data_changed_at > processed_at)
        return str_printf(arena,
                          "it was written at %s, after it was processed, perhaps in its data",
                          timestamp_text(arena, configmap->data_changed_at).ptr);
    return STR("");
}

struct observed observed_read(struct arena *arena, const struct source *source)
{
    const member_vec *annotations = &source->configmap->annotations;
    struct observed observed = {.message = member_value(annotations, ANNOTATION_MESSAGE)};
    for (enum observed_status status = OBSERVED_ACCEPTED; status <= OBSERVED_REJECTED; status++)
        if (str_is(member_value(annotations, ANNOTATION_STATUS), observed_status_name(status)))
            observed.status = status;
    timestamp_parse(&observed.processed_at, member_value(annotations, ANNOTATION_PROCESSED_AT));
    if (observed.status == OBSERVED_NONE)
        return observed;
    observed.staleness = content_staleness(arena, source);
    if (!observed.staleness.len && observed.processed_at) {
        observed.staleness = clock_staleness(arena, source->configmap, observed.processed_at);
        observed.stale_by_clock = observed.staleness.len > 0;
    }
    return observed;
}

bool observed_is_accepted(const struct observed *observed, const struct source *source)
{
    return source->status == SOURCE_ACCEPTED && observed->status == OBSERVED_ACCEPTED &&
           !observed->staleness.len && !source->configmap->terminating;
}

const char *observed_status_name(enum observed_status status)
{
    static const char *const names[] = {"none", "accepted", "rejected"};
    return names[status];
}
