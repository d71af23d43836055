/* A product's layer is asked either before the whole baseline or after it, so a pre-sync line can
 * leave only from the end of the list or from its head, or if another layer lists it anyway. */
#include "plan/draft.h"

#include "prove/pre_sync.h"

/* Where the site has a line of its own, that is the one to name. */
static void blame_site(struct draft *draft, struct unit *unit,
                       const struct pre_sync_difference *difference)
{
    const struct site_view *view = draft_view_of(draft, &difference->true_variables)->view;
    if (!view->baseline || !view->baseline->chart.as_rendered)
        return;
    struct str prefix = difference->prefix;
    for (size_t i = 0; i < view->baseline->originals.count; i++) {
        const struct rule *rule = &view->baseline->chart.entries.items[i].rule;
        if (rule->kind == KIND_PRE_SYNC && view->baseline->originals.items[i] == NO_INDEX)
            prefix = rule->text;
    }
    unit->reason = PHRASE(draft->arena, "site-pre-sync", TEXT_ARGUMENT("site", view->site),
                          TEXT_ARGUMENT("prefix", prefix));
}

/* Moves all of the units, or none. */
static bool try_move(struct draft *draft, struct unit *const *units, size_t count)
{
    size_t mark = draft->journal.count;
    for (size_t i = 0; i < count; i++)
        if (units[i]->place == PLACE_BASELINE)
            draft_move(draft, units[i], PLACE_RULES);
    struct pre_sync_difference difference = {0};
    bool safe = mark == draft->journal.count ||
                compare_pre_sync(&difference, draft->arena, draft->problem) == PROOF_SAME;
    if (!safe)
        draft_undo(draft, mark);
    if (!safe && count == 1)
        blame_site(draft, units[0], &difference);
    return safe;
}

/* Moves units from one end until one cannot go. By halves, as each try proves the whole list. */
static bool move_run(struct draft *draft, struct unit *const *units, size_t count, bool from_tail)
{
    if (try_move(draft, units, count))
        return true;
    size_t near = count / 2, far = count - near;
    return near && move_run(draft, from_tail ? units + far : units, near, from_tail) &&
           move_run(draft, from_tail ? units : units + near, far, from_tail);
}

static bool listed_elsewhere(const struct draft *draft, const struct unit *unit)
{
    const struct ruleset *others = &draft->options->others;
    for (size_t i = 0; i < others->layers.count; i++)
        if (layer_has_rule(others->layers.items[i], unit->rule))
            return true;
    return false;
}

void draft_move_pre_sync(struct draft *draft)
{
    VEC(struct unit *) units = {0};
    for (size_t i = 0; i < draft->units.count; i++) {
        struct unit *unit = draft->units.items[i];
        if (unit->rule->kind != KIND_PRE_SYNC || unit->barred)
            continue;
        VEC_PUSH(draft->arena, &units, unit);
        unit->reason = FIXED_PHRASE("pre-sync-order");
    }
    /* A unit's first move fixes its turn in the product's layer, which must be as it is emitted. */
    size_t mark = draft->journal.count;
    for (size_t i = 0; i < units.count; i++)
        draft_move(draft, units.items[i], PLACE_RULES);
    draft_undo(draft, mark);

    for (size_t i = 0; i < units.count; i++)
        if (listed_elsewhere(draft, units.items[i]))
            try_move(draft, &units.items[i], 1);
    if (!move_run(draft, units.items, units.count, true))
        move_run(draft, units.items, units.count, false);
}
