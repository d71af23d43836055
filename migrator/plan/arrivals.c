#include "plan/arrivals.h"

#include "plan/states.h"
#include "prove/logic.h"
#include "prove/problem_builder.h"

#include <assert.h>

#define NO_VARIABLE SIZE_MAX

/* A layer, and when it is in force. */
struct version {
    const struct layer *layer;
    enum side side;
    condition when;
};

struct question {
    struct arena *arena;
    struct problem *problem;
    str_vec events; /* what each variable says */
    VEC(struct version) versions;
};

static size_t add_event(struct question *question, struct str id, const char *what)
{
    VEC_PUSH(question->arena, &question->events,
             str_printf(question->arena, "%s %s", id.ptr, what));
    return problem_add_variable(question->problem, 0);
}

static condition also(struct arena *arena, condition when, size_t variable, bool wanted)
{
    VEC_UNSHARE(arena, &when);
    if (variable != NO_VARIABLE)
        VEC_PUSH(arena, &when, (struct variable_test){variable, wanted});
    return when;
}

static void add_version(struct question *question, const struct layer *layer, enum side side,
                        condition when)
{
    if (layer)
        VEC_PUSH(question->arena, &question->versions, (struct version){layer, side, when});
}

static void add_layer(struct question *question, struct str id, const struct ruleset *live,
                      const unsettled_vec *unsettled, const struct arrival *arrival)
{
    struct arena *arena = question->arena;
    const struct layer *instead = NULL;
    size_t is_other = NO_VARIABLE,
           has_arrived = arrival ? add_event(question, id, "has arrived") : NO_VARIABLE;
    VEC_EACH (const struct unsettled, each, unsettled) {
        if (str_eq(each->id, id)) {
            is_other = add_event(question, id, "is not in force as it is dumped");
            instead = each->instead;
        }
    }
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        condition is_old =
            also(arena, (condition){0}, side == AFTER ? has_arrived : NO_VARIABLE, false);
        add_version(question, ruleset_find(live, id), side, also(arena, is_old, is_other, false));
        add_version(question, instead, side, also(arena, is_old, is_other, true));
    }
    if (!arrival)
        return;
    size_t is_merged = arrival->merged
                           ? add_event(question, id, "keeps the data keys that its manifest lacks")
                           : NO_VARIABLE;
    condition is_new = also(arena, (condition){0}, has_arrived, true);
    add_version(question, arrival->replaced, AFTER, also(arena, is_new, is_merged, false));
    add_version(question, arrival->merged, AFTER, also(arena, is_new, is_merged, true));
}

struct arrival_state arrivals_compare(struct arena *arena, const struct ruleset *live,
                                      const unsettled_vec *unsettled, const arrival_vec *arrivals,
                                      unsigned reading, uint64_t budget, struct diags *diags)
{
    struct question question = {arena, problem_create(arena, reading, budget, diags)};
    struct intern ids = {arena};
    VEC_EACH (const struct arrival, arrival, arrivals)
        intern_add(&ids, arrival->replaced->id, NULL);
    VEC_EACH (const struct layer *const, layer, &live->layers)
        intern_add(&ids, (*layer)->id, NULL);
    VEC_EACH (const struct unsettled, each, unsettled)
        intern_add(&ids, each->id, NULL);
    for (size_t i = 0; i < ids.keys.count; i++)
        add_layer(&question, str_copy(arena, ids.keys.items[i]), live, unsettled,
                  i < arrivals->count ? &arrivals->items[i] : NULL);
    VEC_EACH (const struct version, version, &question.versions)
        problem_place_layer(question.problem, version->layer, version->side, version->when,
                            intern_find(&ids, version->layer->id) < arrivals->count);

    index_vec state;
    struct arrival_state out = {problem_find_difference(&state, arena, question.problem)};
    VEC_EACH (const struct version, version, &question.versions)
        if (condition_holds(version->when, &state))
            ruleset_put(&out.sets[version->side], arena, version->layer);
    VEC_EACH (const size_t, variable, &state) {
        assert(*variable < question.events.count);
        VEC_PUSH(arena, &out.events, question.events.items[*variable]);
    }
    return out;
}
