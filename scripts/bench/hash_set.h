/* The floor: a set of whole keys, with no prefixes, patterns or precedence. It holds as many of the
 * workload's keys as there are rules. */
#pragma once

#include "workload.h"

struct hash_set {
    struct hash_slot *slots;
    size_t mask;
};

struct hash_set hash_set_create(const struct workload *workload);
bool hash_set_holds(const struct hash_set *set, struct line key);
