/* Which member of a struct a column holds. */
#pragma once

#include "migration/migration.h"

enum column_type {
    COLUMN_TEXT,     /* struct str */
    COLUMN_OPTIONAL, /* struct str, NULL when it is empty */
    COLUMN_BYTES,    /* struct str, always a BLOB */
    COLUMN_INT64,
    COLUMN_SIZE,   /* size_t, NULL for NO_INDEX */
    COLUMN_UINT32, /* uint32_t or unsigned */
    COLUMN_BOOL,
    COLUMN_NOT,    /* bool, stored as its opposite */
    COLUMN_ENUM,   /* stored as its word */
    COLUMN_PHRASE, /* struct phrase, stored as its id in the table phrase */
};

struct column {
    const char *name; /* NULL ends a list */
    enum column_type type;
    size_t offset;
    const char *(*word)(unsigned value); /* COLUMN_ENUM: NULL past the last value */
};

#define AT(row, member) offsetof(struct row, member)
#define COLUMNS(...) ((const struct column[]){__VA_ARGS__, {0}})
