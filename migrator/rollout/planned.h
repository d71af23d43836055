/* A stored plan in the terms of a cluster: layers, and rules that are known by kind and text. */
#pragma once

#include "ship/site_values.h"

struct planned_layer {
    const struct layer *layer;   /* as the plan writes it */
    const struct layer *earlier; /* as an earlier round left it; NULL for a new ConfigMap */
    line_vec lines;              /* for every setting */
    size_t carried_count;        /* of those, the first: an earlier round's */

    /* From planned_on_site(). */
    const struct layer *unrenamed; /* if the site has another name for it */
    struct str deployer;           /* as in deployer.h */
    struct str other_values;       /* how it shows that its chart got other values; or empty */
    struct str unknown_text;  /* a line whose text only the site's values could tell; or empty */
    enum presence *presences; /* by line; NULL if it has none that uses values */
    bool values_unchecked;    /* the baseline shows nothing of the switches that it depends on */
};

typedef VEC(struct planned_layer) planned_layer_vec;

/* Is it not known whether one of its lines will be on? Its layer then lacks that line. */
static inline bool planned_has_open_line(const struct planned_layer *planned)
{
    for (size_t i = 0; planned->presences && i < planned->lines.count; i++)
        if (planned->presences[i] == PRESENCE_UNKNOWN)
            return true;
    return false;
}

/* How much of a product a live baseline still holds. All zero if that baseline is not known. */
struct remains {
    size_t moved_count, left_count; /* of this round's rules */
    bool cleaned_up;                /* of the last round that moved any */
    bool earlier_cleaned_up;        /* of the rounds before this one */
};

struct planned {
    const struct migration *migration;
    planned_layer_vec *layers; /* by product */
    struct rule_table *moved;  /* the value is the product */
    struct rule_table *kept;
    const struct chart_entry *lines; /* by entry: as they are rendered, on a site as there */
    struct rule_table
        *leaving; /* what the clean-ups take from that rendering; the value is the entry */
    struct site_values values;     /* from planned_on_site(), if a product's chart uses any */
    struct ruleset others;         /* the layers that were in the cluster when the plan was made */
    const struct remains *remains; /* by product; from planned_on_site() */
};

int planned_create(struct planned *out, struct arena *arena, const struct migration *migration,
                   struct diags *diags);

/* The product that this rule moves to, or NO_INDEX. */
static inline size_t planned_product_of(const struct planned *planned, const struct rule *rule)
{
    return rule_table_find(planned->moved, rule);
}

/* Is this the id of one of the product's ConfigMaps? */
bool planned_owns(const struct planned *planned, size_t product, struct str id);

/* Sets planned->lines, and what follows from them. */
void planned_set_lines(struct planned *planned, struct arena *arena,
                       const struct chart_entry *lines);

/* Do the two lines have the same conditions and template text? They may print other values. */
bool planned_is_written_as(const struct migration *migration, const struct chart_entry *planned,
                           const struct chart *chart, const struct chart_entry *line);

/* Which moved entry of the plan is this line of today's chart? NO_INDEX if none, and a clean-up
 * leaves it. For a product
 * that ships as a chart, the line must have the conditions, source and text that it had. */
size_t planned_entry_of(const struct planned *planned, const struct chart *chart,
                        const struct chart_entry *line);

/* The product's moved rules that are rendered, and are not among these. */
rule_vec planned_missing(struct arena *arena, const struct planned *planned, size_t product,
                         const struct rule_table *present);

/* Those of any setting that a chart no longer has as they were. Both give each rule once. */
rule_vec planned_missing_from(struct arena *arena, const struct planned *planned, size_t product,
                              const struct chart *chart);
