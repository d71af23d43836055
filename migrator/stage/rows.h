/* Writes and reads whole tables, as stage/tables.h describes them. */
#pragma once

#include "stage/database.h"
#include "stage/tables.h"

/* tables is a list, and *root the struct that is their parent. */
void rows_write(struct stage *stage, const struct stage_table *tables, const void *root);
void rows_read(void *root, struct stage *stage, const struct stage_table *tables);
