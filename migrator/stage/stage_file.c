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

static uint64_t hash_cell(uint64_t hash, sqlite3_stmt *row, int index)
{
    int type = sqlite3_column_type(row, index);
    if (type == SQLITE_NULL || type == SQLITE_INTEGER)
        return hash_number(hash, type == SQLITE_NULL ? UINT64_MAX
                                                     : (uint64_t)sqlite3_column_int64(row, index));
    const uint8_t *bytes = sqlite3_column_blob(row, index);
    int len = sqlite3_column_bytes(row, index);
    for (int i = 0; i < len; i++)
        hash = (hash ^ bytes[i]) * FNV_PRIME;
    return hash_number(hash, (uint64_t)len);
}

/* Of the rows that a list of SELECTs gives. */
static int64_t checksum(struct stage *stage, const char *selects)
{
    uint64_t sum = 0;
    sqlite3_stmt *rows = NULL;
    while (!stage->failure &&
           database_check(stage, sqlite3_prepare_v2(stage->db, selects, -1, &rows, &selects)) &&
           rows) {
        while (database_step(stage, rows)) {
            uint64_t hash = FNV_START;
            for (int i = 0; i < sqlite3_column_count(rows); i++)
                hash = hash_cell(hash, rows, i);
            sum += hash;
        }
        sqlite3_finalize(rows);
    }
    return (int64_t)sum;
}

/* Runs a query whose rows are statements, and gives them as one script. */
static const char *script_from(struct stage *stage, const char *query)
{
    struct buf script = {stage->arena};
    sqlite3_stmt *statement = database_prepare(stage, query);
    while (database_step(stage, statement))
        buf_puts(&script, (const char *)sqlite3_column_text(statement, 0));
    sqlite3_finalize(statement);
    return buf_str(&script).ptr;
}

static const char *sealed_rows(struct stage *stage, struct str schema)
{
    return script_from(
        stage,
        str_replace(stage->arena, str_of(embedded_sealed_rows_sql), STR("SCHEMA"), schema).ptr);
}

int stage_serialize(struct str *bytes, struct arena *arena, struct stage *stage,
                    struct diags *diags)
{
    int64_t sum = checksum(stage, sealed_rows(stage, STR("main")));
    database_run(stage, str_printf(arena, "REPLACE INTO seal VALUES (0, %" PRId64 ")", sum).ptr);
    *bytes = database_image(stage, arena);
    return stage_status(stage, diags);
}

static void copy_stored(struct stage *stage, int64_t version)
{
    const char *sealed =
        version == 1 ? embedded_sealed_rows_1_sql : sealed_rows(stage, STR("stored"));
    if (checksum(stage, sealed) != database_number(stage, "SELECT checksum FROM stored.seal"))
        database_fail(stage, "its content does not match its checksum");
    database_run(stage, "BEGIN");
    if (version == 1)
        database_run(stage, embedded_upgrade_from_1_sql);
    database_run(stage, script_from(stage, embedded_copy_stored_sql));
    database_run(stage, "COMMIT; DETACH stored");
}

int stage_load(struct migration *out, struct stage **stage, struct arena *arena, const char *path,
               struct diags *diags)
{
    struct str image;
    if (file_read(&image, arena, path, LIMIT_FILE_LEN, diags) < 0)
        return -1;
    *stage = stage_create(arena);
    database_attach(*stage, "stored", image);
    int64_t version = database_number(*stage, "PRAGMA stored.user_version");
    if (database_number(*stage, "PRAGMA stored.application_id") != APPLICATION_ID || version < 1) {
        database_fail(*stage, "syncrules did not write it");
    } else if (version > STAGE_VERSION) {
        diag_error(diags, (struct location){path}, "newer-version",
                   "this staging database has version %" PRId64
                   ", and this syncrules reads version %d",
                   version, STAGE_VERSION);
        return diag_fix(diags, "use the syncrules that wrote it, or a newer one");
    }
    copy_stored(*stage, version);
    if (stage_read(out, *stage, &(struct diags){arena}) == 0)
        return 0;
    diag_error(diags, (struct location){path}, "damaged-staging",
               "this staging database is damaged: %s", (*stage)->failure);
    return diag_fix(diags, "restore it from a copy, or run 'syncrules migrate' with another OUT");
}
