/* The four other ways in which the guide's wording can be read. A reading is a set of these bits,
 * from 0 (the default) to READING_COUNT - 1. */
#pragma once

#include "base/diag.h"
#include "rules/kind.h"

enum {
    READING_EQUAL_IS_FINAL = 1,
    READING_NARROW_EXEMPTION = 2,
    READING_FILTER_CONCLUDES = 4,
    READING_GLOB_CROSSES_SLASH = 8,
    READING_BIT_COUNT = 4,
    READING_COUNT = 16,
};

/* By bit position. */
extern const char *const reading_names[READING_BIT_COUNT];

/* Parses "a,b", or "default". */
int reading_parse(unsigned *reading, struct str names, struct diags *diags);

/* The inverse of reading_parse(). */
struct str reading_text(struct arena *arena, unsigned reading);

/* The bits that put a candidate of this kind beyond its layer's filter; any one is enough. */
unsigned reading_exemptions(enum rule_kind candidate, enum event_type event);
