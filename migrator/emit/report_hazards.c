#include "emit/report_sections.h"

#include "emit/wording.h"

static const char *const harm_texts[HARM_COUNT] = {
    [HARM_OVERWRITES] = "overwritten on the standby",
    [HARM_DELETES] = "deleted on the standby",
    [HARM_STOPS_SYNCING] = "no longer replicated",
    [HARM_STOPS_DELETING] = "no longer deleted",
};

static enum harm harm_of(const struct example *example)
{
    if (example->event == EVENT_DELETE)
        return example->after == ACTION_DELETE ? HARM_DELETES : HARM_STOPS_DELETING;
    return example->after == ACTION_SYNC ? HARM_OVERWRITES : HARM_STOPS_SYNCING;
}

static struct str rule_or_none(struct page *page, struct phrase rule)
{
    return rule.code ? phrase_text(page->out.arena, rule) : STR("no rule matches");
}

static void add_hazard(struct page *page, const struct hazard *hazard, bool proved)
{
    const struct example *example = &hazard->example;
    PAGE_ADD(page, "hazard", {"effect", str_of(harm_texts[harm_of(example)])},
             {"event", str_of(event_title(example->event))}, {"key", example->key});
    if (example->value.len)
        PAGE_ADD(page, "hazard_value", {"value", example->value});
    PAGE_ADD(page, "hazard_end", {"before", str_of(action_name(example->before))},
             {"before_rule", rule_or_none(page, hazard->before_rule)},
             {"after", str_of(action_name(example->after))},
             {"after_rule", rule_or_none(page, hazard->after_rule)},
             PHRASE_ARGUMENT("circumstances", circumstances_phrase(page->out.arena, example)),
             {"tone", proved ? STR("good") : STR("")},
             {"remedy", phrase_text(page->out.arena, hazard->remedy)});
}

static void add_group(struct page *page, const struct migration *migration, struct stage *stage,
                      const struct hazard_group *group, bool open)
{
    PAGE_ADD(page, "hazard_group", {"product", migration->products.items[group->product].name},
             {"open", open ? STR("open") : STR("")});
    for (enum harm harm = 0; harm < HARM_COUNT; harm++)
        if (group->counts[harm])
            PAGE_ADD(page, "effect", NUMBER_ARGUMENT("count", group->counts[harm]),
                     {"effect", str_of(harm_texts[harm])});
    page_add(page, "hazard_list", NULL);
    index_vec hazards = query_product_hazards(stage, group->product);
    VEC_EACH (const size_t, index, &hazards)
        add_hazard(page, &migration->hazards.items[*index], migration->proved);
    page_add(page, "hazard_group_end", NULL);
}

void report_add_hazards(struct page *page, const struct migration *migration, struct stage *stage)
{
    page_add(page, migration->hazards.count ? "hazards" : "no_hazards", NULL);
    if (migration->hazards_cut)
        page_add(page, "hazards_cut", NULL);
    page_add(page, "hazard_rows", NULL);
    hazard_group_vec groups = query_hazard_groups(stage);
    VEC_EACH (const struct hazard_group, group, &groups)
        add_group(page, migration, stage, group, group == groups.items);
    page_add(page, "section_end", NULL);
}
