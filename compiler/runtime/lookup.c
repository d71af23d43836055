/* Deciding events. The trie gives the outcome of all literal rules in all layers, and for a DELETE
 * that is the answer. For a PUT, patterns and then kvs rules may still beat it.
 *
 * The trie leads from a key to its mark: the longest string that starts the key and that some rule
 * names.
 *
 * The descent looks only at the bytes on which nodes branch, one cell for each. That finds the only
 * path that can fit. One comparison with the last mark on it then tells how far it really does. */
#include "vector.h"

/* Keys of a batch whose descents overlap, so that they wait for memory together. */
enum { WINDOW = 16 };

static inline struct bytes key_of(const char *key, size_t len)
{
    return (struct bytes){(const uint8_t *)(key ? key : ""), len};
}

/* The mark sought is this one or one of its ancestors. */
static inline const uint8_t *trie_descend(const sr_snapshot *snapshot, struct bytes key)
{
    uint64_t cell = snapshot->root;
    for (size_t off = cell_skip(cell); off < key.len; off += 1 + cell_skip(cell)) {
        uint8_t byte = key.ptr[off];
        uint64_t child = load64(snapshot->cells + (cell_base(cell) + byte) * CELL_SIZE);
        if (cell_label(child) != byte)
            break;
        cell = child;
    }
    return snapshot->marks + cell_mark_off(cell);
}

static inline size_t common_len(const uint8_t *a, const uint8_t *b, size_t len)
{
    size_t off = 0;
    if (len < 8) {
        while (off < len && a[off] == b[off])
            off++;
        return off;
    }
    for (size_t last = len - 8;; off = off + 8 < last ? off + 8 : last) {
        uint64_t difference = load64(a + off) ^ load64(b + off);
        if (difference)
            return off + (size_t)__builtin_ctzll(difference) / 8;
        if (off == last)
            return len;
    }
}

/* At least the mark's length if the key starts with it; otherwise, where the two part. */
static ALWAYS_INLINE size_t matched_len(const sr_snapshot *snapshot, const uint8_t *mark,
                                        struct bytes key)
{
    size_t len = load32(mark + MARK_LEN) < key.len ? load32(mark + MARK_LEN) : key.len;
#ifdef VECTORS_COMPILED
    /* A short mark is compared along with whatever follows it in the file. */
    if (snapshot->use_vectors && key.len >= VECTOR_LEN)
        return sr_vector_common_len(key.ptr, mark + MARK_BYTES,
                                    len > VECTOR_LEN ? len : VECTOR_LEN);
#else
    (void)snapshot;
#endif
    return common_len(key.ptr, mark + MARK_BYTES, len);
}

static ALWAYS_INLINE const uint8_t *trie_confirm(const sr_snapshot *snapshot, const uint8_t *mark,
                                                 struct bytes key)
{
    for (size_t matched = matched_len(snapshot, mark, key); load32(mark + MARK_LEN) > matched;)
        mark = snapshot->file + load32(mark + MARK_PARENT);
    return mark;
}

static ALWAYS_INLINE const uint8_t *find_mark(const sr_snapshot *snapshot, struct bytes key)
{
    return trie_confirm(snapshot, trie_descend(snapshot, key), key);
}

/* field is MARK_PUT or MARK_DELETE. */
static inline uint32_t literal_outcome(const uint8_t *mark, size_t field, struct bytes key)
{
    return load32(mark + field + (load32(mark + MARK_LEN) == key.len ? 4 : 0));
}

static inline uint32_t with_patterns(const sr_snapshot *snapshot, const uint8_t *mark,
                                     struct bytes key, uint32_t outcome, bool any_will_do)
{
    uint32_t groups = load32(mark + MARK_GROUPS);
    return groups ? sr_patterns_outcome(snapshot, groups, key, outcome, any_will_do) : outcome;
}

static sr_action action_of(uint32_t outcome, sr_event_type type)
{
    sr_action replicating = type == SR_DELETE ? SR_ACTION_DELETE : SR_ACTION_SYNC;
    return outcome_replicates(outcome) ? replicating : SR_ACTION_IGNORE;
}

/* Patterns only ever replicate, so where no filter applies it does not matter which rule wins. */
static inline bool replicates_without_kvs(const sr_snapshot *snapshot, const uint8_t *mark,
                                          struct bytes key)
{
    uint32_t outcome = literal_outcome(mark, MARK_PUT, key);
    return outcome_replicates(outcome) ||
           outcome_replicates(with_patterns(snapshot, mark, key, outcome, true));
}

/* value is NULL when it is not known. */
static sr_action action_with_kvs(const sr_snapshot *snapshot, const uint8_t *mark, struct bytes key,
                                 const struct bytes *value)
{
    uint32_t lists = load32(mark + MARK_KVS);
    uint32_t outcome =
        with_patterns(snapshot, mark, key, literal_outcome(mark, MARK_PUT, key), false);
    struct bytes searched = {0};
    if ((!value || value->len) && sr_kvs_value_matters(snapshot, lists, outcome)) {
        if (!value)
            return SR_ACTION_UNKNOWN;
        searched = *value;
    }
    return action_of(sr_kvs_outcome(snapshot, lists, outcome, searched), SR_PUT);
}

bool sr_should_sync_put(const sr_snapshot *snapshot, const char *key, size_t key_len,
                        const void *value, size_t value_len)
{
    struct bytes bytes = key_of(key, key_len);
    const uint8_t *mark = find_mark(snapshot, bytes);
    if (!load32(mark + MARK_KVS))
        return replicates_without_kvs(snapshot, mark, bytes);
    return action_with_kvs(snapshot, mark, bytes, &(struct bytes){value, value_len}) ==
           SR_ACTION_SYNC;
}

bool sr_should_sync_delete(const sr_snapshot *snapshot, const char *key, size_t key_len)
{
    struct bytes bytes = key_of(key, key_len);
    return outcome_replicates(literal_outcome(find_mark(snapshot, bytes), MARK_DELETE, bytes));
}

static inline sr_action action_at(const sr_snapshot *snapshot, const uint8_t *mark,
                                  const sr_event *event)
{
    struct bytes key = key_of(event->key, event->key_len);
    if (event->type == SR_DELETE)
        return action_of(literal_outcome(mark, MARK_DELETE, key), SR_DELETE);
    if (!load32(mark + MARK_KVS))
        return replicates_without_kvs(snapshot, mark, key) ? SR_ACTION_SYNC : SR_ACTION_IGNORE;
    struct bytes value = {event->value, event->value_len};
    return action_with_kvs(snapshot, mark, key, event->type == SR_PUT ? &value : NULL);
}

static ALWAYS_INLINE sr_verdict verdict_at(const sr_snapshot *snapshot, const uint8_t *mark,
                                           const sr_event *event)
{
    struct bytes key = key_of(event->key, event->key_len);
    uint32_t outcome =
        literal_outcome(mark, event->type == SR_DELETE ? MARK_DELETE : MARK_PUT, key);
    if (event->type != SR_DELETE) {
        outcome = with_patterns(snapshot, mark, key, outcome, false);
        uint32_t lists = load32(mark + MARK_KVS);
        if (lists && event->type != SR_PUT && sr_kvs_value_matters(snapshot, lists, outcome))
            return (sr_verdict){.action = SR_ACTION_UNKNOWN, .layer = SR_NONE, .rule = SR_NONE};
        if (lists) {
            struct bytes value = {event->value, event->type == SR_PUT ? event->value_len : 0};
            outcome = sr_kvs_outcome(snapshot, lists, outcome, value);
        }
    }
    if (outcome == NO_OUTCOME)
        return (sr_verdict){.action = SR_ACTION_IGNORE, .layer = SR_NONE, .rule = SR_NONE};
    uint32_t rule = outcome_rule(outcome);
    return (sr_verdict){.action = action_of(outcome, event->type),
                        .layer = rule_layer(snapshot, rule),
                        .rule = rule};
}

sr_verdict sr_decide(const sr_snapshot *snapshot, const sr_event *event)
{
    return verdict_at(snapshot, find_mark(snapshot, key_of(event->key, event->key_len)), event);
}

/* Finds the marks of as many events as fit in a window, and returns their number. */
static size_t find_marks(const uint8_t *marks[WINDOW], const sr_snapshot *snapshot,
                         const sr_event *events, size_t count)
{
    count = count < WINDOW ? count : WINDOW;
    for (size_t i = 0; i < count; i++) {
        marks[i] = trie_descend(snapshot, key_of(events[i].key, events[i].key_len));
        __builtin_prefetch(marks[i]);
        __builtin_prefetch(marks[i] + 64);
    }
    for (size_t i = 0; i < count; i++)
        marks[i] = trie_confirm(snapshot, marks[i], key_of(events[i].key, events[i].key_len));
    return count;
}

void sr_action_batch(const sr_snapshot *snapshot, const sr_event *events, size_t count,
                     sr_action *actions)
{
    const uint8_t *marks[WINDOW];
    for (size_t done = 0; done < count;) {
        size_t found = find_marks(marks, snapshot, events + done, count - done);
        for (size_t i = 0; i < found; i++, done++)
            actions[done] = action_at(snapshot, marks[i], &events[done]);
    }
}

void sr_decide_batch(const sr_snapshot *snapshot, const sr_event *events, size_t count,
                     sr_verdict *verdicts)
{
    const uint8_t *marks[WINDOW];
    for (size_t done = 0; done < count;) {
        size_t found = find_marks(marks, snapshot, events + done, count - done);
        for (size_t i = 0; i < found; i++, done++)
            verdicts[done] = verdict_at(snapshot, marks[i], &events[done]);
    }
}
