#include "emit/report.h"

#include "embedded.h"
#include "emit/html_page.h"
#include "emit/report_sections.h"
#include "emit/wording.h"

enum { LONGEST_BAR_PERCENT = 75 };

static void add_header(struct page *page, const struct migration *migration, struct totals totals)
{
    struct arena *arena = page->out.arena;
    size_t configmaps = totals.configmaps, guards = totals.guards;
    PAGE_ADD(page, "head", {"baseline", migration_baseline_id(arena, migration)},
             {"origin", origin_text(arena, migration)});
    page_add(page, migration->proved ? "proved" : "unproved", NULL);
    size_t hazards = migration->hazards.count;
    PAGE_ADD(
        page, "figures", NUMBER_ARGUMENT("moved", totals.moved),
        NUMBER_ARGUMENT("configmaps", configmaps),
        {"configmaps_word", str_of(plural(configmaps, "ConfigMap", "ConfigMaps"))},
        {"products", count_text(arena, totals.products_with_configmaps, "product", "products")},
        NUMBER_ARGUMENT("guards", guards),
        {"guards_word", str_of(plural(guards, "guard", "guards"))},
        {"hazards", str_printf(arena, "%zu%s", hazards, migration->hazards_cut ? "+" : "")},
        {"hazards_word", str_of(plural(hazards, "hazard", "hazards"))});
}

static void add_activity(struct page *page, struct str name, const char *tone,
                         const struct activity *activity, size_t most)
{
    PAGE_ADD(page, "activity", {"name", name}, {"tone", str_of(tone)},
             NUMBER_ARGUMENT("count", activity->count),
             NUMBER_ARGUMENT("width", activity->count * LONGEST_BAR_PERCENT / most),
             {"date", activity->count ? date_text(page->out.arena, activity->last_at) : STR("")},
             {"commit", short_commit(activity->last_commit)}, {"author", activity->last_author});
}

static void add_history(struct page *page, const struct migration *migration, struct stage *stage)
{
    struct arena *arena = page->out.arena;
    PAGE_ADD(page, "history", {"summary", chart_history_text(arena, migration)});
    if (migration->history == HISTORY_NONE) {
        page_add(page, "no_history", NULL);
        return;
    }
    index_vec order = query_products_by_changes(stage);
    const struct product *products = migration->products.items;
    size_t most = migration->releases.count ? migration->releases.count : 1;
    if (order.count && products[order.items[0]].changes.count > most)
        most = products[order.items[0]].changes.count;
    page_add(page, "history_table", NULL);
    add_activity(page, STR("Releases of the chart"), "kept", &migration->releases, most);
    VEC_EACH (const size_t, index, &order)
        add_activity(page, products[*index].name, "moved", &products[*index].changes, most);
    page_add(page, "history_end", NULL);
}

static void add_sentences(struct page *page, const char *heading, const phrase_vec *sentences)
{
    if (!sentences->count)
        return;
    PAGE_ADD(page, "sentences", {"heading", str_of(heading)});
    VEC_EACH (const struct phrase, phrase, sentences)
        PAGE_ADD(page, "sentence", {"text", phrase_text(page->out.arena, *phrase)});
    page_add(page, "sentences_end", NULL);
}

static void add_proof(struct page *page, const struct migration *migration)
{
    page_add(page, migration->proved ? "proof" : "no_proof", NULL);
    add_sentences(page, migration->proved ? "It covers" : "It set out to cover",
                  &migration->covered);
    add_sentences(page, "It assumes", &migration->assumed);
    page_add(page, "section_end", NULL);
}

static struct str why_text(struct arena *arena, const struct migration *migration,
                           const struct entry *entry)
{
    if (!entry->moved)
        return phrase_text(arena, entry->reason);
    const struct planned_configmap *home = home_of(migration, entry);
    return str_printf(arena, "To %s. %s", layer_id(arena, home->ns, home->name).ptr,
                      phrase_text(arena, why_phrase(arena, migration, entry)).ptr);
}

static void add_entries(struct page *page, const struct migration *migration)
{
    page_add(page, "entries", NULL);
    VEC_EACH (const struct entry, entry, &migration->entries) {
        const struct rule *rule = &entry->line.rule;
        PAGE_ADD(page, "entry", NUMBER_ARGUMENT("line", rule->loc.line), {"rule", rule->text},
                 {"data_key", str_of(kinds[rule->kind].data_key)},
                 {"inactive", entry->line.active ? STR("") : STR(", switched off")},
                 {"owner", owner_text(migration, entry)},
                 {"why", why_text(page->out.arena, migration, entry)},
                 {"fate", entry->moved ? STR("moved") : STR("kept")});
    }
}

int emit_report(struct str *out, struct arena *arena, const struct migration *migration,
                struct stage *stage, enum language language, struct diags *diags)
{
    struct arena scratch = {0};
    struct page page = html_page_start(
        &scratch, embedded_report_html, embedded_report_css,
        PHRASE(&scratch, "report-title", {"baseline", migration_baseline_id(&scratch, migration)}),
        language);
    const struct phrase_argument common[] = {
        {"entries", count_text(&scratch, migration->entries.count, "entry", "entries")},
        {0},
    };
    page.common = common;
    add_header(&page, migration, query_totals(stage));
    report_add_flow(&page, migration, stage);
    report_add_layers(&page, migration, stage);
    report_add_hazards(&page, migration, stage);
    report_add_stays(&page, migration, stage);
    add_history(&page, migration, stage);
    add_proof(&page, migration);
    add_entries(&page, migration);
    page_add(&page, "end", NULL);
    html_page_end(&page, embedded_report_js);

    int status = stage_status(stage, diags) < 0 ? -1 : page_finish(out, arena, &page, diags);
    arena_release(&scratch);
    return status;
}
