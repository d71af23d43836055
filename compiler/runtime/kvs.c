/* Rules about values. A key's mark leads to the kvs rules that fit the key, so all that is left
 * is to look for their substrings. */
#include "handle.h"

#include <string.h>

/* A real value, or a made-up one: two substrings with a byte between them that no rule holds. */
struct value {
    struct bytes first, second;
};

struct entries {
    const uint8_t *at, *end;
};

struct question {
    const sr_snapshot *snapshot;
    uint32_t lists, key_outcome;
};

static const uint8_t *first_list(const struct question *question)
{
    return question->snapshot->file + question->lists;
}

/* NULL after the last. */
static const uint8_t *next_list(const struct question *question, const uint8_t *list)
{
    return load32(list + KVS_NEXT) ? question->snapshot->file + load32(list + KVS_NEXT) : NULL;
}

static uint32_t entry_outcome(const uint8_t *entry)
{
    return load32(entry + ENTRY_OUTCOME);
}

static struct bytes entry_substring(const struct question *question, const uint8_t *entry)
{
    return text_at(question->snapshot, entry + ENTRY_SUBSTRING);
}

static struct entries concluding_entries(const uint8_t *list)
{
    size_t count = load32(list + KVS_CONCLUDING_COUNT);
    return (struct entries){list + KVS_ENTRIES, list + KVS_ENTRIES + count * ENTRY_SIZE};
}

/* The list's filters, from the first that comes after the outcome. */
static struct entries filters_after(const uint8_t *list, uint32_t outcome)
{
    size_t count = load32(list + KVS_FILTER_COUNT);
    struct entries filters = {concluding_entries(list).end};
    filters.end = filters.at + count * ENTRY_SIZE;
    while (count) {
        size_t half = count / 2;
        bool passed = entry_outcome(filters.at + half * ENTRY_SIZE) <= outcome;
        filters.at += passed ? (half + 1) * ENTRY_SIZE : 0;
        count = passed ? count - half - 1 : half;
    }
    return filters;
}

static bool has_entry_below(struct entries entries, uint32_t limit)
{
    return entries.at < entries.end && entry_outcome(entries.at) < limit;
}

static bool contains(struct bytes haystack, struct bytes needle)
{
    if (!needle.len || !haystack.len)
        return !needle.len;
    /* A made-up value is usually the substring itself, and memmem is slow to start. */
    if (needle.len == haystack.len)
        return memcmp(haystack.ptr, needle.ptr, needle.len) == 0;
    return memmem(haystack.ptr, haystack.len, needle.ptr, needle.len);
}

/* The first outcome below limit whose substring the value holds, or else limit. */
static uint32_t first_match(const struct question *question, struct entries entries, uint32_t limit,
                            const struct value *value)
{
    for (; has_entry_below(entries, limit); entries.at += ENTRY_SIZE) {
        struct bytes substring = entry_substring(question, entries.at);
        if (contains(value->first, substring) || contains(value->second, substring))
            return entry_outcome(entries.at);
    }
    return limit;
}

/* The rule that concludes the first layer, before that layer's filter has had its say. */
static uint32_t winner_for(const struct question *question, const struct value *value)
{
    uint32_t winner = question->key_outcome;
    for (const uint8_t *list = first_list(question); list; list = next_list(question, list))
        winner = first_match(question, concluding_entries(list), winner, value);
    return winner;
}

/* The filters that apply to a winner are those between it and this outcome. */
static uint32_t filter_limit(const sr_snapshot *snapshot, uint32_t winner)
{
    uint32_t rule = outcome_rule(winner);
    if (!outcome_replicates(winner) || (snapshot->reading & FORMAT_EQUAL_IS_FINAL &&
                                        rule_kind(snapshot, rule) == FORMAT_KIND_SYNC_EQUAL))
        return winner;
    const uint8_t *layer = layer_at(snapshot, rule_layer(snapshot, rule));
    return outcome_make(load32(layer + LAYER_RULES_END), false);
}

static uint32_t filtered(const struct question *question, uint32_t winner,
                         const struct value *value)
{
    uint32_t limit = filter_limit(question->snapshot, winner), filter = limit;
    for (const uint8_t *list = first_list(question); list; list = next_list(question, list))
        filter = first_match(question, filters_after(list, winner), filter, value);
    return filter < limit ? filter : winner;
}

static bool replicates(const struct question *question, const struct value *value)
{
    return outcome_replicates(filtered(question, winner_for(question, value), value));
}

uint32_t sr_kvs_outcome(const sr_snapshot *snapshot, uint32_t lists, uint32_t key_outcome,
                        struct bytes value)
{
    struct question question = {.snapshot = snapshot, .lists = lists, .key_outcome = key_outcome};
    struct value whole = {value};
    return filtered(&question, winner_for(&question, &whole), &whole);
}

/* Does the outcome replicate, with no filter that could stop it? */
static bool always_replicates(const struct question *question, uint32_t outcome)
{
    uint32_t limit = filter_limit(question->snapshot, outcome);
    for (const uint8_t *list = first_list(question); list; list = next_list(question, list))
        if (has_entry_below(filters_after(list, outcome), limit))
            return false;
    return outcome_replicates(outcome);
}

/* Given a value that the winner replicates, does adding one of its filters' substrings stop it? */
static bool can_be_filtered(const struct question *question, uint32_t winner, struct value value)
{
    uint32_t limit = filter_limit(question->snapshot, winner);
    for (const uint8_t *list = first_list(question); list; list = next_list(question, list)) {
        struct entries filters = filters_after(list, winner);
        for (; has_entry_below(filters, limit); filters.at += ENTRY_SIZE) {
            value.second = entry_substring(question, filters.at);
            if (!replicates(question, &value))
                return true;
        }
    }
    return false;
}

/* A value keeps its action when it is cut down to the substrings of its winner and of its filter,
 * so only values of at most two substrings need trying. */
bool sr_kvs_value_matters(const sr_snapshot *snapshot, uint32_t lists, uint32_t key_outcome)
{
    struct question question = {.snapshot = snapshot, .lists = lists, .key_outcome = key_outcome};
    struct value value = {0};
    uint32_t winner = winner_for(&question, &value);
    bool when_empty = outcome_replicates(filtered(&question, winner, &value));
    if (when_empty && can_be_filtered(&question, winner, value))
        return true;

    for (const uint8_t *list = first_list(&question); list; list = next_list(&question, list)) {
        struct entries rivals = concluding_entries(list);
        for (; has_entry_below(rivals, winner); rivals.at += ENTRY_SIZE) {
            uint32_t rival = entry_outcome(rivals.at);
            value.first = entry_substring(&question, rivals.at);
            if ((when_empty && always_replicates(&question, rival)) ||
                winner_for(&question, &value) != rival)
                continue;
            if (outcome_replicates(filtered(&question, rival, &value)) != when_empty ||
                (when_empty && can_be_filtered(&question, rival, value)))
                return true;
        }
    }
    return false;
}
