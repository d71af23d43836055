/* Protobuf's wire format, in which etcd keeps its records and Kubernetes its built-in objects. */
#pragma once

#include "base/str.h"

enum wire_type { WIRE_VARINT = 0, WIRE_FIXED_64 = 1, WIRE_BYTES = 2, WIRE_FIXED_32 = 5 };

struct wire_field {
    uint64_t number;
    enum wire_type type;
    struct str bytes; /* a string's or a message's content, or a number as it is written */
};

/* Removes a number from the start of *rest. */
static inline bool wire_varint(uint64_t *out, struct str *rest)
{
    enum { MAX_VARINT_LEN = 10 };
    *out = 0;
    for (size_t i = 0; i < rest->len && i < MAX_VARINT_LEN; i++) {
        uint8_t byte = (uint8_t)rest->ptr[i];
        *out |= (uint64_t)(byte & 0x7F) << 7 * i;
        if (byte < 0x80) {
            *rest = str_from(*rest, i + 1);
            return true;
        }
    }
    return false;
}

/* Removes a field from the start of *rest. False if there is none, or it is malformed. */
static inline bool wire_next(struct wire_field *out, struct str *rest)
{
    uint64_t tag, len;
    if (!wire_varint(&tag, rest))
        return false;
    *out = (struct wire_field){.number = tag >> 3, .type = (enum wire_type)(tag & 7)};
    struct str after = *rest;
    if (out->type == WIRE_VARINT && wire_varint(&len, &after))
        len = rest->len - after.len;
    else if (out->type == WIRE_FIXED_64 || out->type == WIRE_FIXED_32)
        len = out->type == WIRE_FIXED_64 ? 8 : 4;
    else if (out->type != WIRE_BYTES || !wire_varint(&len, rest))
        return false;
    if (!out->number || len > rest->len)
        return false;
    out->bytes = str_slice(*rest, 0, len);
    *rest = str_from(*rest, len);
    return true;
}
