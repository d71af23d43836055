#include "stage/database.h"

#include "base/utf8.h"
#include "phrase/phrase.h"

#include <assert.h>

static void close_database(void *db)
{
    sqlite3_close_v2(db);
}

/* kind_order(data_key), for SQL: the order in which a layer asks its kinds. */
static void kind_order(sqlite3_context *context, int count, sqlite3_value **values)
{
    assert(count == 1);
    sqlite3_result_int(context,
                       (int)kind_of_data_key(str_of((const char *)sqlite3_value_text(values[0]))));
}

struct stage *database_open(struct arena *arena)
{
    struct stage *stage = ARENA_NEW(arena, struct stage);
    *stage = (struct stage){.arena = arena, .phrase_identities = {arena}};
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
    if (database_check(stage, sqlite3_open_v2(":memory:", &stage->db, flags, NULL)))
        database_check(stage, sqlite3_create_function(stage->db, "kind_order", 1, SQLITE_UTF8, NULL,
                                                      kind_order, NULL, NULL));
    arena_defer(arena, close_database, stage->db);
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

sqlite3_stmt *database_prepare(struct stage *stage, const char *sql)
{
    sqlite3_stmt *statement = NULL;
    if (!stage->failure)
        database_check(stage, sqlite3_prepare_v2(stage->db, sql, -1, &statement, NULL));
    return statement;
}

void database_finalize(void *statement)
{
    sqlite3_finalize(statement);
}

sqlite3_stmt *database_query(struct stage *stage, const char *sql)
{
    VEC_EACH (const struct prepared_query, query, &stage->queries)
        if (query->sql == sql)
            return query->statement;
    sqlite3_stmt *statement = database_prepare(stage, sql);
    arena_defer(stage->arena, database_finalize, statement);
    VEC_PUSH(stage->arena, &stage->queries, (struct prepared_query){sql, statement});
    return statement;
}

bool database_step(struct stage *stage, sqlite3_stmt *statement)
{
    int result = stage->failure ? SQLITE_DONE : sqlite3_step(statement);
    return database_check(stage, result) && result == SQLITE_ROW;
}

int64_t database_number(struct stage *stage, const char *sql)
{
    sqlite3_stmt *statement = database_prepare(stage, sql);
    int64_t number = database_step(stage, statement) ? sqlite3_column_int64(statement, 0) : 0;
    sqlite3_finalize(statement);
    return number;
}

static int bind_text(sqlite3_stmt *statement, int index, struct str text, bool as_blob)
{
    const char *bytes = text.len ? text.ptr : "";
    if (as_blob || memchr(bytes, 0, text.len) || !utf8_valid(text))
        return sqlite3_bind_blob64(statement, index, bytes, text.len, SQLITE_STATIC);
    return sqlite3_bind_text64(statement, index, bytes, text.len, SQLITE_STATIC, SQLITE_UTF8);
}

/* Bytes that only an equal phrase has. */
static void add_identity(struct buf *out, struct phrase phrase)
{
    buf_puts(out, phrase.code ? phrase.code : "");
    VEC_EACH (const struct phrase_argument, argument, &phrase.arguments) {
        const int64_t numbers[] = {argument->type, argument->number, (int64_t)argument->text.len};
        buf_putc(out, '(');
        buf_add(out, INTERN_KEY(numbers, COUNT_OF(numbers)));
        buf_add(out, argument->text);
        add_identity(out, argument->phrase);
        buf_puts(out, argument->name);
        buf_putc(out, ')');
    }
    buf_putc(out, '.');
}

/* Equal phrases share a row, so that SQL can group by it. */
static size_t phrase_id(struct stage *stage, struct phrase phrase)
{
    struct arena scratch = {0};
    struct buf identity = {&scratch};
    add_identity(&identity, phrase);
    bool added;
    size_t id = intern_add(&stage->phrase_identities, buf_str(&identity), &added);
    if (added)
        VEC_PUSH(stage->arena, &stage->phrases, phrase);
    arena_release(&scratch);
    return id;
}

static int bind_member(struct stage *stage, sqlite3_stmt *statement, int index,
                       const struct column *column, const void *member)
{
    const struct str *text = member;
    const struct phrase *phrase = member;
    const size_t *size = member;
    switch (column->type) {
    case COLUMN_INT64:
        return sqlite3_bind_int64(statement, index, *(const int64_t *)member);
    case COLUMN_UINT32:
        return sqlite3_bind_int64(statement, index, *(const uint32_t *)member);
    case COLUMN_BOOL:
    case COLUMN_NOT:
        return sqlite3_bind_int(statement, index,
                                *(const bool *)member != (column->type == COLUMN_NOT));
    case COLUMN_ENUM:
        return bind_text(statement, index, str_of(column->word(*(const unsigned *)member)), false);
    case COLUMN_SIZE:
        return *size == NO_INDEX ? sqlite3_bind_null(statement, index)
                                 : sqlite3_bind_int64(statement, index, (int64_t)*size);
    case COLUMN_PHRASE:
        return phrase->code
                   ? sqlite3_bind_int64(statement, index, (int64_t)phrase_id(stage, *phrase))
                   : sqlite3_bind_null(statement, index);
    default:
        return column->type == COLUMN_OPTIONAL && !text->len
                   ? sqlite3_bind_null(statement, index)
                   : bind_text(statement, index, *text, column->type == COLUMN_BYTES);
    }
}

void database_bind_row(struct stage *stage, sqlite3_stmt *statement, int first,
                       const struct column *columns, const void *row)
{
    for (int i = 0; !stage->failure && columns[i].name; i++)
        database_check(stage, bind_member(stage, statement, first + i, &columns[i],
                                          (const char *)row + columns[i].offset));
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
static bool read_member(void *member, struct stage *stage, sqlite3_stmt *statement, int index,
                        const struct column *column)
{
    int type = sqlite3_column_type(statement, index);
    bool is_number = type == SQLITE_INTEGER, is_null = type == SQLITE_NULL;
    int64_t number = is_number ? sqlite3_column_int64(statement, index) : 0;
    struct str text = {is_number ? NULL : sqlite3_column_blob(statement, index)};
    text.len = text.ptr ? (size_t)sqlite3_column_bytes(statement, index) : 0;
    switch (column->type) {
    case COLUMN_INT64:
        *(int64_t *)member = number;
        return is_number;
    case COLUMN_UINT32:
        *(uint32_t *)member = (uint32_t)number;
        return is_number && number == (uint32_t)number;
    case COLUMN_BOOL:
    case COLUMN_NOT:
        *(bool *)member = (number != 0) != (column->type == COLUMN_NOT);
        return is_number;
    case COLUMN_ENUM:
        return read_word(member, text, column);
    case COLUMN_SIZE:
        *(size_t *)member = is_number ? (size_t)number : NO_INDEX;
        return is_null || (is_number && number >= 0);
    case COLUMN_PHRASE:
        if (!is_number || (size_t)number >= stage->phrases.count)
            return is_null;
        *(struct phrase *)member = stage->phrases.items[number];
        return true;
    default:
        *(struct str *)member = str_copy(stage->arena, text);
        return !is_number;
    }
}

void database_read_row(void *row, struct stage *stage, sqlite3_stmt *statement, int first,
                       const struct column *columns)
{
    for (int i = 0; columns[i].name; i++) {
        assert(strcmp(sqlite3_column_name(statement, first + i), columns[i].name) == 0);
        if (!read_member((char *)row + columns[i].offset, stage, statement, first + i, &columns[i]))
            database_fail(
                stage, str_printf(stage->arena, "column %s has a bad value", columns[i].name).ptr);
    }
}

void *row_vec_extend(void *vec, struct arena *arena, size_t row_size)
{
    struct row_vec rows;
    memcpy(&rows, vec, sizeof rows);
    if (rows.count == rows.capacity)
        rows.items = vec_grow(arena, rows.items, &rows.capacity, row_size);
    void *row = memset((char *)rows.items + rows.count++ * row_size, 0, row_size);
    memcpy(vec, &rows, sizeof rows);
    return row;
}

struct str database_image(struct stage *stage, struct arena *arena)
{
    if (stage->failure)
        return STR("");
    sqlite3_int64 len = 0;
    unsigned char *bytes = sqlite3_serialize(stage->db, "main", &len, 0);
    if (!bytes)
        out_of_memory();
    struct str image = str_copy(arena, (struct str){(const char *)bytes, (size_t)len});
    sqlite3_free(bytes);
    return image;
}

void database_attach(struct stage *stage, const char *schema, struct str image)
{
    database_run(stage, str_printf(stage->arena,
                                   "PRAGMA cell_size_check = ON; ATTACH ':memory:' AS %s", schema)
                            .ptr);
    if (stage->failure)
        return;
    sqlite3_db_config(stage->db, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    sqlite3_db_config(stage->db, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
    sqlite3_db_config(stage->db, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    unsigned char *copy = sqlite3_malloc64(image.len + 1);
    if (!copy)
        out_of_memory();
    memcpy(copy, image.ptr, image.len);
    sqlite3_int64 len = (sqlite3_int64)image.len;
    database_check(
        stage, sqlite3_deserialize(stage->db, schema, copy, len, len,
                                   SQLITE_DESERIALIZE_FREEONCLOSE | SQLITE_DESERIALIZE_RESIZEABLE));
}
