/* The first peer: one block-mode Hyperscan database, whose callback keeps the lowest rank. */
#pragma once

#include "workload.h"

/* Hyperscan either anchors literal rules itself, or finds them anywhere ("floating") and leaves the
 * callback to check their offset. Which is faster, and which is smaller, depends on the rules. */
struct hyperscan {
    const struct workload *workload;
    struct hs_database *database;
    struct hs_scratch *scratch;
    uint32_t *required_end; /* floating only, by rank: where a literal must end; 0 for a pattern */
    char *serialized;
    size_t serialized_len;
    double compile_ns;
};

/* With a cache path, a database compiled from the same rules before is read back, with its time. */
struct hyperscan hyperscan_create(const struct workload *workload, bool floating,
                                  const char *cache);

uint32_t hyperscan_rank(const struct hyperscan *hyperscan, struct line key);

/* The same without patterns, as for a DELETE. */
uint32_t hyperscan_literal_rank(const struct hyperscan *hyperscan, struct line key);

/* Deserializes the database and frees it. A pass for timing.h. */
uint64_t hyperscan_reload(const void *hyperscan);
