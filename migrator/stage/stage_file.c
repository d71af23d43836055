#include "stage/stage_file.h"

#include "base/file.h"
#include "embedded.h"
#include "input/caps.h"
#include "stage/database.h"

#include <inttypes.h>

#define APPLICATION_ID 0x53594e52 /* as schema.sql sets it */

/* The checksum is the sum of each row's 64-bit FNV-1a, so it does not depend on their order. */
#define FNV_START UINT64_C(0xcbf29ce484222325)
#define FNV_PRIME UINT64_C(0x100000001b3)

static uint64_t hash_number(uint64_t hash, uint64_t number)
{
    for (unsigned shift = 0; shift < 64; shift += 8)
        hash = (hash ^ (uint8_t)(number >> shift)) * FNV_PRIME;
    return hash;
}

static uint64_t hash_text(uint64_t hash, struct str text)
{
    for (size_t i = 0; i < text.len; i++)
        hash = (hash ^ (uint8_t)text.ptr[i]) * FNV_PRIME;
    return hash_number(hash, text.len);
}

static uint64_t hash_cell(uint64_t hash, sqlite3_stmt *row, int index)
{
    int type = sqlite3_column_type(row, index);
    if (type == SQLITE_NULL || type == SQLITE_INTEGER)
        return hash_number(hash, type == SQLITE_NULL ? UINT64_MAX
                                                     : (uint64_t)sqlite3_column_int64(row, index));
    const char *bytes = sqlite3_column_blob(row, index);
    return hash_text(hash, (struct str){bytes, (size_t)sqlite3_column_bytes(row, index)});
}

/* Finalizes the statement. */
static uint64_t sum_rows(struct stage *stage, sqlite3_stmt *rows)
{
    uint64_t sum = 0;
    int column_count = sqlite3_column_count(rows);
    while (database_step(stage, rows)) {
        uint64_t hash = FNV_START;
        for (int i = 0; i < column_count; i++)
            hash = hash_cell(hash, rows, i);
        sum += hash;
    }
    sqlite3_finalize(rows);
    return sum;
}

static struct intern table_names(struct stage *stage, const char *schema)
{
    struct intern names = {stage->arena};
    struct str sql =
        str_replace(stage->arena, str_of(embedded_tables_sql), STR("SCHEMA"), str_of(schema));
    sqlite3_stmt *rows = database_prepare(stage, sql.ptr);
    while (database_step(stage, rows))
        intern_add(&names, str_of((const char *)sqlite3_column_text(rows, 0)), NULL);
    sqlite3_finalize(rows);
    return names;
}

static sqlite3_stmt *select_all(struct stage *stage, const char *schema, struct str table)
{
    struct str quoted = str_replace(stage->arena, table, STR("\""), STR("\"\""));
    return database_prepare(
        stage, str_printf(stage->arena, "SELECT * FROM %s.\"%s\"", schema, quoted.ptr).ptr);
}

/* Of the rows of every table but its own, and of the names of their columns. */
static int64_t checksum(struct stage *stage, const char *schema)
{
    uint64_t sum = 0;
    struct intern tables = table_names(stage, schema);
    VEC_EACH (const struct str, table, &tables.keys) {
        if (str_is(*table, "seal"))
            continue;
        sqlite3_stmt *rows = select_all(stage, schema, *table);
        for (int i = 0; i < sqlite3_column_count(rows); i++)
            sum += hash_text(hash_text(FNV_START, *table), str_of(sqlite3_column_name(rows, i)));
        sum += sum_rows(stage, rows);
    }
    return (int64_t)sum;
}

static int64_t checksum_of_version_1(struct stage *stage)
{
    uint64_t sum = 0;
    sqlite3_stmt *rows = NULL;
    for (const char *selects = embedded_sealed_rows_1_sql;
         !stage->failure &&
         database_check(stage, sqlite3_prepare_v2(stage->db, selects, -1, &rows, &selects)) &&
         rows;)
        sum += sum_rows(stage, rows);
    return (int64_t)sum;
}

int stage_serialize(struct str *bytes, struct arena *arena, struct stage *stage,
                    struct diags *diags)
{
    int64_t sum = checksum(stage, "main");
    database_run(stage, str_printf(arena, "REPLACE INTO seal VALUES (0, %" PRId64 ")", sum).ptr);
    *bytes = database_image(stage, arena);
    return stage_status(stage, diags);
}

/* A column that the stored table lacks gets its default. */
static void copy_table(struct stage *stage, struct str table)
{
    sqlite3_stmt *stored = select_all(stage, "stored", table);
    sqlite3_stmt *ours = database_step(stage, stored) ? select_all(stage, "main", table) : NULL;
    str_vec shared = {0};
    for (int i = 0; i < sqlite3_column_count(ours); i++)
        for (int j = 0; j < sqlite3_column_count(stored); j++)
            if (str_is(str_of(sqlite3_column_name(ours, i)), sqlite3_column_name(stored, j)))
                VEC_PUSH(stage->arena, &shared, str_of(sqlite3_column_name(ours, i)));
    const char *columns = str_join(stage->arena, &shared, ", ").ptr;
    bool has_rows = ours != NULL;
    sqlite3_finalize(ours);
    sqlite3_finalize(stored);
    if (has_rows)
        database_run(stage,
                     str_printf(stage->arena, "INSERT INTO main.%s (%s) SELECT %s FROM stored.%s",
                                table.ptr, columns, columns, table.ptr)
                         .ptr);
}

/* Copies the file into the empty database, whose constraints then judge it. The transaction stays
 * open. */
static void copy_stored(struct stage *stage, int64_t version)
{
    int64_t sum = version == 1 ? checksum_of_version_1(stage) : checksum(stage, "stored");
    if (sum != database_number(stage, "SELECT checksum FROM stored.seal"))
        database_fail(stage, "its content does not match its checksum");
    database_run(stage, "BEGIN");
    if (version < 3) /* later versions only added tables and columns */
        database_run(stage,
                     version == 1 ? embedded_upgrade_from_1_sql : embedded_upgrade_from_2_sql);
    struct intern ours = table_names(stage, "main"), stored = table_names(stage, "stored");
    VEC_EACH (const struct str, table, &ours.keys)
        if (intern_find(&stored, *table) != INTERN_ABSENT)
            copy_table(stage, *table);
}

static int load(struct migration *out, struct stage *stage, const char *path, struct diags *diags)
{
    struct arena *arena = stage->arena;
    struct str image;
    if (file_read(&image, arena, path, LIMIT_FILE_LEN, diags) < 0)
        return -1;
    database_attach(stage, "stored", image);
    int64_t version = database_number(stage, "PRAGMA stored.user_version");
    if (database_number(stage, "PRAGMA stored.application_id") != APPLICATION_ID || version < 1) {
        database_fail(stage, "syncrules did not write it");
    } else if (version > STAGE_VERSION) {
        diag_error(diags, (struct location){path}, "newer-version",
                   "this staging database has version %" PRId64
                   ", and this syncrules reads version %d",
                   version, STAGE_VERSION);
        return diag_fix(diags, "use the syncrules that wrote it, or a newer one");
    }
    copy_stored(stage, version);
    stage_read(out, stage, &(struct diags){arena});
    database_run(stage, "ROLLBACK; DETACH stored");
    stage->phrases.count = 0;
    if (!stage->failure)
        return 0;
    diag_error(diags, (struct location){path}, "damaged-staging",
               "this staging database is damaged: %s", stage->failure);
    return diag_fix(diags, "restore it from a copy, or run 'syncrules migrate' with another OUT");
}

int stage_load(struct migration *out, struct arena *arena, const char *path, struct diags *diags)
{
    return load(out, stage_create(arena), path, diags);
}
