/* How struct migration lies in the tables of sql/schema.sql. A table holds the items of one VEC,
 * and its children hold the VECs inside those items. Storing a new member takes a column here and
 * in the schema. */
#pragma once

#include "stage/columns.h"

/* In place of a VEC's offset: the table has one row for each parent, with more of its members. */
#define IN_PARENT SIZE_MAX

struct stage_table {
    size_t row_size;  /* 0 ends a list */
    size_t vec_off;   /* in the parent's struct */
    const char *name; /* NULL if the rows are stored elsewhere, and only lead to the children */
    const char *parent_column, *position_column; /* each may be NULL */
    const struct column *columns;
    const struct stage_table *children;
};

/* The parent of each is struct migration. */
extern const struct stage_table claim_tables[], inventory_tables[], plan_tables[];

const char *owner_word(unsigned value);
