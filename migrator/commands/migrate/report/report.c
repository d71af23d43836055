#include "commands/migrate/report/report.h"

#include "commands/migrate/report/sections.h"
#include "embedded.h"
#include "pages/html_page.h"
#include "pages/wording.h"

enum { LONGEST_BAR_PERCENT = 75 };

/* A smaller fold would save no room, and a larger one would be slow to open. */
enum { MIN_FOLDED_ROWS = 3, MAX_FOLDED_ROWS = 500 };

void report_open_section(struct report *report, const char *id, const char *title,
                         struct phrase lede)
{
    PAGE_ADD(&report->page, "section", {"id", str_of(id)},
             PHRASE_ARGUMENT("title", FIXED_PHRASE(title)), PHRASE_ARGUMENT("lede", lede));
}

void report_fold(struct report *report, struct fold fold, size_t row)
{
    if (fold.to < fold.from + MIN_FOLDED_ROWS || row < fold.from || row > fold.to)
        return;
    if (row < fold.to && (row - fold.from) % MAX_FOLDED_ROWS)
        return;
    if (row > fold.from)
        page_add(&report->page, "details_end", NULL);
    size_t end = row + MAX_FOLDED_ROWS < fold.to ? row + MAX_FOLDED_ROWS : fold.to;
    if (row < fold.to)
        PAGE_ADD(&report->page, "fold", NUMBER_ARGUMENT("first", row + 1),
                 NUMBER_ARGUMENT("last", end), NUMBER_ARGUMENT("total", fold.total));
}

static void add_sentences(struct report *report, const phrase_vec *sentences)
{
    VEC_EACH (const struct phrase, phrase, sentences)
        PAGE_ADD(&report->page, "sentence", PHRASE_ARGUMENT("text", *phrase));
}

static void add_figures(struct report *report)
{
    struct arena *arena = report->arena;
    const struct migration *migration = report->migration;
    size_t products = 0, with_configmaps = 0, configmaps = 0, guards = 0, hazards = 0;
    for (size_t i = 0; i < migration->products.count; i++) {
        if (!report_shows(report, i))
            continue;
        products++;
        with_configmaps += migration->products.items[i].configmaps.count > 0;
        configmaps += migration->products.items[i].configmaps.count;
        guards += report->products[i].guard_count;
    }
    VEC_EACH (const struct hazard, hazard, &migration->hazards)
        hazards += report_shows(report, hazard->product);
    struct phrase owners =
        PHRASE(arena, with_configmaps < products ? "some-products" : "n-products",
               NUMBER_ARGUMENT("some", with_configmaps), NUMBER_ARGUMENT("count", products));
    PAGE_ADD(&report->page, "figures", NUMBER_ARGUMENT("moved", report->moved_count),
             PHRASE_ARGUMENT("moved_words", counted(arena, "figure-moved", report->entry_count)),
             NUMBER_ARGUMENT("configmaps", configmaps),
             PHRASE_ARGUMENT("configmaps_words", PHRASE(arena, "figure-configmaps",
                                                        NUMBER_ARGUMENT("count", configmaps),
                                                        PHRASE_ARGUMENT("products", owners))),
             NUMBER_ARGUMENT("guards", guards),
             PHRASE_ARGUMENT("guards_words", counted(arena, "figure-guards", guards)),
             NUMBER_ARGUMENT("hazards", hazards),
             {"or_more", migration->hazards_cut ? STR("+") : STR("")},
             PHRASE_ARGUMENT("hazards_words", counted(arena, "figure-hazards", hazards)));
}

static void add_header(struct report *report, struct phrase title)
{
    const struct migration *migration = report->migration;
    PAGE_ADD(&report->page, "header", PHRASE_ARGUMENT("title", title),
             PHRASE_ARGUMENT("origin", origin_phrase(report->arena, migration)));
    if (report->only != NO_INDEX)
        PAGE_ADD(&report->page, "only", {"product", migration->products.items[report->only].name});
    add_figures(report);
    page_add(&report->page, "proved", NULL);
    phrase_vec conditions = proof_conditions(
        report->arena, migration,
        report->only == NO_INDEX ? NULL : &migration->products.items[report->only]);
    add_sentences(report, &conditions);
    page_add(&report->page, "navigation", NULL);
}

static void add_activity(struct report *report, struct phrase name, const char *tone,
                         const struct activity *activity, size_t most)
{
    PAGE_ADD(&report->page, "activity", PHRASE_ARGUMENT("name", name), {"tone", str_of(tone)},
             NUMBER_ARGUMENT("count", activity->count),
             NUMBER_ARGUMENT("width", activity->count * LONGEST_BAR_PERCENT / most),
             {"date", activity->count ? date_text(report->arena, activity->last_at) : STR("")},
             {"commit", short_commit(activity->last_commit)}, {"author", activity->last_author});
}

static void add_history(struct report *report)
{
    const struct migration *migration = report->migration;
    struct phrase summary = chart_history_phrase(report->arena, migration);
    bool known = migration->history != HISTORY_NONE;
    report_open_section(report, "history", "history",
                        known ? phrase_then(report->arena, summary, FIXED_PHRASE("history-lede"))
                              : summary);
    if (known) {
        index_vec order = query_products_by_changes(report->stage);
        const struct product *products = migration->products.items;
        size_t most = migration->releases.count ? migration->releases.count : 1;
        if (order.count && products[order.items[0]].changes.count > most)
            most = products[order.items[0]].changes.count;
        page_add(&report->page, "history_table", NULL);
        add_activity(report, FIXED_PHRASE("chart-releases"), "kept", &migration->releases, most);
        VEC_EACH (const size_t, index, &order)
            if (report_shows(report, *index))
                add_activity(report, phrase_verbatim(report->arena, products[*index].name), "moved",
                             &products[*index].changes, most);
        page_add(&report->page, "history_end", NULL);
    }
    page_add(&report->page, "section_end", NULL);
}

static void add_list(struct report *report, const char *heading, const phrase_vec *sentences)
{
    PAGE_ADD(&report->page, "list", PHRASE_ARGUMENT("heading", FIXED_PHRASE(heading)));
    add_sentences(report, sentences);
    page_add(&report->page, "list_end", NULL);
}

static void add_proof(struct report *report)
{
    const struct migration *migration = report->migration;
    report_open_section(report, "proof", "proof", FIXED_PHRASE("proof-lede"));
    add_list(report, "proof-covers", &migration->covered);
    add_list(report, "proof-assumes", &migration->assumed);
    page_add(&report->page, "section_end", NULL);
}

static void gather(struct report *report)
{
    const struct migration *migration = report->migration;
    report->products =
        ARENA_ARRAY(report->arena, struct product_contents, migration->products.count);
    for (size_t i = 0; i < migration->products.count; i++) {
        if (report_shows(report, i))
            report->products[i] = product_contents(report->arena, migration, report->stage,
                                                   &migration->products.items[i]);
        report->moved_count += report->products[i].moved.count;
    }
    VEC_EACH (const struct entry, entry, &migration->entries)
        report->entry_count += report_shows(report, entry->product);
    for (struct str line, rest = migration->bytes; str_next(&line, &rest, '\n');)
        VEC_PUSH(report->arena, &report->chart_lines, line);
}

int emit_report(struct str *out, struct arena *arena, const struct migration *migration,
                struct stage *stage, const struct product *only, enum language language,
                struct diags *diags)
{
    struct arena scratch = {0};
    struct phrase title = PHRASE(&scratch, only ? "report-title-only" : "report-title",
                                 {"baseline", migration_baseline_id(&scratch, migration)},
                                 {"product", only ? only->name : STR("")});
    struct report report = {.arena = &scratch,
                            .page = html_page_start(&scratch, embedded_report_html,
                                                    embedded_report_css, title, language),
                            .migration = migration,
                            .stage = stage,
                            .only = only ? (size_t)(only - migration->products.items) : NO_INDEX};
    gather(&report);
    add_header(&report, title);
    report_add_flow(&report);
    report_add_products(&report);
    report_add_stays(&report);
    report_add_layers(&report);
    report_add_hazards(&report);
    add_history(&report);
    add_proof(&report);
    report_add_entries(&report);
    page_add(&report.page, "end", NULL);
    html_page_end(&report.page, embedded_report_js);

    int status = stage_status(stage, diags) < 0 ? -1 : page_finish(out, arena, &report.page, diags);
    arena_release(&scratch);
    return status;
}
