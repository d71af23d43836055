/* A product's layer is asked either before the whole baseline or after it, so a pre-sync line can
 * leave only from the end of the list or from its head, or if another layer lists it anyway. */
#include "plan/draft.h"

#include "prove/pre_sync.h"

static bool try_move(struct draft *draft, struct unit *unit)
{
    if (unit->place != PLACE_BASELINE)
        return true;
    size_t mark = draft->journal.count;
    draft_move(draft, unit, PLACE_RULES);
    struct pre_sync_difference difference;
    bool safe = compare_pre_sync(&difference, draft->arena, draft->family) == PROOF_SAME;
    if (!safe)
        draft_undo(draft, mark);
    return safe;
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
        if (unit->rule->kind != KIND_PRE_SYNC || unit->reason.len)
            continue;
        VEC_PUSH(draft->arena, &units, unit);
        unit->reason = STR("Moving it would reorder the pre-sync list, in which owners must come "
                           "before what they own; leave it, or reorder the list first.");
    }
    for (size_t i = 0; i < units.count; i++)
        if (listed_elsewhere(draft, units.items[i]))
            try_move(draft, units.items[i]);
    for (size_t i = units.count; i > 0 && try_move(draft, units.items[i - 1]);)
        i--;
    for (size_t i = 0; i < units.count && try_move(draft, units.items[i]);)
        i++;
}
