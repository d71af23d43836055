#include "rollout/premises.h"

#include "rollout/live_baseline.h"

#include <inttypes.h>

static bool is_planned_baseline(const struct migration *migration, struct location loc,
                                struct str id, int64_t weight, struct diags *diags)
{
    struct str planned = migration_baseline_id(diags->arena, migration);
    bool is_planned_weight = weight == migration->baseline_weight;
    VEC_EACH (const struct planned_site, site, &migration->sites)
        is_planned_weight |= (site->was_dumped || site->has_values) && site->weight == weight;
    if (is_planned_weight && str_eq(id, planned))
        return true;
    diag_error(diags, loc, "baseline-changed",
               "the baseline is %s at weight %" PRId64
               " here, but the plan is for %s at weight %" PRId64,
               id.ptr, weight, planned.ptr, migration->baseline_weight);
    diag_set_fix(diags, "give the values that the plan had, with --values or --set; or plan again");
    return false;
}

bool premises_hold_in_chart(const struct migration *migration, const struct chart *chart,
                            struct diags *diags)
{
    return is_planned_baseline(migration, (struct location){chart->file},
                               layer_id(diags->arena, chart->ns, chart->name), chart->weight,
                               diags);
}

bool premises_hold(const struct prover *prover, bool is_before_cleanup)
{
    const struct migration *migration = prover->planned->migration;
    const struct site *site = prover->site;
    if (site->rendering && !premises_hold_in_chart(migration, site->rendering, prover->diags))
        return false;
    if (!site->baseline)
        return true; /* no proof passes over that */
    struct chart planned = migration_chart(prover->arena, migration);
    struct live_baseline live =
        live_baseline_compare(prover->arena, site, prover->chart ? prover->chart : &planned, NULL);
    return is_planned_baseline(migration, site->baseline->loc, site->baseline->id,
                               site->baseline->weight, prover->diags) &&
           live_baseline_check_assumptions(&live, prover->arena, !is_before_cleanup,
                                           prover->diags) == 0;
}
