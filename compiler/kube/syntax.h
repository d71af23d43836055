/* What the decoder needs to know of JSON and of CBOR. Private to this folder. */
#pragma once

#include "base/buf.h"

/* Each function gives false for malformed bytes. */
struct syntax {
    /* Steps into a list or a map, which *rest starts with. *count is for next() alone. */
    bool (*enter)(struct str *rest, uint64_t *count, bool is_map);
    /* Removes the next value, or key, from *rest. At the end, value->ptr is NULL. */
    bool (*next)(struct str *value, struct str *rest, uint64_t *count);
    bool (*text)(struct str *out, struct arena *arena, struct str value);
    struct str null, truth;
};

extern const struct syntax json_syntax, cbor_syntax;
