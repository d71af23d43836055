/* Keys that are synced but never deleted: globs, regexps and kvs rules do not apply to DELETE.
 *
 * A walk asks about one event at a time, and this question is about both. So the side BEFORE holds
 * the DELETE rules rewritten as PUT rules: a prefix is a kvs rule that fits every value, and the
 * two kvs kinds stand in the PUT order just where the two delete kinds stand in the DELETE order.
 */
#include "lint/proving.h"
#include "prove/problem_builder.h"

struct search {
    struct lint *lint;
    bool *reported; /* by serial; a spared rule counts as reported */
    size_t unreported_count;
};

static void place_delete_rules(struct problem *problem, const struct layer *layer)
{
    const struct placed_layer *home = problem_add_layer(problem, layer, BEFORE);
    for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++) {
        for (size_t i = 0; kinds[kind].applies[EVENT_DELETE] && i < layer->rules[kind].count; i++) {
            const struct rule *rule = &layer->rules[kind].items[i];
            if (!kinds[kind].applies[EVENT_PUT]) {
                struct rule *as_put = arena_copy(problem->arena, rule, 1, sizeof *rule);
                as_put->kind = kind == KIND_DELETE_PREFIX ? KIND_SYNC_KVS : KIND_IGNORE_KVS;
                rule = as_put;
            }
            problem_place(problem, home, rule, (condition){0}, false);
        }
    }
}

static void report(struct search *search, const struct placed_rule *placed, struct str key)
{
    struct lint *lint = search->lint;
    search->reported[placed->serial] = true;
    search->unreported_count--;
    lint_report(lint, LINT_NEVER_DELETED, placed->rule->loc,
                "'%.*s' syncs keys that are never deleted on the standby, since %s does not apply "
                "to DELETE",
                STR_ARG(placed->rule->text), kinds[placed->rule->kind].data_key);
    lint_set_witness(lint, key);
    diag_set_fix(lint->diags,
                 "if a prefix holds only these keys, add it to %s, and to %s too if they are to "
                 "stay; a wider one deletes the standby's own",
                 kinds[KIND_DELETE_PREFIX].data_key, kinds[KIND_DELETE_IGNORE].data_key);
}

/* Nothing says which keys an opaque line syncs. */
static bool is_suspect(const struct search *search, const struct placed_rule *placed)
{
    return placed->changed && !search->reported[placed->serial] && !rule_is_opaque(placed->rule);
}

static bool suspect_may_decide(struct region *region, void *context)
{
    region_drop_unreached(region, NULL);
    VEC_EACH (const struct match, match, &region->matches)
        if (is_suspect(context, match->placed))
            return true;
    return false;
}

static bool search_region(struct region *region, void *context)
{
    struct search *search = context;
    decision_vec deletes = region_decisions(region, BEFORE, ALWAYS);
    VEC_EACH (const struct decision, fate, &deletes) {
        /* A key that sync-delete-ignore spares is kept on purpose. */
        if (fate->rule && kinds[fate->rule->rule->kind].role != ROLE_IGNORE)
            continue;
        decision_vec puts = region_decisions(region, AFTER, fate->when);
        VEC_EACH (const struct decision, put, &puts) {
            struct witness witness;
            if (put->rule && is_suspect(search, put->rule) &&
                region_witness(&witness, region->scratch, region, put->when) &&
                !witness_is_contrived(&witness))
                report(search, put->rule, witness.event.key);
        }
    }
    return search->unreported_count > 0;
}

int lint_undeleted_keys(struct lint *lint)
{
    const struct ruleset *set = lint->input->set;
    struct search search = {lint};
    VEC_EACH (const struct layer *const, layer, &set->layers)
        for (enum rule_kind kind = KIND_SYNC_GLOB; kind <= KIND_SYNC_KVS; kind++)
            if (!lint_spares(lint, *layer))
                search.unreported_count += (*layer)->rules[kind].count;
    if (!search.unreported_count || lint->input->disabled[LINT_NEVER_DELETED])
        return 0;

    /* Done last, since the side BEFORE stays in the problem. */
    struct problem *problem =
        lint_problem(lint, lint->input->reading,
                     1U << KIND_SYNC_GLOB | 1U << KIND_SYNC_REGEXP | 1U << KIND_SYNC_KVS);
    for (size_t i = 0; i < set->layers.count; i++)
        place_delete_rules(problem, set->layers.items[i]);
    search.reported = lint_flag_spared(ARENA_ARRAY(lint->scratch, bool, problem->rule_count), lint);
    return lint_walk(lint, problem,
                     &(struct lint_question){.subject = "keys that are never deleted",
                                             .is_open = suspect_may_decide,
                                             .ask = search_region,
                                             .context = &search,
                                             .done = search.reported});
}
