#include "commands/migrate/report/sections.h"

#include "pages/wording.h"
#include "rules/opaque.h"

enum { SHOWN_GROUPS = 12, SHOWN_HAZARDS = 2 };

static const char *const harm_codes[HARM_COUNT] = {
    [HARM_OVERWRITES] = "harm-overwrites",
    [HARM_DELETES] = "harm-deletes",
    [HARM_STOPS_SYNCING] = "harm-stops-syncing",
    [HARM_STOPS_DELETING] = "harm-stops-deleting",
};

static enum harm harm_of(const struct example *example)
{
    if (example->event == EVENT_DELETE)
        return example->after == ACTION_DELETE ? HARM_DELETES : HARM_STOPS_DELETING;
    return example->after == ACTION_SYNC ? HARM_OVERWRITES : HARM_STOPS_SYNCING;
}

static struct phrase decided(struct arena *arena, enum action action, struct phrase rule)
{
    return PHRASE(arena, rule.code ? "decided-by" : "decided-by-none",
                  {"action", str_of(action_name(action))}, PHRASE_ARGUMENT("rule", rule));
}

static struct phrase value_phrase(struct arena *arena, struct str value)
{
    str_vec matched = opaque_lines(arena, value);
    return matched.count
               ? PHRASE(arena, "value-matches", {"rules", str_join(arena, &matched, ", ")})
               : PHRASE(arena, "code", {"text", value});
}

static void add_hazard(struct report *report, const struct hazard *hazard)
{
    struct arena *arena = report->arena;
    const struct example *example = &hazard->example;
    PAGE_ADD(&report->page, "hazard",
             PHRASE_ARGUMENT("effect", FIXED_PHRASE(harm_codes[harm_of(example)])),
             {"event", str_of(event_title(example->event))}, {"key", example->key});
    if (example->value.len)
        PAGE_ADD(&report->page, "hazard_value",
                 PHRASE_ARGUMENT("value", value_phrase(arena, example->value)));
    PAGE_ADD(&report->page, "hazard_end",
             PHRASE_ARGUMENT("before", decided(arena, example->before, hazard->before_rule)),
             PHRASE_ARGUMENT("after", decided(arena, example->after, hazard->after_rule)),
             PHRASE_ARGUMENT("circumstances", circumstances_phrase(arena, example)),
             {"tone", report->migration->proved ? STR("good") : STR("")},
             PHRASE_ARGUMENT("remedy", hazard->remedy));
}

static void add_group(struct report *report, const struct hazard_group *group, bool open)
{
    struct page *page = &report->page;
    PAGE_ADD(page, "hazard_group",
             {"product", report->migration->products.items[group->product].name},
             {"open", open ? STR("open") : STR("")});
    for (enum harm harm = 0; harm < HARM_COUNT; harm++)
        if (group->counts[harm])
            PAGE_ADD(page, "effect", NUMBER_ARGUMENT("count", group->counts[harm]),
                     PHRASE_ARGUMENT("harm", FIXED_PHRASE(harm_codes[harm])));
    page_add(page, "hazard_list", NULL);
    index_vec hazards = query_product_hazards(report->stage, group->product);
    struct fold fold = fold_after(SHOWN_HAZARDS, hazards.count);
    for (size_t i = 0; i < hazards.count; i++) {
        report_fold(report, fold, i);
        add_hazard(report, &report->migration->hazards.items[hazards.items[i]]);
    }
    report_fold(report, fold, hazards.count);
    page_add(page, "details_end", NULL);
}

void report_add_hazards(struct report *report)
{
    hazard_group_vec all = query_hazard_groups(report->stage), groups = {0};
    VEC_EACH (const struct hazard_group, group, &all)
        if (report_shows(report, group->product))
            VEC_PUSH(report->arena, &groups, *group);
    report_open_section(report, "hazards", "hazards-title",
                        FIXED_PHRASE(groups.count ? "hazard-meaning" : "no-hazards"));
    if (report->migration->hazards_cut)
        PAGE_ADD(&report->page, "note", PHRASE_ARGUMENT("text", FIXED_PHRASE("hazards-cut")));
    page_add(&report->page, "rows", NULL);
    struct fold fold = fold_after(SHOWN_GROUPS, groups.count);
    for (size_t i = 0; i < groups.count; i++) {
        report_fold(report, fold, i);
        add_group(report, &groups.items[i], i == 0);
    }
    report_fold(report, fold, groups.count);
    page_add(&report->page, "rows_end", NULL);
    page_add(&report->page, "section_end", NULL);
}
