#include "commands/migrate/report/sections.h"

#include "pages/wording.h"

enum { SHOWN_ENTRIES = 50, SHOWN_REASONS = 12, MAX_ENTRIES_OF_A_REASON = 25 };

/* A longer line is a whole value in one piece, as in a dump. */
enum { MAX_WRITTEN_LEN = 1000 };

static const char *const owner_codes[] = {[OWNER_UNOWNED] = "owner-unowned",
                                          [OWNER_PLATFORM] = "owner-platform",
                                          [OWNER_CONTESTED] = "owner-contested"};

/* For the filter. No product's name starts with a dash. */
static struct str owner_key(const struct report *report, const struct entry *entry)
{
    struct str name = owner_text(report->migration, entry);
    return entry->owner == OWNER_PRODUCT ? name : str_printf(report->arena, "-%.*s", STR_ARG(name));
}

static struct phrase owner_phrase(const struct report *report, const struct entry *entry)
{
    return entry->owner == OWNER_PRODUCT
               ? phrase_verbatim(report->arena, owner_text(report->migration, entry))
               : FIXED_PHRASE(owner_codes[entry->owner]);
}

/* The template that gives the rule, which is what people paste. Empty for a literal line. */
static struct str written_text(const struct report *report, const struct rule *rule)
{
    if (rule->loc.line < 1 || rule->loc.line > report->chart_lines.count)
        return STR("");
    struct str line = str_trim(report->chart_lines.items[rule->loc.line - 1]);
    bool is_template =
        line.len <= MAX_WRITTEN_LEN && str_contains(line, STR("{{")) && !str_eq(line, rule->text);
    return is_template ? line : STR("");
}

void report_add_entry(struct report *report, size_t index)
{
    struct page *page = &report->page;
    const struct entry *entry = &report->migration->entries.items[index];
    const struct rule *rule = &entry->line.rule;
    struct str fate = entry->moved ? STR("moved") : STR("kept"),
               written = written_text(report, rule);
    struct phrase why = why_phrase(report->arena, report->migration, entry);
    if (entry->moved) {
        const struct planned_configmap *home = home_of(report->migration, entry);
        why = phrase_then(report->arena,
                          PHRASE(report->arena, "moves-to",
                                 {"configMap", layer_id(report->arena, home->ns, home->name)}),
                          why);
    }
    PAGE_ADD(page, "entry", {"owner_key", owner_key(report, entry)}, {"fate", fate},
             NUMBER_ARGUMENT("line", rule->loc.line), {"rule", rule->text},
             {"data_key", str_of(kinds[rule->kind].data_key)});
    if (written.len)
        PAGE_ADD(page, "written", {"written", written});
    if (!entry->line.active)
        page_add(page, "switched_off", NULL);
    PAGE_ADD(
        page, "entry_end", PHRASE_ARGUMENT("owner", owner_phrase(report, entry)),
        PHRASE_ARGUMENT("why", why), {"fate", fate},
        PHRASE_ARGUMENT("fate_words", FIXED_PHRASE(entry->moved ? "fate-moved" : "fate-kept")));
}

void report_add_see_all(struct report *report, const struct entry *entry, size_t unlisted)
{
    PAGE_ADD(&report->page, "see_all", {"owner_key", owner_key(report, entry)},
             {"fate", entry->moved ? STR("moved") : STR("kept")},
             NUMBER_ARGUMENT("count", unlisted));
}

static void add_kept(struct report *report, const struct kept_entry *kept)
{
    struct page *page = &report->page;
    const struct entry *entry = &report->migration->entries.items[kept->entry];
    const struct rule *rule = &entry->line.rule;
    if (kept->position == 1)
        PAGE_ADD(page, "reason", NUMBER_ARGUMENT("count", kept->group_size),
                 {"tone", kept->needs_attention ? STR("open") : STR("kept")},
                 PHRASE_ARGUMENT("owner", owner_phrase(report, entry)),
                 PHRASE_ARGUMENT("reason", entry->reason));
    PAGE_ADD(page, "kept_entry", {"rule", rule->text}, NUMBER_ARGUMENT("line", rule->loc.line),
             {"dataKey", str_of(kinds[rule->kind].data_key)});
    if (kept->position < MAX_ENTRIES_OF_A_REASON && kept->position < kept->group_size)
        return;
    if (kept->position < kept->group_size)
        report_add_see_all(report, entry, kept->group_size - kept->position);
    page_add(page, "details_end", NULL);
}

void report_add_stays(struct report *report)
{
    kept_entry_vec all = query_kept_groups(report->stage, MAX_ENTRIES_OF_A_REASON), shown = {0};
    size_t reasons = 0, row = 0;
    VEC_EACH (const struct kept_entry, kept, &all) {
        if (report_shows(report, report->migration->entries.items[kept->entry].product)) {
            VEC_PUSH(report->arena, &shown, *kept);
            reasons += kept->position == 1;
        }
    }
    report_open_section(
        report, "stays", "stays-title",
        counted(report->arena, "stays-lede", report->entry_count - report->moved_count));
    page_add(&report->page, "rows", NULL);
    struct fold fold = fold_after(SHOWN_REASONS, reasons);
    VEC_EACH (const struct kept_entry, kept, &shown) {
        if (kept->position == 1)
            report_fold(report, fold, row++);
        add_kept(report, kept);
    }
    report_fold(report, fold, row);
    page_add(&report->page, "rows_end", NULL);
    page_add(&report->page, "section_end", NULL);
}

static void add_owner_option(struct report *report, struct entry example)
{
    PAGE_ADD(&report->page, "owner_option", {"owner_key", owner_key(report, &example)},
             PHRASE_ARGUMENT("owner", owner_phrase(report, &example)));
}

void report_add_entries(struct report *report)
{
    const struct migration *migration = report->migration;
    report_open_section(report, "entries", "entries-title", FIXED_PHRASE("entries-lede"));
    page_add(&report->page, "filters", NULL);
    for (size_t i = 0; i < migration->products.count; i++)
        if (report_shows(report, i))
            add_owner_option(report, (struct entry){.owner = OWNER_PRODUCT, .product = i});
    for (enum owner_kind owner = 0; owner < COUNT_OF(owner_codes); owner++)
        if (owner != OWNER_PRODUCT && report->only == NO_INDEX)
            add_owner_option(report, (struct entry){.owner = owner});
    PAGE_ADD(&report->page, "filters_end", NUMBER_ARGUMENT("count", report->entry_count));

    struct fold fold = fold_after(SHOWN_ENTRIES, report->entry_count);
    size_t row = 0;
    for (size_t i = 0; i < migration->entries.count; i++) {
        if (report_shows(report, migration->entries.items[i].product)) {
            report_fold(report, fold, row++);
            report_add_entry(report, i);
        }
    }
    report_fold(report, fold, row);
    page_add(&report->page, "rows_end", NULL);
    page_add(&report->page, "section_end", NULL);
}
