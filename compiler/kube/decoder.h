/* One way to read a stored object, whether it is protobuf, JSON or CBOR.
 *
 * Nothing is built: a value is a slice of the object's bytes, with ptr NULL if it is absent or
 * null. Malformed bytes set `failed` and read as absent, so a caller checks once, at the end. */
#pragma once

#include "base/buf.h"

enum encoding { ENCODING_PROTOBUF, ENCODING_JSON, ENCODING_CBOR };

struct decoder {
    struct arena *arena; /* for the rare text that is not stored as it reads */
    enum encoding encoding;
    bool failed;
};

/* A member's name in JSON and CBOR, and its number in protobuf. */
struct field {
    const char *name;
    uint32_t number;
    bool repeated; /* a list or a map */
};

/* Finds several members of a structure in one pass. */
void decode_fields(struct str *values, struct decoder *decoder, struct str structure,
                   const struct field *fields, size_t count);

struct str decode_field(struct decoder *decoder, struct str structure, const char *name,
                        uint32_t number);

/* Empty if it is absent. */
struct str decode_text(struct decoder *decoder, struct str value);
bool decode_bool(struct decoder *decoder, struct str value);

/* Unix time; 0 if it is absent. */
int64_t decode_time(struct decoder *decoder, struct str value);

/* What is left of a list, a map or a structure. */
struct items {
    struct decoder *decoder;
    struct str rest;
    uint32_t number; /* protobuf: of the repeated field */
    uint64_t count;  /* CBOR: of the values left, keys included */
};

/* Each takes the value of a repeated field. */
struct items decode_list(struct decoder *decoder, struct str value, const struct field *field);
struct items decode_map(struct decoder *decoder, struct str value, const struct field *field);

bool decode_next(struct str *value, struct items *list);
bool decode_next_pair(struct str *key_text, struct str *value, struct items *map);
