#include "stage/rows.h"

#include <assert.h>

/* One table's statement. Each table is written or read once, from its first row to its last. */
struct table_cursor {
    const struct stage_table *table;
    sqlite3_stmt *statement;
    size_t next_id;
    bool has_row;
    struct table_cursor *children;
};

/* "id, entry_id, switch_id, wanted", with a parameter for each in *parameters. */
static const char *column_list(struct buf *parameters, const struct stage_table *table)
{
    str_vec names = {0};
    const char *leading[] = {"id", table->parent_column, table->position_column};
    for (size_t i = 0; i < COUNT_OF(leading); i++)
        if (leading[i])
            VEC_PUSH(parameters->arena, &names, str_of(leading[i]));
    for (const struct column *column = table->columns; column->name; column++)
        VEC_PUSH(parameters->arena, &names, str_of(column->name));
    for (size_t i = 0; i < names.count; i++)
        buf_puts(parameters, i ? ", ?" : "?");
    return str_join(parameters->arena, &names, ", ").ptr;
}

/* A cursor for each of the tables, and one more that has none. */
static struct table_cursor *open_cursors(struct arena *scratch, struct stage *stage,
                                         const struct stage_table *tables, bool writing)
{
    size_t count = 0;
    while (tables && tables[count].row_size)
        count++;
    struct table_cursor *cursors = ARENA_ARRAY(scratch, struct table_cursor, count + 1);
    for (size_t i = 0; i < count; i++) {
        const struct stage_table *table = cursors[i].table = &tables[i];
        cursors[i].children = open_cursors(scratch, stage, table->children, writing);
        if (!table->name)
            continue;
        struct buf parameters = {scratch};
        const char *columns = column_list(&parameters, table);
        struct str sql =
            writing ? str_printf(scratch, "INSERT INTO %s (%s) VALUES (%s)", table->name, columns,
                                 buf_str(&parameters).ptr)
                    : str_printf(scratch, "SELECT %s FROM %s ORDER BY id", columns, table->name);
        cursors[i].statement = database_prepare(stage, sql.ptr);
        arena_defer(scratch, database_finalize, cursors[i].statement);
        cursors[i].has_row = !writing && database_step(stage, cursors[i].statement);
    }
    return cursors;
}

static struct row_vec rows_of(const struct stage_table *table, const void *parent)
{
    assert(parent);
    struct row_vec rows = {(void *)parent, 1};
    if (table->vec_off != IN_PARENT)
        memcpy(&rows, (const char *)parent + table->vec_off, sizeof rows);
    return rows;
}

static void insert(struct stage *stage, struct table_cursor *cursor, size_t parent_id,
                   size_t position, const void *row)
{
    int index = 1;
    sqlite3_bind_int64(cursor->statement, index++, (int64_t)cursor->next_id);
    if (cursor->table->parent_column)
        sqlite3_bind_int64(cursor->statement, index++, (int64_t)parent_id);
    if (cursor->table->position_column)
        sqlite3_bind_int64(cursor->statement, index++, (int64_t)position);
    database_bind_row(stage, cursor->statement, index, cursor->table->columns, row);
    database_step(stage, cursor->statement);
    sqlite3_reset(cursor->statement);
}

static void write_children(struct stage *stage, struct table_cursor *cursor, const void *parent,
                           size_t parent_id)
{
    for (; cursor->table; cursor++) {
        struct row_vec rows = rows_of(cursor->table, parent);
        for (size_t i = 0; i < rows.count && !stage->failure; i++) {
            const char *row = (const char *)rows.items + i * cursor->table->row_size;
            if (cursor->statement)
                insert(stage, cursor, parent_id, i, row);
            write_children(stage, cursor->children, row, cursor->next_id++);
        }
    }
}

void rows_write(struct stage *stage, const struct stage_table *tables, const void *root)
{
    struct arena scratch = {0};
    write_children(stage, open_cursors(&scratch, stage, tables, true), root, 0);
    arena_release(&scratch);
}

static void select_row(void *row, struct stage *stage, struct table_cursor *cursor)
{
    const struct stage_table *table = cursor->table;
    if (!cursor->has_row ||
        sqlite3_column_int64(cursor->statement, 0) != (int64_t)cursor->next_id) {
        database_fail(stage, "a row is missing");
        return;
    }
    int first = 1 + (table->parent_column != NULL) + (table->position_column != NULL);
    database_read_row(row, stage, cursor->statement, first, table->columns);
    cursor->has_row = database_step(stage, cursor->statement);
}

/* Where the parent's row at this position goes; NULL after its last. */
static void *next_row(void *parent, struct stage *stage, const struct table_cursor *cursor,
                      size_t parent_id, size_t position)
{
    const struct stage_table *table = cursor->table;
    if (!table->name || table->vec_off == IN_PARENT) {
        struct row_vec rows = rows_of(table, parent);
        return position < rows.count ? (char *)rows.items + position * table->row_size : NULL;
    }
    if (!cursor->has_row ||
        (table->parent_column && sqlite3_column_int64(cursor->statement, 1) != (int64_t)parent_id))
        return NULL;
    return row_vec_extend((char *)parent + table->vec_off, stage->arena, table->row_size);
}

static void read_children(void *parent, struct stage *stage, struct table_cursor *cursor,
                          size_t parent_id)
{
    for (; cursor->table; cursor++) {
        void *row;
        for (size_t i = 0; !stage->failure && (row = next_row(parent, stage, cursor, parent_id, i));
             i++) {
            if (cursor->statement)
                select_row(row, stage, cursor);
            read_children(row, stage, cursor->children, cursor->next_id++);
        }
    }
}

static void expect_all_read(struct stage *stage, const struct table_cursor *cursor)
{
    for (; cursor->table; cursor++) {
        if (cursor->has_row)
            database_fail(stage, "a row belongs to nothing");
        expect_all_read(stage, cursor->children);
    }
}

void rows_read(void *root, struct stage *stage, const struct stage_table *tables)
{
    struct arena scratch = {0};
    struct table_cursor *cursors = open_cursors(&scratch, stage, tables, false);
    read_children(root, stage, cursors, 0);
    expect_all_read(stage, cursors);
    arena_release(&scratch);
}
