/* Which member of which struct each column holds. A table's file in sql/ has an INSERT, then a
 * SELECT; both name the columns as they are named here. */
#pragma once

#include "stage/migration.h"

enum column_type {
    COLUMN_TEXT,     /* struct str */
    COLUMN_OPTIONAL, /* struct str, NULL when it is empty */
    COLUMN_BYTES,    /* struct str, always a BLOB */
    COLUMN_INT64,
    COLUMN_SIZE,   /* size_t, NULL for NO_INDEX */
    COLUMN_UINT32, /* uint32_t or unsigned */
    COLUMN_BOOL,
    COLUMN_ENUM, /* stored as its word */
};

struct column {
    const char *name; /* NULL ends a list */
    enum column_type type;
    size_t offset;
    const char *(*word)(unsigned value); /* COLUMN_ENUM: NULL past the last value */
};

enum table_id {
    TABLE_BASELINE,
    TABLE_CHART_ARGUMENT,
    TABLE_HISTORY,
    TABLE_SWITCH,
    TABLE_PRODUCT,
    TABLE_ENTRY,
    TABLE_CONDITION,
    TABLE_PLAN,
    TABLE_PROOF_NOTE,
    TABLE_FATE,
    TABLE_CONFIGMAP,
    TABLE_CARRIED_RULE,
    TABLE_PLACEMENT,
    TABLE_GUARD,
    TABLE_PRODUCT_TEST,
    TABLE_HAZARD,
    TABLE_OTHER_LAYER,
    TABLE_OTHER_RULE,
    TABLE_SEAL,
    TABLE_COUNT
};

struct stage_table {
    const char *sql;
    size_t row_size;
    const struct column *columns;
};

extern const struct stage_table stage_tables[TABLE_COUNT];
