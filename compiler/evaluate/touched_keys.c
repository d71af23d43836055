#include "evaluate/touched_keys.h"

#include "evaluate/decider.h"
#include "events/events.h"

struct counter {
    const struct diff *diff;
    struct decider (*deciders)[SIDE_COUNT]; /* by reading; open only where a change needs it */
    struct intern pairs;                    /* numbered as the changes are */
    struct intern values;                   /* of the witnesses, to stand in for missing ones */
    struct touched_keys *touched;
    uint64_t *counted_at; /* by change: the number of the last key that was counted */
    uint64_t key_number;
};

static size_t number_pair(struct counter *counter, const struct verdict verdicts[SIDE_COUNT],
                          bool add)
{
    const void *pair[] = {verdicts[BEFORE].rule, verdicts[AFTER].rule};
    struct str key = INTERN_KEY(pair, COUNT_OF(pair));
    return add ? intern_add(&counter->pairs, key, NULL) : intern_find(&counter->pairs, key);
}

/* False if the verdicts depend on a value that the event lacks. */
static bool count_event(struct counter *counter, const struct event *event, unsigned reading,
                        bool guessed)
{
    struct verdict verdicts[SIDE_COUNT];
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        struct decider *decider = &counter->deciders[reading][side];
        /* A guess is a witness's value, which speaks for opaque lines too. */
        sr_event guess = decider_event(event);
        verdicts[side] = guessed ? decider_verdict(decider, sr_decide(decider->snapshot, &guess))
                                 : decider_decide(decider, event);
        if (verdicts[side].action == ACTION_UNKNOWN)
            return false;
    }
    size_t index = number_pair(counter, verdicts, false);
    if (index != INTERN_ABSENT && counter->diff->changes.items[index].reading == reading &&
        counter->counted_at[index] != counter->key_number) {
        counter->counted_at[index] = counter->key_number;
        ++*(guessed ? &counter->touched[index].possible : &counter->touched[index].certain);
    }
    return true;
}

static void count_key(struct counter *counter, struct event seen, unsigned reading)
{
    struct event put = {.type = EVENT_PUT,
                        .key = seen.key,
                        .value = seen.value,
                        .value_unknown = seen.value_unknown || seen.type == EVENT_DELETE};
    count_event(counter, &(struct event){EVENT_DELETE, seen.key}, reading, false);
    if (count_event(counter, &put, reading, false))
        return;
    VEC_EACH (const struct str, value, &counter->values.keys)
        count_event(counter, &(struct event){.type = EVENT_PUT, .key = seen.key, .value = *value},
                    reading, true);
}

static int prepare(struct counter *counter, struct arena *arena,
                   const struct ruleset sides[SIDE_COUNT], struct str kvs_separator,
                   struct diags *diags)
{
    VEC_EACH (const struct change, change, &counter->diff->changes) {
        number_pair(counter, change->verdicts, true);
        intern_add(&counter->values, change->event.value, NULL);
        for (enum side side = 0; side < SIDE_COUNT; side++) {
            struct decider *decider = &counter->deciders[change->reading][side];
            if (!decider->snapshot && decider_compile(decider, arena, &sides[side], change->reading,
                                                      kvs_separator, diags) < 0)
                return -1;
        }
    }
    return 0;
}

int touched_keys_count(const struct touched_keys **out, struct arena *arena,
                       const struct diff *diff, const struct ruleset sides[SIDE_COUNT],
                       struct str kvs_separator, const char *dump, struct diags *diags)
{
    struct decider deciders[READING_COUNT][SIDE_COUNT] = {0};
    struct counter counter = {.diff = diff,
                              .deciders = deciders,
                              .pairs = {arena},
                              .values = {arena},
                              .touched =
                                  ARENA_ARRAY(arena, struct touched_keys, diff->changes.count),
                              .counted_at = ARENA_ARRAY(arena, uint64_t, diff->changes.count)};
    struct stream *stream;
    if (prepare(&counter, arena, sides, kvs_separator, diags) < 0 ||
        stream_open(&stream, arena, dump, STREAM_NO_LIMIT, diags) < 0)
        return -1;

    struct event_reader *reader = event_reader_create(arena, stream, diags);
    struct event event;
    int status;
    while ((status = event_read(&event, reader)) > 0) {
        counter.key_number++;
        for (unsigned reading = 0; reading < READING_COUNT; reading++)
            if (deciders[reading][BEFORE].snapshot)
                count_key(&counter, event, reading);
    }
    *out = counter.touched;
    return status;
}
