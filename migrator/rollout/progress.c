#include "rollout/progress.h"

#include <inttypes.h>

/* For layers that are not alike. Only the order of pre-sync lines has a meaning. */
static struct str difference(struct arena *arena, const struct layer *planned,
                             const struct layer *live)
{
    if (live->weight != planned->weight)
        return str_printf(arena, "has weight %" PRId64 ", not the plan's %" PRId64, live->weight,
                          planned->weight);
    const struct rule_table *in_plan = rule_table_of_layer(arena, planned);
    const struct rule_table *in_live = rule_table_of_layer(arena, live);
    for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++) {
        VEC_EACH (const struct rule, rule, &planned->rules[kind])
            if (!rule_table_has(in_live, rule))
                return str_printf(arena, "lacks '%.*s' in %s", STR_ARG(rule->text),
                                  kinds[kind].data_key);
        VEC_EACH (const struct rule, rule, &live->rules[kind])
            if (!rule_table_has(in_plan, rule))
                return str_printf(arena, "has '%.*s' in %s, which the plan has not",
                                  STR_ARG(rule->text), kinds[kind].data_key);
    }
    return STR("has its pre-sync lines in another order");
}

/* One ConfigMap against the plan. Of a product's, the first in this order speaks for all. */
enum shape { SHAPE_EDITED, SHAPE_EARLIER, SHAPE_MISSING, SHAPE_WAITING, SHAPE_ACCEPTED };

struct finding {
    enum shape shape;
    struct str what;
};

static struct finding examine(const struct prover *prover, const struct planned_layer *planned)
{
    struct arena *arena = prover->arena;
    const struct site_source *live = site_source(prover->site, planned->layer->id);
    if (!live)
        return (struct finding){SHAPE_MISSING,
                                source_find(&prover->site->sources, planned->layer->id)
                                    ? STR("lacks the label")
                                    : STR("is not in the cluster")};
    const struct layer *dumped = live->source->layer;
    if (live->source->status == SOURCE_REJECTED)
        return (struct finding){SHAPE_EDITED, STR("was edited, and is rejected")};
    if (planned->other_values.len)
        return (struct finding){SHAPE_EDITED, STR("was rendered with other values")};
    if (!layers_are_alike(arena, dumped, planned->layer) || planned_has_open_line(planned))
        return layers_are_alike(arena, dumped, planned->earlier)
                   ? (struct finding){SHAPE_EARLIER, STR("is still as an earlier round left it")}
                   : (struct finding){SHAPE_EDITED, difference(arena, planned->layer, dumped)};
    static const char *const waits[] = {[STANDING_REJECTED] = "is marked rejected",
                                        [STANDING_TERMINATING] = "is terminating",
                                        [STANDING_STALE] = "has a stale status",
                                        [STANDING_NO_STATUS] = "has no status yet",
                                        [STANDING_ACCEPTED] = NULL};
    return (struct finding){live->standing == STANDING_ACCEPTED ? SHAPE_ACCEPTED : SHAPE_WAITING,
                            str_of(waits[live->standing])};
}

/* A clean-up leaves a moved line that the site's values repeat. A dump cannot tell that from a
 * clean-up that was cut short, so the two must be proved to come to the same. */
static bool only_repeats_remain(const struct prover *prover, size_t product)
{
    const struct migration *migration = prover->planned->migration;
    struct chart baseline = site_baseline_as_chart(prover->arena, prover->site);
    index_vec lines = lines_of_product(prover, &baseline, product);
    VEC_EACH (const size_t, line, &lines)
        if (!generated_may_print(&migration->generated, &baseline.entries.items[*line].rule))
            return false;
    return lines.count && prove_cut(prover, &baseline, product).result == PROOF_SAME;
}

static struct progress progress_of_product(const struct prover *prover, size_t product,
                                           struct rollout_proof applied)
{
    struct arena *arena = prover->arena;
    const planned_layer_vec *layers = &prover->planned->layers[product];
    struct remains remains = prover->planned->remains[product];
    struct progress progress = {.product = product, .state = PROGRESS_DRIFTED, .applied = applied};
    enum shape worst = SHAPE_ACCEPTED;
    size_t missing_count = 0;
    bool lost_earlier_round = false;
    VEC_EACH (const struct planned_layer, planned, layers) {
        struct finding found = examine(prover, planned);
        missing_count += found.shape == SHAPE_MISSING;
        lost_earlier_round |=
            found.shape == SHAPE_MISSING && planned->earlier && remains.earlier_cleaned_up;
        if (found.shape >= worst)
            continue;
        worst = found.shape;
        progress.detail = str_printf(arena, "%s %s", planned->layer->id.ptr, found.what.ptr);
    }

    size_t gone_count = remains.moved_count - remains.left_count;
    if (remains.cleaned_up && worst != SHAPE_EARLIER) {
        progress.state = missing_count == layers->count ? PROGRESS_RETIRED : PROGRESS_CLEANED_UP;

    } else if (gone_count && !missing_count && worst != SHAPE_EARLIER &&
               only_repeats_remain(prover, product)) {
        progress.state = PROGRESS_CLEANED_UP;
        progress.detail = str_printf(
            arena, "the baseline repeats %zu of its rules, to no effect%s%.*s", remains.left_count,
            progress.detail.len ? "; " : "", STR_ARG(progress.detail));
    } else if (gone_count && worst != SHAPE_EDITED) {
        progress.detail =
            str_printf(arena, "%zu of its %zu rules %s left the baseline%s%.*s", gone_count,
                       remains.moved_count, plural(gone_count, "has", "have"),
                       progress.detail.len ? ", and " : "", STR_ARG(progress.detail));
    } else if (worst >= SHAPE_WAITING && progress.applied.result == PROOF_DIFFERENT &&
               is_renamed(prover, product)) {
        progress.detail = STR("under this site's names, its ConfigMaps change replication");
    } else if (worst == SHAPE_ACCEPTED) {
        progress.state = PROGRESS_ACCEPTED;
        progress.detail = !prover->site->baseline
                              ? STR("without the baseline, a clean-up cannot be seen")
                          : remains.left_count ? STR("its rules are still in the baseline too")
                                               : STR("");
    } else if (worst != SHAPE_EDITED && !lost_earlier_round) {
        progress.state = worst == SHAPE_WAITING ? PROGRESS_APPLIED : PROGRESS_NOT_APPLIED;
    }
    return progress;
}

/* As a rule, one proof of each kind does for all products. */
progress_vec progress_of_products(const struct prover *prover)
{
    progress_vec all = {0};
    index_vec products = {0}, awaited = {0};
    for (size_t i = 0; i < prover->planned->migration->products.count; i++)
        if (prover->planned->layers[i].count)
            VEC_PUSH(prover->arena, &products, i);
    struct rollout_proof applied = prove_applied(prover, NULL, &products);
    VEC_EACH (size_t, product, &products) {
        VEC_PUSH(prover->arena, &all,
                 progress_of_product(prover, *product,
                                     applied.result == PROOF_SAME
                                         ? applied
                                         : prove_applied(prover, NULL, &(index_vec){product, 1})));
        if (VEC_LAST(&all)->state == PROGRESS_NOT_APPLIED)
            VEC_PUSH(prover->arena, &awaited, *product);
    }
    struct rollout_proof together = prove_apply(prover, &awaited);
    VEC_EACH (struct progress, progress, &all)
        progress->apply = progress->state == PROGRESS_NOT_APPLIED &&
                                  (together.result == PROOF_SAME || awaited.count == 1)
                              ? together
                              : prove_apply(prover, &(index_vec){&progress->product, 1});
    return all;
}

/* A dump cannot tell a retirement from a chart that came before the ConfigMaps. */
void report_retired(const struct prover *prover)
{
    const struct planned *planned = prover->planned;
    for (size_t i = 0; i < planned->migration->products.count; i++) {
        VEC_EACH (const struct planned_layer, each, &planned->layers[i]) {
            if (!planned->remains[i].cleaned_up || site_source(prover->site, each->layer->id))
                continue;
            diag_risk(
                prover->diags, site_location(prover->site, NULL), "retired",
                "the rules of %s have left the baseline, and %s is not here, so they are lost",
                planned->migration->products.items[i].name.ptr, each->layer->id.ptr);
            diag_set_fix(prover->diags, "apply it at once");
        }
    }
}

const char *progress_name(enum progress_state state)
{
    static const char *const names[] = {"not applied", "applied", "accepted",
                                        "cleaned up",  "retired", "drifted"};
    return names[state];
}
