#include "emit/report_sections.h"

#include "emit/wording.h"

/* The table of all entries has the rest. */
enum { MAX_LISTED = 25 };

static void add_kept(struct page *page, const struct migration *migration,
                     const struct kept_entry *kept)
{
    const struct entry *entry = &migration->entries.items[kept->entry];
    const struct rule *rule = &entry->line.rule;
    if (kept->position == 1)
        PAGE_ADD(page, "reason", NUMBER_ARGUMENT("count", kept->group_size),
                 {"tone", kept->needs_attention ? STR("open") : STR("kept")},
                 {"owner", owner_text(migration, entry)},
                 {"reason", phrase_text(page->out.arena, entry->reason)});
    PAGE_ADD(page, "kept_entry", {"rule", rule->text}, NUMBER_ARGUMENT("line", rule->loc.line),
             {"data_key", str_of(kinds[rule->kind].data_key)});
    if (kept->position == MAX_LISTED && kept->group_size > MAX_LISTED)
        PAGE_ADD(page, "kept_more", NUMBER_ARGUMENT("count", kept->group_size - MAX_LISTED));
    if (kept->position == MAX_LISTED || kept->position == kept->group_size)
        page_add(page, "details_end", NULL);
}

void report_add_stays(struct page *page, const struct migration *migration, struct stage *stage)
{
    size_t count = migration->entries.count - query_totals(stage).moved;
    PAGE_ADD(page, "stays", {"kept", count_text(page->out.arena, count, "entry", "entries")});
    kept_entry_vec list = query_kept_groups(stage, MAX_LISTED);
    VEC_EACH (const struct kept_entry, kept, &list)
        add_kept(page, migration, kept);
    page_add(page, "section_end", NULL);
}
