/* Cuts values down to what some templates use of them. */
#pragma once

#include "template/usage.h"

#include <jansson.h>

/* What becomes of the unused members of a map whose truth counts. */
enum unused_members {
    MEMBERS_MARKED, /* one mark stands for all, which leaves the defaults under them alone */
    MEMBERS_NAMED,  /* each keeps its name, so that later values can delete it with a null */
};

/* A value of which only the truth counts becomes VALUE_STAND_IN, unless it is false or a Boolean.
 */
json_t *narrow_values(struct arena *arena, const json_t *values, const struct usage *usage,
                      enum unused_members unused);

/* usage_add_text() for each string in a value, which may be NULL. */
void usage_add_strings(struct usage *usage, const json_t *value);
