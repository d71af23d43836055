/* What lies behind an sr_snapshot, and what the library's files ask of each other. */
#pragma once

#include "format.h"
#include "syncrules.h"

#define ALWAYS_INLINE inline __attribute__((always_inline))

struct bytes {
    const uint8_t *ptr;
    size_t len;
};

struct sr_snapshot {
    const uint8_t *file, *cells, *marks;
    uint64_t root;
    bool use_vectors; /* the processor has them; tests switch this off */

    const uint8_t *rules, *layers, *pre_sync;
    uint32_t rule_count, layer_count, pre_sync_count;
    uint32_t reading;
    size_t file_len;
    bool mapped;
};

static inline struct bytes text_at(const sr_snapshot *snapshot, const uint8_t *field)
{
    return (struct bytes){snapshot->file + load32(field + TEXT_OFF), load32(field + TEXT_LEN)};
}

static inline struct bytes section_at(const sr_snapshot *snapshot, enum section section)
{
    return text_at(snapshot, snapshot->file + HEADER_SECTIONS + (size_t)section * TEXT_SIZE);
}

static inline const uint8_t *rule_at(const sr_snapshot *snapshot, uint32_t rule)
{
    return snapshot->rules + (size_t)rule * RULE_SIZE;
}

static inline const uint8_t *layer_at(const sr_snapshot *snapshot, uint32_t layer)
{
    return snapshot->layers + (size_t)layer * LAYER_SIZE;
}

static inline uint32_t rule_layer(const sr_snapshot *snapshot, uint32_t rule)
{
    return load32(rule_at(snapshot, rule) + RULE_PLACE) >> RULE_KIND_BITS;
}

static inline uint32_t rule_kind(const sr_snapshot *snapshot, uint32_t rule)
{
    return load32(rule_at(snapshot, rule) + RULE_PLACE) & RULE_KIND_MASK;
}

/* validate.c: checks everything that the other files trust, and fills in the handle from file and
 * file_len. */
int sr_validate(sr_snapshot *snapshot);

/* validate_group.c: the same for a group whose GROUP_LEN is known to fit. */
bool sr_group_is_valid(const uint8_t *group, uint32_t rule_count);

/* patterns.c: the best of an outcome and those of a chain of groups. With any_will_do, the first
 * that beats it. */
uint32_t sr_patterns_outcome(const sr_snapshot *snapshot, uint32_t groups, struct bytes key,
                             uint32_t outcome, bool any_will_do);

/* nfa.c */
bool sr_nfa_matches(const uint8_t *group, struct bytes key);

/* kvs.c: given a key's chain of kvs lists and the outcome of all its other rules, the outcome for
 * one value; and whether some values are replicated and others are not. */
uint32_t sr_kvs_outcome(const sr_snapshot *snapshot, uint32_t lists, uint32_t key_outcome,
                        struct bytes value);
bool sr_kvs_value_matters(const sr_snapshot *snapshot, uint32_t lists, uint32_t key_outcome);
