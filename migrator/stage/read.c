/* A migration out of the database. Nothing in it is trusted: a file may have been damaged. */
#include "base/file.h"
#include "input/caps.h"
#include "stage/database.h"
#include "stage/stage.h"

#include "embedded.h"

#define APPLICATION_ID 0x53594e52 /* as schema.sql sets it */

struct reader {
    struct stage *stage;
    struct arena *arena;
    struct migration *migration;
};

/* NOLINTBEGIN(bugprone-macro-parentheses): one argument is a type */
#define READ_VEC(reader, table, parent, type, vec)                      \
    while (database_has_row((reader)->stage, (table), (parent))) {      \
        type row = {0};                                                 \
        database_read(&row, (reader)->arena, (reader)->stage, (table)); \
        VEC_PUSH((reader)->arena, (vec), row);                          \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

static void require(struct reader *reader, bool holds)
{
    if (!holds)
        database_fail(reader->stage, "a row refers to something that is not there");
}

static void complete_entry(struct reader *reader, size_t index)
{
    struct migration *migration = reader->migration;
    struct entry *entry = &migration->entries.items[index];
    require(reader, entry->owner == OWNER_PRODUCT ? entry->product < migration->products.count
                                                  : entry->product == NO_INDEX);
    READ_VEC(reader, TABLE_CONDITION, index, struct switch_test, &entry->line.tests)
    VEC_EACH (const struct switch_test, test, &entry->line.tests)
        require(reader, test->switch_index < migration->switches.count);

    struct rule *rule = &entry->line.rule;
    struct diags unheard = {reader->arena};
    rule->loc.file = migration->file.ptr;
    if (rule_parse(rule, reader->arena, rule->kind, rule->text, rule->loc, migration->kvs_separator,
                   &unheard) < 0)
        database_fail(reader->stage, "a rule is not valid");
}

static void read_inventory(struct reader *reader)
{
    struct migration *migration = reader->migration;
    database_read(migration, reader->arena, reader->stage, TABLE_BASELINE);
    database_read(migration, reader->arena, reader->stage, TABLE_HISTORY);
    READ_VEC(reader, TABLE_CHART_ARGUMENT, 0, struct str, &migration->sets)
    READ_VEC(reader, TABLE_CHART_ARGUMENT, 1, struct str, &migration->assumptions)
    READ_VEC(reader, TABLE_SWITCH, 0, struct chart_switch, &migration->switches)
    READ_VEC(reader, TABLE_PRODUCT, 0, struct product, &migration->products)
    READ_VEC(reader, TABLE_ENTRY, 0, struct entry, &migration->entries)
    for (size_t i = 0; i < migration->entries.count; i++)
        complete_entry(reader, i);
}

static void complete_configmap(struct reader *reader, struct planned_configmap *configmap,
                               size_t id)
{
    size_t entry_count = reader->migration->entries.count;
    READ_VEC(reader, TABLE_CARRIED_RULE, id, struct carried_rule, &configmap->carried)
    READ_VEC(reader, TABLE_PLACEMENT, id, size_t, &configmap->entries)
    READ_VEC(reader, TABLE_GUARD, id, struct guard, &configmap->guards)
    VEC_EACH (const size_t, entry, &configmap->entries)
        require(reader, *entry < entry_count);
    VEC_EACH (const struct guard, guard, &configmap->guards)
        require(reader, guard->copies < entry_count && guard->flips.reading < READING_COUNT);
}

static void read_product_plans(struct reader *reader)
{
    size_t configmap_id = 0;
    for (size_t i = 0; i < reader->migration->products.count; i++) {
        struct product *product = &reader->migration->products.items[i];
        READ_VEC(reader, TABLE_CONFIGMAP, i, struct planned_configmap, &product->configmaps)
        READ_VEC(reader, TABLE_PRODUCT_TEST, i, struct product_test, &product->tests)
        VEC_EACH (struct planned_configmap, configmap, &product->configmaps)
            complete_configmap(reader, configmap, configmap_id++);
    }
}

static void read_fates(struct reader *reader)
{
    const struct migration *migration = reader->migration;
    VEC_EACH (struct entry, entry, &migration->entries) {
        database_read(entry, reader->arena, reader->stage, TABLE_FATE);
        require(reader,
                !entry->moved || (entry->product < migration->products.count &&
                                  entry->configmap <
                                      migration->products.items[entry->product].configmaps.count));
    }
}

static void read_plan(struct reader *reader)
{
    struct migration *migration = reader->migration;
    database_read(migration, reader->arena, reader->stage, TABLE_PLAN);
    READ_VEC(reader, TABLE_PROOF_NOTE, 0, struct str, &migration->covered)
    READ_VEC(reader, TABLE_PROOF_NOTE, 1, struct str, &migration->assumed)
    read_product_plans(reader);
    read_fates(reader);
    READ_VEC(reader, TABLE_HAZARD, 0, struct hazard, &migration->hazards)
    VEC_EACH (const struct hazard, hazard, &migration->hazards) {
        require(reader, hazard->product < migration->products.count || hazard->product == NO_INDEX);
        require(reader, hazard->example.reading < READING_COUNT);
    }
    READ_VEC(reader, TABLE_OTHER_LAYER, 0, struct other_layer, &migration->others)
    for (size_t i = 0; i < migration->others.count; i++)
        READ_VEC(reader, TABLE_OTHER_RULE, i, struct carried_rule,
                 &migration->others.items[i].rules)
}

static void read_migration(struct migration *out, struct arena *arena, struct stage *stage)
{
    struct reader reader = {stage, arena, out};
    *out = (struct migration){0};
    read_inventory(&reader);
    out->planned = database_has_row(stage, TABLE_PLAN, 0);
    if (out->planned)
        read_plan(&reader);

    int64_t checksum = 0;
    database_read(&checksum, arena, stage, TABLE_SEAL);
    if ((uint64_t)checksum != stage->read_sum)
        database_fail(stage, "its content does not match its checksum");
    database_end_reading(stage);
}

int stage_read(struct migration *out, struct arena *arena, struct stage *stage, struct diags *diags)
{
    read_migration(out, arena, stage);
    if (!stage->failure)
        return 0;
    return diag_error(diags, NO_LOCATION, "staging-failed", "cannot read the staged migration: %s",
                      stage->failure);
}

/* 0 for a file that is not ours. */
static int64_t read_version(struct stage *stage)
{
    sqlite3_stmt *query = NULL;
    int64_t version = 0;
    if (database_check(stage,
                       sqlite3_prepare_v2(stage->db, embedded_identity_sql, -1, &query, NULL)) &&
        database_check(stage, sqlite3_step(query)) &&
        sqlite3_column_int64(query, 0) == APPLICATION_ID)
        version = sqlite3_column_int64(query, 1);
    sqlite3_finalize(query);
    return version;
}

/* SQLite sees a copy, so it can neither change the file nor leave a journal beside it. */
static struct stage *open_image(struct arena *arena, struct str image)
{
    struct stage *stage = database_open(arena);
    if (stage->failure)
        return stage;
    sqlite3_db_config(stage->db, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    sqlite3_db_config(stage->db, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
    sqlite3_db_config(stage->db, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    sqlite3_int64 len = (sqlite3_int64)image.len;
    database_check(stage, sqlite3_deserialize(stage->db, "main", (unsigned char *)image.ptr, len,
                                              len, SQLITE_DESERIALIZE_READONLY));
    database_run(stage, "PRAGMA cell_size_check = ON");
    return stage;
}

static int load_image(struct migration *out, struct arena *arena, struct stage *stage,
                      struct location loc, struct diags *diags)
{
    int64_t version = read_version(stage);
    if (version > STAGE_VERSION) {
        diag_error(diags, loc, "newer-version",
                   "this staging database has version %lld, and this syncrules reads version %d",
                   (long long)version, STAGE_VERSION);
        return diag_fix(diags, "use the syncrules that wrote it, or a newer one");
    }
    if (version != STAGE_VERSION)
        database_fail(stage, "syncrules did not write it");
    read_migration(out, arena, stage);
    if (!stage->failure)
        return 0;
    diag_error(diags, loc, "damaged-staging", "this staging database is damaged: %s",
               stage->failure);
    return diag_fix(diags, "restore it from a copy, or run 'syncrules migrate' again");
}

int stage_load(struct migration *out, struct arena *arena, const char *path, struct diags *diags)
{
    struct arena scratch = {0};
    struct str image;
    int status = file_read(&image, &scratch, path, LIMIT_FILE_LEN, diags);
    if (status == 0)
        status =
            load_image(out, arena, open_image(&scratch, image), (struct location){path}, diags);
    arena_release(&scratch);
    return status;
}
