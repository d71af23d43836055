#include "stage/database.h"

#include "base/utf8.h"

/* A column's value on its way in or out. */
struct cell {
    enum { CELL_NULL, CELL_NUMBER, CELL_TEXT } type;
    int64_t number;
    struct str text;
};

static void close_database(void *handle)
{
    struct stage *stage = handle;
    for (enum table_id table = 0; table < TABLE_COUNT; table++) {
        sqlite3_finalize(stage->tables[table].insert);
        sqlite3_finalize(stage->tables[table].select);
    }
    sqlite3_close(stage->db);
}

struct stage *database_open(struct arena *arena)
{
    struct stage *stage = ARENA_NEW(arena, struct stage);
    stage->arena = arena;
    arena_defer(arena, close_database, stage);
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
    database_check(stage, sqlite3_open_v2(":memory:", &stage->db, flags, NULL));
    return stage;
}

void database_fail(struct stage *stage, const char *why)
{
    if (!stage->failure)
        stage->failure = str_copy(stage->arena, str_of(why)).ptr;
}

bool database_check(struct stage *stage, int result)
{
    if (result != SQLITE_OK && result != SQLITE_ROW && result != SQLITE_DONE)
        database_fail(stage, sqlite3_errmsg(stage->db));
    return !stage->failure;
}

void database_run(struct stage *stage, const char *sql)
{
    if (!stage->failure)
        database_check(stage, sqlite3_exec(stage->db, sql, NULL, NULL, NULL));
}

static bool prepare(struct stage *stage, enum table_id table)
{
    struct table_cursor *cursor = &stage->tables[table];
    const char *sql = stage_tables[table].sql;
    if (stage->failure || cursor->select)
        return !stage->failure;
    return database_check(stage, sqlite3_prepare_v2(stage->db, sql, -1, &cursor->insert, &sql)) &&
           database_check(stage, sqlite3_prepare_v2(stage->db, sql, -1, &cursor->select, NULL));
}

/* The checksum is the sum of each row's 64-bit FNV-1a, so it does not depend on their order. */
#define FNV_START UINT64_C(0xcbf29ce484222325)
#define FNV_PRIME UINT64_C(0x100000001b3)

static uint64_t hash_number(uint64_t hash, uint64_t number)
{
    for (unsigned shift = 0; shift < 64; shift += 8)
        hash = (hash ^ (uint8_t)(number >> shift)) * FNV_PRIME;
    return hash;
}

static uint64_t hash_cell(uint64_t hash, struct cell cell)
{
    if (cell.type != CELL_TEXT)
        return hash_number(hash, cell.type == CELL_NULL ? UINT64_MAX : (uint64_t)cell.number);
    for (size_t i = 0; i < cell.text.len; i++)
        hash = (hash ^ (uint8_t)cell.text.ptr[i]) * FNV_PRIME;
    return hash_number(hash, cell.text.len);
}

static struct cell number_cell(int64_t number)
{
    return (struct cell){CELL_NUMBER, number};
}

static struct cell cell_of_member(const void *member, const struct column *column)
{
    switch (column->type) {
    case COLUMN_INT64:
        return number_cell(*(const int64_t *)member);
    case COLUMN_SIZE: {
        size_t size = *(const size_t *)member;
        return size == NO_INDEX ? (struct cell){CELL_NULL} : number_cell((int64_t)size);
    }
    case COLUMN_UINT32:
        return number_cell(*(const uint32_t *)member);
    case COLUMN_BOOL:
        return number_cell(*(const bool *)member);
    case COLUMN_ENUM:
        return (struct cell){CELL_TEXT, .text = str_of(column->word(*(const unsigned *)member))};
    default: {
        struct str text = *(const struct str *)member;
        bool null = column->type == COLUMN_OPTIONAL && !text.len;
        return (struct cell){null ? CELL_NULL : CELL_TEXT, .text = text};
    }
    }
}

static bool read_word(unsigned *value, struct str word, const struct column *column)
{
    for (*value = 0; column->word(*value); ++*value)
        if (str_is(word, column->word(*value)))
            return true;
    *value = 0;
    return false;
}

/* False if the cell does not fit the member. */
static bool member_of_cell(void *member, struct arena *arena, struct cell cell,
                           const struct column *column)
{
    bool is_number = cell.type == CELL_NUMBER;
    switch (column->type) {
    case COLUMN_INT64:
        *(int64_t *)member = cell.number;
        return is_number;
    case COLUMN_SIZE:
        *(size_t *)member = is_number ? (size_t)cell.number : NO_INDEX;
        return cell.type != CELL_TEXT && cell.number >= 0;
    case COLUMN_UINT32:
        *(uint32_t *)member = (uint32_t)cell.number;
        return is_number && cell.number == (uint32_t)cell.number;
    case COLUMN_BOOL:
        *(bool *)member = cell.number != 0;
        return is_number;
    case COLUMN_ENUM:
        return read_word(member, cell.text, column);
    default:
        *(struct str *)member = str_copy(arena, cell.text);
        return !is_number;
    }
}

static int parameter_index(sqlite3_stmt *statement, const char *name)
{
    char parameter[64] = ":";
    strncat(parameter, name, sizeof parameter - 2);
    return sqlite3_bind_parameter_index(statement, parameter);
}

static int bind_cell(sqlite3_stmt *statement, struct cell cell, const struct column *column)
{
    int index = parameter_index(statement, column->name);
    if (cell.type == CELL_NULL)
        return sqlite3_bind_null(statement, index);
    if (cell.type == CELL_NUMBER)
        return sqlite3_bind_int64(statement, index, cell.number);
    const char *bytes = cell.text.len ? cell.text.ptr : "";
    if (column->type == COLUMN_BYTES || memchr(bytes, 0, cell.text.len) || !utf8_valid(cell.text))
        return sqlite3_bind_blob64(statement, index, bytes, cell.text.len, SQLITE_STATIC);
    return sqlite3_bind_text64(statement, index, bytes, cell.text.len, SQLITE_STATIC, SQLITE_UTF8);
}

static void bind_if_used(struct stage *stage, sqlite3_stmt *statement, const char *name, size_t n)
{
    int index = parameter_index(statement, name);
    if (index)
        database_check(stage, sqlite3_bind_int64(statement, index, (int64_t)n));
}

void database_write(struct stage *stage, enum table_id table, size_t parent, const void *rows,
                    size_t count)
{
    struct table_cursor *cursor = &stage->tables[table];
    for (size_t i = 0; i < count && prepare(stage, table); i++) {
        const char *row = (const char *)rows + i * stage_tables[table].row_size;
        uint64_t hash = hash_number(hash_number(FNV_START, cursor->written_count), parent);
        bind_if_used(stage, cursor->insert, "id", cursor->written_count++);
        bind_if_used(stage, cursor->insert, "parent", parent);
        bind_if_used(stage, cursor->insert, "position", i);
        for (const struct column *column = stage_tables[table].columns; column->name; column++) {
            struct cell cell = cell_of_member(row + column->offset, column);
            database_check(stage, bind_cell(cursor->insert, cell, column));
            hash = hash_cell(hash, cell);
        }
        database_check(stage, sqlite3_step(cursor->insert));
        sqlite3_reset(cursor->insert);
        stage->written_sum += table == TABLE_SEAL ? 0 : hash;
    }
}

/* NULL if the statement has no such column. */
static struct cell select_cell(sqlite3_stmt *statement, const char *name)
{
    for (int i = 0, count = sqlite3_column_count(statement); i < count; i++) {
        const char *found = sqlite3_column_name(statement, i);
        if (!found || strcmp(found, name) != 0)
            continue;
        int type = sqlite3_column_type(statement, i);
        if (type == SQLITE_INTEGER)
            return number_cell(sqlite3_column_int64(statement, i));
        if (type == SQLITE_NULL)
            break;
        const char *bytes = sqlite3_column_blob(statement, i);
        return (struct cell){CELL_TEXT, .text = {bytes, sqlite3_column_bytes(statement, i)}};
    }
    return (struct cell){CELL_NULL};
}

static void step(struct stage *stage, struct table_cursor *cursor)
{
    int result = sqlite3_step(cursor->select);
    cursor->reading = true;
    cursor->has_row = database_check(stage, result) && result == SQLITE_ROW;
}

static bool has_next(struct stage *stage, enum table_id table)
{
    struct table_cursor *cursor = &stage->tables[table];
    if (prepare(stage, table) && !cursor->reading)
        step(stage, cursor);
    return !stage->failure && cursor->has_row;
}

bool database_has_row(struct stage *stage, enum table_id table, size_t parent)
{
    return has_next(stage, table) &&
           select_cell(stage->tables[table].select, "parent").number == (int64_t)parent;
}

void database_read(void *row, struct arena *arena, struct stage *stage, enum table_id table)
{
    struct table_cursor *cursor = &stage->tables[table];
    if (!has_next(stage, table) ||
        select_cell(cursor->select, "id").number != (int64_t)cursor->read_count) {
        database_fail(stage, "a row is missing");
        return;
    }
    uint64_t hash = hash_number(FNV_START, cursor->read_count++);
    hash = hash_number(hash, (uint64_t)select_cell(cursor->select, "parent").number);
    for (const struct column *column = stage_tables[table].columns; column->name; column++) {
        struct cell cell = select_cell(cursor->select, column->name);
        if (!member_of_cell((char *)row + column->offset, arena, cell, column))
            database_fail(stage, str_printf(arena, "column %s has a bad value", column->name).ptr);
        hash = hash_cell(hash, cell);
    }
    stage->read_sum += table == TABLE_SEAL ? 0 : hash;
    step(stage, cursor);
}

void database_end_reading(struct stage *stage)
{
    for (enum table_id table = 0; table < TABLE_COUNT; table++) {
        struct table_cursor *cursor = &stage->tables[table];
        if (cursor->has_row)
            database_fail(stage, "a row belongs to nothing");
        sqlite3_reset(cursor->select);
        cursor->reading = cursor->has_row = false;
        cursor->read_count = 0;
    }
    stage->read_sum = 0;
}
