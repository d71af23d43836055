/* Numbers distinct byte strings 0, 1, 2... in order of first sight. With an array beside it, it is
 * a hash map whose order is stable: struct intern table = {arena}. */
#pragma once

#include "base/str.h"

#define INTERN_ABSENT SIZE_MAX

struct intern {
    struct arena *arena;
    str_vec keys; /* by number */
    struct intern_slot *slots;
    size_t slot_count;
};

/* Returns the key's number. A new key is copied, and *added (which may be NULL) says so. */
size_t intern_add(struct intern *table, struct str key, bool *added);

/* Returns the key's number, or INTERN_ABSENT. */
size_t intern_find(const struct intern *table, struct str key);

/* The bytes of count objects, as a key. They must have no padding. */
#define INTERN_KEY(objects, count) \
    ((struct str){(const char *)(objects), (count) * sizeof *(objects)})
