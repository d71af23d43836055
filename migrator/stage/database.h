/* The connection, and structs going in and out of its tables. The first failure sticks and makes
 * later calls do nothing, so a caller asks once, at the end. */
#pragma once

#include "stage/tables.h"

#include <sqlite3.h>

struct table_cursor {
    sqlite3_stmt *insert, *select; /* prepared when they are first needed */
    size_t written_count, read_count;
    bool reading, has_row;
};

struct stage {
    struct arena *arena;
    sqlite3 *db;
    const char *failure; /* NULL while all is well */
    uint64_t written_sum, read_sum;
    struct table_cursor tables[TABLE_COUNT];
};

/* An empty database in memory, closed with the arena. */
struct stage *database_open(struct arena *arena);

void database_fail(struct stage *stage, const char *why);

/* Takes an SQLite result, and says whether all is still well. */
bool database_check(struct stage *stage, int result);

void database_run(struct stage *stage, const char *sql);

/* Appends rows that belong to one row of the parent table, or to parent 0 if there is none. */
void database_write(struct stage *stage, enum table_id table, size_t parent, const void *rows,
                    size_t count);

/* Is the table's next row one of this parent's? */
bool database_has_row(struct stage *stage, enum table_id table, size_t parent);

/* Fills in the members of *row that the next row holds, which must exist. */
void database_read(void *row, struct arena *arena, struct stage *stage, enum table_id table);

/* Fails if a row was left unread, and lets the next read start from the top. */
void database_end_reading(struct stage *stage);
