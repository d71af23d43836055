/* Questions about a staged migration. Each is the file of its name in sql/, which says what it
 * gives and in which order. Numbers are places in struct migration.
 *
 * A query that fails gives no rows, so ask stage_status() before the answers are trusted. */
#pragma once

#include "stage/stage.h"

struct totals {
    size_t owned[OWNER_CONTESTED + 1]; /* entries, by owner */
    size_t moved;                      /* of the products' entries */
    size_t configmaps, products_with_configmaps, guards;
};

struct totals query_totals(struct stage *stage);

struct owner_row {
    size_t entry;
    enum owner_kind owner;
    size_t product;
    struct str claim;
};

typedef VEC(struct owner_row) owner_row_vec;

owner_row_vec query_owners(struct stage *stage);

struct product_count {
    size_t product, entries, moved, guards;
    bool has_override;
};

typedef VEC(struct product_count) product_count_vec;

product_count_vec query_product_counts(struct stage *stage, bool largest_first);
index_vec query_products_by_changes(struct stage *stage);

index_vec query_entries_by_owner(struct stage *stage);
index_vec query_product_entries(struct stage *stage, size_t product, bool moved);

struct entry_copy {
    size_t entry;
    struct str layer;
};

typedef VEC(struct entry_copy) entry_copy_vec;

entry_copy_vec query_entry_copies(struct stage *stage);

struct kept_entry {
    size_t entry;
    size_t position; /* in its group, from 1 */
    size_t group_size;
    bool needs_attention;
};

typedef VEC(struct kept_entry) kept_entry_vec;

kept_entry_vec query_kept_groups(struct stage *stage, size_t limit);

enum harm { HARM_OVERWRITES, HARM_DELETES, HARM_STOPS_SYNCING, HARM_STOPS_DELETING, HARM_COUNT };

struct hazard_group {
    size_t product;
    size_t counts[HARM_COUNT];
};

typedef VEC(struct hazard_group) hazard_group_vec;

hazard_group_vec query_hazard_groups(struct stage *stage);
index_vec query_product_hazards(struct stage *stage, size_t product);

struct end_state_layer {
    struct str id;
    int64_t weight;
    bool is_baseline;
    size_t rule_count;
    size_t product, configmap; /* NO_INDEX unless the plan writes it */
};

typedef VEC(struct end_state_layer) end_state_layer_vec;

end_state_layer_vec query_end_state_layers(struct stage *stage, size_t only);
