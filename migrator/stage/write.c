/* A migration into the database, and the database into bytes. */
#include "stage/database.h"
#include "stage/stage.h"

#include "embedded.h"

#define WRITE_VEC(stage, table, parent, vec) \
    database_write((stage), (table), (parent), (vec)->items, (vec)->count)

static int report(const struct stage *stage, struct diags *diags)
{
    if (!stage->failure)
        return 0;
    return diag_error(diags, NO_LOCATION, "staging-failed", "cannot stage the migration: %s",
                      stage->failure);
}

static int seal_and_commit(struct stage *stage, struct diags *diags)
{
    int64_t checksum = (int64_t)stage->written_sum;
    database_write(stage, TABLE_SEAL, 0, &checksum, 1);
    database_run(stage, "COMMIT");
    return report(stage, diags);
}

int stage_create(struct stage **out, struct arena *arena, struct diags *diags)
{
    *out = database_open(arena);
    database_run(*out, embedded_schema_sql);
    return report(*out, diags);
}

int stage_put_inventory(struct stage *stage, const struct migration *migration, struct diags *diags)
{
    database_run(stage, "BEGIN");
    database_write(stage, TABLE_BASELINE, 0, migration, 1);
    database_write(stage, TABLE_HISTORY, 0, migration, 1);
    WRITE_VEC(stage, TABLE_CHART_ARGUMENT, 0, &migration->sets);
    WRITE_VEC(stage, TABLE_CHART_ARGUMENT, 1, &migration->assumptions);
    WRITE_VEC(stage, TABLE_SWITCH, 0, &migration->switches);
    WRITE_VEC(stage, TABLE_PRODUCT, 0, &migration->products);
    WRITE_VEC(stage, TABLE_ENTRY, 0, &migration->entries);
    for (size_t i = 0; i < migration->entries.count; i++)
        WRITE_VEC(stage, TABLE_CONDITION, i, &migration->entries.items[i].line.tests);
    return seal_and_commit(stage, diags);
}

static void write_product_plan(struct stage *stage, const struct product *product, size_t index)
{
    size_t id = stage->tables[TABLE_CONFIGMAP].written_count;
    WRITE_VEC(stage, TABLE_CONFIGMAP, index, &product->configmaps);
    WRITE_VEC(stage, TABLE_PRODUCT_TEST, index, &product->tests);
    VEC_EACH (const struct planned_configmap, configmap, &product->configmaps) {
        WRITE_VEC(stage, TABLE_CARRIED_RULE, id, &configmap->carried);
        WRITE_VEC(stage, TABLE_PLACEMENT, id, &configmap->entries);
        WRITE_VEC(stage, TABLE_GUARD, id, &configmap->guards);
        id++;
    }
}

int stage_put_plan(struct stage *stage, const struct migration *migration, struct diags *diags)
{
    database_run(stage, "BEGIN");
    database_write(stage, TABLE_PLAN, 0, migration, 1);
    WRITE_VEC(stage, TABLE_PROOF_NOTE, 0, &migration->covered);
    WRITE_VEC(stage, TABLE_PROOF_NOTE, 1, &migration->assumed);
    WRITE_VEC(stage, TABLE_FATE, 0, &migration->entries);
    for (size_t i = 0; i < migration->products.count; i++)
        write_product_plan(stage, &migration->products.items[i], i);
    WRITE_VEC(stage, TABLE_HAZARD, 0, &migration->hazards);
    WRITE_VEC(stage, TABLE_OTHER_LAYER, 0, &migration->others);
    for (size_t i = 0; i < migration->others.count; i++)
        WRITE_VEC(stage, TABLE_OTHER_RULE, i, &migration->others.items[i].rules);
    return seal_and_commit(stage, diags);
}

int stage_serialize(struct str *bytes, struct arena *arena, struct stage *stage,
                    struct diags *diags)
{
    if (report(stage, diags) < 0)
        return -1;
    sqlite3_int64 len = 0;
    unsigned char *image = sqlite3_serialize(stage->db, "main", &len, 0);
    if (!image)
        out_of_memory();
    *bytes = str_copy(arena, (struct str){(const char *)image, (size_t)len});
    sqlite3_free(image);
    return 0;
}
