/* What the decoder needs to know of JSON and of CBOR. Private to this folder. */
#pragma once

#include "kube/decoder.h"

/* Each function gives false for malformed bytes. */
struct syntax {
    /* Steps into a list or a map, which items->rest starts with. */
    bool (*enter)(struct items *items, bool is_map);
    /* Removes the next value, or key, from items->rest. At the end, value->ptr is NULL. */
    bool (*next)(struct str *value, struct items *items);
    bool (*text)(struct str *out, struct arena *arena, struct str value);
    struct str null, truth;
};

extern const struct syntax json_syntax, cbor_syntax;
