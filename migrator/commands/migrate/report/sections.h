/* What the report's sections share, and those that have a file of their own. */
#pragma once

#include "commands/migrate/report/configmap_contents.h"
#include "pages/template.h"

struct report {
    struct arena *arena;
    struct page page;
    const struct migration *migration;
    struct stage *stage;
    size_t only;                       /* a product, or NO_INDEX */
    struct product_contents *products; /* as in the migration; empty for those not shown */
    size_t entry_count, moved_count;   /* of the entries that are shown */
    str_vec chart_lines;               /* of the chart file */
};

/* product may be NO_INDEX, for an entry that has none. */
static inline bool report_shows(const struct report *report, size_t product)
{
    return report->only == NO_INDEX || report->only == product;
}

/* Its title is a code. The part "section_end" closes it. */
void report_open_section(struct report *report, const char *id, const char *title,
                         struct phrase lede);

/* Rows from..to-1 of a list wait in a fold, where they stand. The browser's own search opens it. */
struct fold {
    size_t from, to, total;
};

/* The fold that leaves this many rows in sight. */
static inline struct fold fold_after(size_t shown, size_t total)
{
    return (struct fold){.from = shown, .to = total, .total = total};
}

/* Call it before each row, and once more after the last. */
void report_fold(struct report *report, struct fold fold, size_t row);

/* One entry, with its owner, its fate and the reason. */
void report_add_entry(struct report *report, size_t index);

/* A link to the list of all entries, filtered to those with this one's owner and fate. */
void report_add_see_all(struct report *report, const struct entry *entry, size_t unlisted);

/* The picture of where the entries go. */
void report_add_flow(struct report *report);

/* Each product's next step, ConfigMaps, entries and guards. */
void report_add_products(struct report *report);

/* The kept entries, grouped by reason. */
void report_add_stays(struct report *report);

/* The layers of the end state, in order. */
void report_add_layers(struct report *report);

/* What a plain split would break, grouped by product. */
void report_add_hazards(struct report *report);

/* All entries, and the search. */
void report_add_entries(struct report *report);
