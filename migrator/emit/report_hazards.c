#include "emit/report_sections.h"

#include "emit/wording.h"

enum effect { OVERWRITES, DELETES, STOPS_SYNCING, STOPS_DELETING, EFFECT_COUNT };

static const char *const effect_texts[EFFECT_COUNT] = {
    [OVERWRITES] = "overwritten on the standby",
    [DELETES] = "deleted on the standby",
    [STOPS_SYNCING] = "no longer replicated",
    [STOPS_DELETING] = "no longer deleted",
};

/* One product's hazards. */
struct group {
    const struct product *product;
    VEC(const struct hazard *) hazards;
    size_t effect_counts[EFFECT_COUNT];
};

static enum effect effect_of(const struct example *example)
{
    if (example->event == EVENT_DELETE)
        return example->after == ACTION_DELETE ? DELETES : STOPS_DELETING;
    return example->after == ACTION_SYNC ? OVERWRITES : STOPS_SYNCING;
}

static int compare_groups(const void *left, const void *right)
{
    const struct group *a = left, *b = right;
    return a->hazards.count != b->hazards.count ? COMPARE(b->hazards.count, a->hazards.count)
                                                : COMPARE(a->product, b->product);
}

static struct str rule_or_none(struct str rule)
{
    return rule.len ? rule : STR("no rule matches");
}

static void add_hazard(struct page *page, const struct hazard *hazard, bool proved)
{
    const struct example *example = &hazard->example;
    PAGE_ADD(page, "hazard", {"effect", str_of(effect_texts[effect_of(example)])},
             {"event", str_of(event_title(example->event))}, {"key", example->key});
    if (example->value.len)
        PAGE_ADD(page, "hazard_value", {"value", example->value});
    PAGE_ADD(page, "hazard_end", {"before", str_of(action_name(example->before))},
             {"before_rule", rule_or_none(hazard->before_rule)},
             {"after", str_of(action_name(example->after))},
             {"after_rule", rule_or_none(hazard->after_rule)},
             {"circumstances", circumstances_text(page->out.arena, example)},
             {"tone", proved ? STR("good") : STR("")}, {"remedy", hazard->remedy});
}

static void add_group(struct page *page, const struct group *group, bool open, bool proved)
{
    PAGE_ADD(page, "hazard_group", {"product", group->product->name},
             {"open", open ? STR("open") : STR("")});
    for (size_t effect = 0; effect < EFFECT_COUNT; effect++)
        if (group->effect_counts[effect])
            PAGE_ADD(page, "effect", {"count", page_number(page, group->effect_counts[effect])},
                     {"effect", str_of(effect_texts[effect])});
    page_add(page, "hazard_list", NULL);
    for (size_t i = 0; i < group->hazards.count; i++)
        add_hazard(page, group->hazards.items[i], proved);
    page_add(page, "hazard_group_end", NULL);
}

void report_add_hazards(struct page *page, const struct migration *migration)
{
    struct arena *arena = page->out.arena;
    size_t count = migration->products.count;
    struct group *groups = ARENA_ARRAY(arena, struct group, count);
    VEC_EACH (const struct hazard, hazard, &migration->hazards) {
        struct group *group = &groups[hazard->product];
        group->product = &migration->products.items[hazard->product];
        group->effect_counts[effect_of(&hazard->example)]++;
        VEC_PUSH(arena, &group->hazards, hazard);
    }
    qsort(groups, count, sizeof *groups, compare_groups);

    page_add(page, migration->hazards.count ? "hazards" : "no_hazards", NULL);
    if (migration->hazards_cut)
        page_add(page, "hazards_cut", NULL);
    page_add(page, "hazard_rows", NULL);
    for (size_t i = 0; i < count && groups[i].product; i++)
        add_group(page, &groups[i], i == 0, migration->proved);
    page_add(page, "section_end", NULL);
}
