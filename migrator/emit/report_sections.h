/* The sections of the report that have a file of their own. Each allocates in the page's arena. */
#pragma once

#include "emit/template.h"
#include "stage/queries.h"

/* The picture of where the entries go. */
void report_add_flow(struct page *page, const struct migration *migration, struct stage *stage);

/* The layers of the end state, in order, with their guards. */
void report_add_layers(struct page *page, const struct migration *migration, struct stage *stage);

/* What a plain split would break, grouped by product. */
void report_add_hazards(struct page *page, const struct migration *migration, struct stage *stage);

/* The kept entries, grouped by reason. */
void report_add_stays(struct page *page, const struct migration *migration, struct stage *stage);
