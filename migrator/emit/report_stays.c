#include "emit/report_sections.h"

#include "emit/wording.h"

/* The table of all entries has the rest. */
enum { MAX_LISTED = 25 };

/* Kept entries with the same owner and reason. */
struct group {
    const struct entry *first;
    index_vec entries;
};

typedef VEC(struct group) group_vec;

static bool needs_attention(const struct entry *entry)
{
    return entry->owner == OWNER_PRODUCT || entry->owner == OWNER_CONTESTED;
}

static int compare_groups(const void *left, const void *right)
{
    const struct group *a = left, *b = right;
    if (needs_attention(a->first) != needs_attention(b->first))
        return needs_attention(a->first) ? -1 : 1;
    if (a->entries.count != b->entries.count)
        return COMPARE(b->entries.count, a->entries.count);
    return COMPARE(a->first, b->first);
}

static group_vec group_kept(struct arena *arena, const struct migration *migration)
{
    group_vec groups = {0};
    struct intern keys = {arena};
    for (size_t i = 0; i < migration->entries.count; i++) {
        const struct entry *entry = &migration->entries.items[i];
        if (entry->moved)
            continue;
        struct str key = str_printf(arena, "%d %zu %.*s", (int)entry->owner, entry->product,
                                    STR_ARG(entry->reason));
        size_t number = intern_add(&keys, key, NULL);
        if (number >= groups.count)
            VEC_PUSH(arena, &groups, (struct group){entry});
        VEC_PUSH(arena, &groups.items[number].entries, i);
    }
    VEC_SORT(&groups, compare_groups);
    return groups;
}

static void add_group(struct page *page, const struct migration *migration,
                      const struct group *group)
{
    size_t count = group->entries.count;
    PAGE_ADD(page, "reason", {"count", page_number(page, count)},
             {"tone", needs_attention(group->first) ? STR("open") : STR("kept")},
             {"owner", owner_text(migration, group->first)}, {"reason", group->first->reason});
    for (size_t i = 0; i < count && i < MAX_LISTED; i++) {
        const struct rule *rule = &migration->entries.items[group->entries.items[i]].line.rule;
        PAGE_ADD(page, "kept_entry", {"rule", rule->text},
                 {"line", page_number(page, rule->loc.line)},
                 {"data_key", str_of(kinds[rule->kind].data_key)});
    }
    if (count > MAX_LISTED)
        PAGE_ADD(page, "kept_more", {"count", page_number(page, count - MAX_LISTED)});
    page_add(page, "details_end", NULL);
}

void report_add_stays(struct page *page, const struct migration *migration)
{
    group_vec groups = group_kept(page->out.arena, migration);
    size_t kept = 0;
    VEC_EACH (const struct group, group, &groups)
        kept += group->entries.count;
    PAGE_ADD(page, "stays", {"kept", count_text(page->out.arena, kept, "entry", "entries")});
    VEC_EACH (const struct group, group, &groups)
        add_group(page, migration, group);
    page_add(page, "section_end", NULL);
}
