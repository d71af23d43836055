/* Puts every site in the one problem, so that a repair for one is at once tried on all.
 *
 * Each view but the last has a variable, and the first that is true chooses the view. Those with a
 * baseline of their own come first, so that "the chart is in use" is a plain conjunction too:
 *
 *     0  east's live baseline    v0             its own copy of the lines
 *     1  the chart on east       !v0 && v1      the chart's lines, under !v0
 *     2  the chart on west       !v0 && !v1     the same */
#include "plan/draft.h"

#include "prove/problem_builder.h"

static void add_views(struct draft *draft, const site_view_vec *views, bool with_baseline)
{
    VEC_EACH (const struct site_view, view, views)
        if ((view->baseline != NULL) == with_baseline)
            VEC_PUSH(draft->arena, &draft->views, (struct draft_view){view, NO_INDEX});
}

void draft_choose_views(struct draft *draft)
{
    const struct plan_options *options = draft->options;
    struct site_view *plain = ARENA_NEW(draft->arena, struct site_view);
    plain->layers = options->others;
    const site_view_vec *views =
        options->views.count ? &options->views : &(site_view_vec){plain, 1};
    add_views(draft, views, true);
    add_views(draft, views, false);
    assert(!VEC_LAST(&draft->views)->view->baseline);

    condition none_before = {0};
    VEC_EACH (struct draft_view, each, &draft->views) {
        each->when = none_before;
        if (each == VEC_LAST(&draft->views))
            break;
        each->variable =
            states_add_variable(&draft->states, PHRASE(draft->arena, "on-site",
                                                       TEXT_ARGUMENT("site", each->view->site)));
        each->when = states_and(&draft->states, none_before, each->variable, true);
        none_before = states_and(&draft->states, none_before, each->variable, false);
        if (each->view->baseline)
            draft->chart_in_use = none_before;
    }
}

/* The slots hold the one version of our own ConfigMaps that the plan builds on. */
static void place_layers(struct draft *draft, const struct draft_view *each)
{
    VEC_EACH (const struct layer *const, layer, &each->view->layers.layers)
        if (!draft_has_existing(draft, site_view_planned_id(each->view, *layer)))
            for (enum side side = 0; side < SIDE_COUNT; side++)
                draft_place_layer(draft, problem_add_layer(draft->problem, *layer, side), *layer,
                                  each->when, each->view);
}

static void place_own_baseline(struct draft *draft, struct draft_view *each)
{
    const struct site_chart *variant = each->view->baseline;
    struct baseline_homes homes = draft_add_baseline(draft, variant->chart.weight);
    each->has_entry = ARENA_ARRAY(draft->arena, bool, draft->migration->entries.count);
    proof_line_vec lines = chart_proof_lines(draft->arena, &variant->chart);
    VEC_EACH (const struct proof_line, line, &lines) {
        size_t entry = line->entry == NO_INDEX ? NO_INDEX : variant->originals.items[line->entry];
        bool is_own = entry == NO_INDEX && line->entry != NO_INDEX;
        if (entry != NO_INDEX)
            each->has_entry[entry] = true;
        draft_place_line(draft, homes, line->line, each->when,
                         (struct origin){.entry = entry, .view = is_own ? each->view : NULL});
    }
}

void draft_place_views(struct draft *draft)
{
    VEC_EACH (struct draft_view, each, &draft->views) {
        place_layers(draft, each);
        if (each->view->baseline)
            place_own_baseline(draft, each);
    }
}

const struct draft_view *draft_view_of(const struct draft *draft, const index_vec *true_variables)
{
    VEC_EACH (const struct draft_view, each, &draft->views)
        if (index_vec_has(true_variables, each->variable))
            return each;
    return VEC_LAST(&draft->views);
}

struct phrase draft_cite(struct arena *arena, const struct draft *draft,
                         const struct placed_rule *placed)
{
    const struct site_view *view = draft_origin(draft, placed).view;
    if (!view || !view->site.len)
        return cite_placed_rule(arena, placed);
    const struct rule *rule = placed->rule;
    return PHRASE(arena, "site-rule", TEXT_ARGUMENT("dataKey", str_of(kinds[rule->kind].data_key)),
                  TEXT_ARGUMENT("rule", rule->text),
                  TEXT_ARGUMENT("layer", placed->home->layer->id),
                  TEXT_ARGUMENT("site", view->site), NUMBER_ARGUMENT("line", rule->loc.line));
}
