/* The connection, and statements whose rows are structs. The first failure sticks and makes later
 * calls do nothing, so a caller asks once, at the end. */
#pragma once

#include "base/intern.h"
#include "stage/columns.h"

#include <sqlite3.h>

struct prepared_query {
    const char *sql;
    sqlite3_stmt *statement;
};

struct stage {
    struct arena *arena;
    sqlite3 *db;
    const char *failure;             /* NULL while all is well */
    struct intern phrase_identities; /* of those that were written, by id */
    phrase_vec phrases;              /* by id */
    VEC(struct prepared_query) queries;
};

/* An empty database in memory, closed with the arena. */
struct stage *database_open(struct arena *arena);

void database_fail(struct stage *stage, const char *why);

/* Takes an SQLite result, and says whether all is still well. */
bool database_check(struct stage *stage, int result);

void database_run(struct stage *stage, const char *sql);

/* NULL after a failure. */
sqlite3_stmt *database_prepare(struct stage *stage, const char *sql);

/* The same for a constant, which is prepared only once. Reset the statement after use. */
sqlite3_stmt *database_query(struct stage *stage, const char *sql);

/* For arena_defer(). */
void database_finalize(void *statement);

/* True if it gave a row. */
bool database_step(struct stage *stage, sqlite3_stmt *statement);

/* The first cell that the SQL gives; 0 without one. */
int64_t database_number(struct stage *stage, const char *sql);

/* Binds the members of *row to the parameters from `first` on. *row must outlast the step. */
void database_bind_row(struct stage *stage, sqlite3_stmt *statement, int first,
                       const struct column *columns, const void *row);

/* Fills in the members of *row from the cells from `first` on. */
void database_read_row(void *row, struct stage *stage, sqlite3_stmt *statement, int first,
                       const struct column *columns);

/* Any VEC, seen from code that knows only the size of its items. */
struct row_vec {
    void *items;
    size_t count, capacity;
};

/* Appends a zeroed item to the VEC at vec, and returns it. */
void *row_vec_extend(void *vec, struct arena *arena, size_t row_size);

/* The bytes of the file. */
struct str database_image(struct stage *stage, struct arena *arena);

/* Makes a copy of such bytes a further schema. Nothing in it is run: no view, and no trigger. */
void database_attach(struct stage *stage, const char *schema, struct str image);
