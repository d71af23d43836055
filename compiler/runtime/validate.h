/* Shared by the two halves of validation. */
#pragma once

#include "bits.h"
#include "handle.h"

/* Do count records of size bytes, starting at off, end by limit? No 32-bit field can overflow it.
 */
static inline bool span_fits(uint64_t limit, uint64_t off, uint64_t count, uint32_t size)
{
    return off + count * size <= limit;
}

static inline bool rule_is_valid(uint32_t rule, uint32_t rule_count)
{
    return rule < rule_count || rule == NO_RULE;
}
