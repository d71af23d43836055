#include "stage/queries.h"

#include "embedded.h"
#include "stage/database.h"
#include "stage/tables.h"

struct parameter {
    const char *name; /* NULL ends a list */
    size_t value;
};

/* Appends the rows to the VEC at vec. parameters may be NULL. */
static void select_rows(void *vec, size_t row_size, struct stage *stage, const char *sql,
                        const struct parameter *parameters, const struct column *columns)
{
    sqlite3_stmt *statement = database_query(stage, sql);
    for (; statement && parameters && parameters->name; parameters++)
        database_check(stage,
                       sqlite3_bind_int64(statement,
                                          sqlite3_bind_parameter_index(statement, parameters->name),
                                          (int64_t)parameters->value));
    while (database_step(stage, statement))
        database_read_row(row_vec_extend(vec, stage->arena, row_size), stage, statement, 0,
                          columns);
    sqlite3_reset(statement);
}

/* clang-format off */
#define WITH(...) ((const struct parameter[]){__VA_ARGS__, {0}})
#define SELECT(vec, stage, file, parameters, ...) \
    select_rows((vec), sizeof *(vec)->items, (stage), embedded_##file##_sql, (parameters), \
                COLUMNS(__VA_ARGS__))

struct totals query_totals(struct stage *stage)
{
    VEC(struct totals) rows = {0};
    SELECT(&rows, stage, totals, NULL,
           {"product_entries", COLUMN_SIZE, AT(totals, owned[OWNER_PRODUCT])},
           {"platform_entries", COLUMN_SIZE, AT(totals, owned[OWNER_PLATFORM])},
           {"unowned_entries", COLUMN_SIZE, AT(totals, owned[OWNER_UNOWNED])},
           {"contested_entries", COLUMN_SIZE, AT(totals, owned[OWNER_CONTESTED])},
           {"moved", COLUMN_SIZE, AT(totals, moved)},
           {"configmaps", COLUMN_SIZE, AT(totals, configmaps)},
           {"products_with_configmaps", COLUMN_SIZE, AT(totals, products_with_configmaps)},
           {"guards", COLUMN_SIZE, AT(totals, guards)});
    return rows.count ? rows.items[0] : (struct totals){0};
}

owner_row_vec query_owners(struct stage *stage)
{
    owner_row_vec rows = {0};
    SELECT(&rows, stage, owners, NULL,
           {"entry", COLUMN_SIZE, AT(owner_row, entry)},
           {"owner", COLUMN_ENUM, AT(owner_row, owner), owner_word},
           {"product", COLUMN_SIZE, AT(owner_row, product)},
           {"claim", COLUMN_TEXT, AT(owner_row, claim)});
    return rows;
}

product_count_vec query_product_counts(struct stage *stage, bool largest_first)
{
    product_count_vec rows = {0};
    SELECT(&rows, stage, product_counts, WITH({":largest_first", largest_first}),
           {"product", COLUMN_SIZE, AT(product_count, product)},
           {"entries", COLUMN_SIZE, AT(product_count, entries)},
           {"moved", COLUMN_SIZE, AT(product_count, moved)},
           {"guards", COLUMN_SIZE, AT(product_count, guards)},
           {"has_override", COLUMN_BOOL, AT(product_count, has_override)});
    return rows;
}

index_vec query_products_by_changes(struct stage *stage)
{
    index_vec rows = {0};
    SELECT(&rows, stage, products_by_changes, NULL, {"id", COLUMN_SIZE, 0});
    return rows;
}

index_vec query_entries_by_owner(struct stage *stage)
{
    index_vec rows = {0};
    SELECT(&rows, stage, entries_by_owner, NULL, {"id", COLUMN_SIZE, 0});
    return rows;
}

index_vec query_product_entries(struct stage *stage, size_t product, bool moved)
{
    index_vec rows = {0};
    SELECT(&rows, stage, product_entries, WITH({":product", product}, {":moved", moved}),
           {"id", COLUMN_SIZE, 0});
    return rows;
}

entry_copy_vec query_entry_copies(struct stage *stage)
{
    entry_copy_vec rows = {0};
    SELECT(&rows, stage, entry_copies, NULL,
           {"entry", COLUMN_SIZE, AT(entry_copy, entry)},
           {"layer", COLUMN_TEXT, AT(entry_copy, layer)});
    return rows;
}

kept_entry_vec query_kept_groups(struct stage *stage, size_t limit)
{
    kept_entry_vec rows = {0};
    SELECT(&rows, stage, kept_groups, WITH({":limit", limit}),
           {"entry", COLUMN_SIZE, AT(kept_entry, entry)},
           {"position", COLUMN_SIZE, AT(kept_entry, position)},
           {"group_size", COLUMN_SIZE, AT(kept_entry, group_size)},
           {"needs_attention", COLUMN_BOOL, AT(kept_entry, needs_attention)});
    return rows;
}

hazard_group_vec query_hazard_groups(struct stage *stage)
{
    hazard_group_vec rows = {0};
    SELECT(&rows, stage, hazard_groups, NULL,
           {"product", COLUMN_SIZE, AT(hazard_group, product)},
           {"overwrites", COLUMN_SIZE, AT(hazard_group, counts[HARM_OVERWRITES])},
           {"deletes", COLUMN_SIZE, AT(hazard_group, counts[HARM_DELETES])},
           {"stops_syncing", COLUMN_SIZE, AT(hazard_group, counts[HARM_STOPS_SYNCING])},
           {"stops_deleting", COLUMN_SIZE, AT(hazard_group, counts[HARM_STOPS_DELETING])});
    return rows;
}

index_vec query_product_hazards(struct stage *stage, size_t product)
{
    index_vec rows = {0};
    SELECT(&rows, stage, product_hazards, WITH({":product", product}),
           {"id", COLUMN_SIZE, 0});
    return rows;
}

end_state_layer_vec query_end_state_layers(struct stage *stage, size_t only)
{
    end_state_layer_vec rows = {0};
    SELECT(&rows, stage, end_state_layers, WITH({":only", only}),
           {"layer", COLUMN_TEXT, AT(end_state_layer, id)},
           {"weight", COLUMN_INT64, AT(end_state_layer, weight)},
           {"is_baseline", COLUMN_BOOL, AT(end_state_layer, is_baseline)},
           {"rules", COLUMN_SIZE, AT(end_state_layer, rule_count)},
           {"product", COLUMN_SIZE, AT(end_state_layer, product)},
           {"configmap", COLUMN_SIZE, AT(end_state_layer, configmap)});
    return rows;
}
/* clang-format on */
