/* Missed and surplus keys, each with its likely cause. */
#include "audit/checks.h"

/* A living cluster writes more often than this, so its backup is no later than its last write. */
enum { QUIET_SECONDS = 60 };

struct drift {
    struct findings *findings;
    struct pair *pair;
    const struct expected_keys *expected;
    int64_t copied_revision; /* the primary's latest that the standby is seen to have; or 0 */
};

static int64_t find_copied_revision(const struct pair *pair)
{
    int64_t latest = 0;
    VEC_EACH (const struct item, item, &pair->clusters[PRIMARY].items)
        if (item->present && item->record->revision > latest && item_is_on_both(item) &&
            str_eq(item->record->value, item->twin->record->value))
            latest = item->record->revision;
    return latest;
}

/* Could this write of the primary's have come after the standby's backup? Not if the standby has a
 * later one, or was still writing well after the primary's backup. */
static bool may_lag(const struct drift *drift, const struct record *record)
{
    int64_t primary = drift->pair->clusters[PRIMARY].latest_time;
    int64_t standby = drift->pair->clusters[STANDBY].latest_time;
    return (!record->revision || record->revision > drift->copied_revision) &&
           (!primary || standby - primary <= QUIET_SECONDS);
}

static bool is_past_the_copies(const struct drift *drift, const struct record *record)
{
    return drift->copied_revision && record->revision && may_lag(drift, record);
}

/* How long after the other cluster's last write the object was created; 0 if that is not known. */
static int64_t lead_seconds(const struct pair *pair, const struct item *item)
{
    int64_t other = pair->clusters[item->role == PRIMARY ? STANDBY : PRIMARY].latest_time;
    return other > 0 && item->created_at > 0 ? item->created_at - other : 0;
}

static enum cause why_missed(const struct drift *drift, const struct item *item)
{
    if (!item || item->twin)
        return CAUSE_MISSED_NEWER;
    if (item->fate == FATE_ORPHANED || item->fate == FATE_AT_RISK)
        return CAUSE_MISSED_ORPHANED;
    int64_t lead = lead_seconds(drift->pair, item);
    bool is_newer =
        lead ? lead > 0 && may_lag(drift, item->record) : is_past_the_copies(drift, item->record);
    if (item->arrives_early && lead <= QUIET_SECONDS)
        return CAUSE_MISSED_OWNER_LATER;
    if (is_newer)
        return CAUSE_MISSED_NEWER;
    return item->examined ? CAUSE_MISSED_UNEXPLAINED : CAUSE_MISSED_NOT_EXAMINED;
}

static struct verdict verdict_of(const struct drift *drift, const struct item *item, struct str key)
{
    struct event put = {.type = EVENT_PUT, .key = key, .value_unknown = true};
    return item ? *item->verdict : decider_decide(drift->pair->decider, &put);
}

static void report(const struct drift *drift, struct circumstances common, struct finding finding)
{
    struct decider *globs = drift->expected->globs;
    struct event put = {.type = EVENT_PUT, .key = *finding.key};
    struct verdict listed = globs ? decider_decide(globs, &put) : (struct verdict){0};
    if (listed.rule)
        common.reason =
            drift->expected->reasons[listed.rule - listed.layer->rules[KIND_SYNC_GLOB].items];
    findings_add(drift->findings, common, finding);
}

/* item is NULL for a key that only the monitor knows. */
static void add_missed(const struct drift *drift, const struct str *key, struct item *item)
{
    struct circumstances common = {why_missed(drift, item),
                                   .verdict = verdict_of(drift, item, *key)};
    struct finding finding = {key, item};
    if (common.verdict.action == ACTION_IGNORE)
        common.cause = CAUSE_MISSED_OUT_OF_SCOPE;
    if (item && common.cause <= CAUSE_MISSED_OWNER_LATER) {
        finding.related = item->taken_by ? &item->taken_by->record->key : NULL;
        finding.root = item->root;
    }
    report(drift, common, finding);
}

static void add_surplus(const struct drift *drift, const struct str *key, struct item *item)
{
    struct pair *pair = drift->pair;
    const struct item *primary = cluster_find(&pair->clusters[PRIMARY], *key);
    const struct record *deletion = record_find(&pair->clusters[PRIMARY].store->deleted, *key);
    const struct verdict verdicts[EVENT_COUNT] = {
        verdict_of(drift, item ? item : primary, *key),
        decider_decide(pair->decider, &(struct event){EVENT_DELETE, *key})};
    int64_t lead = item ? lead_seconds(pair, item) : 0;
    struct circumstances common = {CAUSE_SURPLUS_UNEXPLAINED, .verdict = verdicts[EVENT_PUT]};
    struct finding finding = {key, item};
    if (verdicts[EVENT_PUT].action == ACTION_IGNORE) {
        common.cause = CAUSE_SURPLUS_OUT_OF_SCOPE;
    } else if (verdicts[EVENT_DELETE].action != ACTION_DELETE && lead <= QUIET_SECONDS) {
        common.cause = CAUSE_SURPLUS_NOT_DELETED;
        common.related_verdict = verdicts[EVENT_DELETE];
    } else if (lead > 0 || primary || (deletion && is_past_the_copies(drift, deletion))) {
        common.cause = CAUSE_SURPLUS_NEWER;
    }
    report(drift, common, finding);
}

static bool drifts(const struct pair *pair, const struct item *item)
{
    return pair_has_standby(pair) && item && !item->twin && item->verdict->action == ACTION_SYNC;
}

void check_drift(struct findings *findings, struct pair *pair, const struct monitor_report *monitor,
                 const struct expected_keys *expected)
{
    static void (*const add[ROLE_COUNT])(const struct drift *, const struct str *,
                                         struct item *) = {add_missed, add_surplus};
    const str_vec *reported[ROLE_COUNT] = {&monitor->missed, &monitor->surplus};
    struct drift drift = {.findings = findings,
                          .pair = pair,
                          .expected = expected,
                          .copied_revision = find_copied_revision(pair)};
    for (enum role role = 0; role < ROLE_COUNT; role++) {
        VEC_EACH (struct item, item, &pair->clusters[role].items)
            if (drifts(pair, item))
                add[role](&drift, &item->record->key, item);
        VEC_EACH (const struct str, key, reported[role]) {
            struct item *item = cluster_find(&pair->clusters[role], *key);
            if (!drifts(pair, item))
                add[role](&drift, key, item);
        }
    }
}
