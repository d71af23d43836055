#include "rollout/progress.h"

#include "rollout/observed.h"
#include "rules/rule_table.h"

#include <inttypes.h>

struct survey {
    struct arena *arena;
    const struct migration *migration;
    const source_vec *sources;
    struct rule_table *baseline; /* the live one; NULL when it is not known */
};

/* Of one product's moved rules. */
struct remains {
    size_t moved_count, left_count;
};

static void add_text(struct rule_table *table, enum rule_kind kind, struct str text)
{
    rule_table_add(table, &(struct rule){.kind = kind, .text = text}, 0);
}

static bool has_text(const struct rule_table *table, enum rule_kind kind, struct str text)
{
    return rule_table_has(table, &(struct rule){.kind = kind, .text = text});
}

/* Empty when they mean the same. Only the order of pre-sync lines has a meaning. */
static struct str difference(struct arena *arena, const struct rule_table *planned,
                             const struct rule_table *live)
{
    for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++) {
        VEC_EACH (const struct str, text, &planned->texts[kind].keys)
            if (!has_text(live, kind, *text))
                return str_printf(arena, "lacks '%s' in %s", text->ptr, kinds[kind].data_key);
        VEC_EACH (const struct str, text, &live->texts[kind].keys)
            if (!has_text(planned, kind, *text))
                return str_printf(arena, "has '%s' in %s, which the plan has not", text->ptr,
                                  kinds[kind].data_key);
    }
    const str_vec *order = &planned->texts[KIND_PRE_SYNC].keys;
    for (size_t i = 0; i < order->count; i++)
        if (intern_find(&live->texts[KIND_PRE_SYNC], order->items[i]) != i)
            return STR("has its pre-sync lines in another order");
    return STR("");
}

/* What differs from the plan. Sets *is_earlier_round if it is still the version that the plan
 * started from. */
static struct str drift(bool *is_earlier_round, const struct survey *survey,
                        const struct planned_configmap *configmap, const struct layer *layer)
{
    struct arena *arena = survey->arena;
    struct rule_table *live = rule_table_of_layer(arena, layer),
                      *planned = rule_table_create(arena);
    VEC_EACH (const struct carried_rule, rule, &configmap->carried)
        add_text(planned, rule->kind, rule->text);
    *is_earlier_round = configmap->existed && !difference(arena, planned, live).len;
    VEC_EACH (const size_t, index, &configmap->entries) {
        const struct rule *rule = &survey->migration->entries.items[*index].line.rule;
        rule_table_add(planned, rule, 0);
    }
    VEC_EACH (const struct guard, guard, &configmap->guards)
        add_text(planned, guard->kind, guard->text);
    if (layer->weight == configmap->weight)
        return difference(arena, planned, live);
    *is_earlier_round = false;
    return str_printf(arena, "has weight %" PRId64 ", not the plan's %" PRId64, layer->weight,
                      configmap->weight);
}

static struct progress at(const struct survey *survey, enum progress_state state, struct str id,
                          struct str what)
{
    return (struct progress){.product = NULL,
                             .state = state,
                             .detail = str_printf(survey->arena, "%s %.*s", id.ptr, STR_ARG(what))};
}

static struct progress progress_of_configmap(const struct survey *survey,
                                             const struct planned_configmap *configmap)
{
    struct str id = layer_id(survey->arena, configmap->ns, configmap->name);
    const struct source *source = source_find(survey->sources, id);
    if (!source || source->status == SOURCE_UNSELECTED) {
        /* The rules of an earlier round are in no other place. */
        return at(survey, configmap->existed ? PROGRESS_DRIFTED : PROGRESS_NOT_APPLIED, id,
                  source ? STR("lacks the label") : STR("is not in the cluster"));
    }
    if (source->status == SOURCE_REJECTED)
        return at(survey, PROGRESS_DRIFTED, id, STR("was edited, and is rejected"));
    bool is_earlier_round;
    struct str change = drift(&is_earlier_round, survey, configmap, source->layer);
    if (change.len && is_earlier_round)
        return at(survey, PROGRESS_NOT_APPLIED, id, STR("is still as an earlier round left it"));
    if (change.len)
        return at(survey, PROGRESS_DRIFTED, id, change);

    struct observed observed = observed_read(survey->arena, source);
    if (observed_is_accepted(&observed, source))
        return (struct progress){NULL, PROGRESS_ACCEPTED};
    return at(survey, PROGRESS_APPLIED, id,
              observed.status == OBSERVED_NONE ? STR("has no status yet")
              : observed.staleness.len         ? STR("has a stale status")
                                               : STR("is marked rejected"));
}

/* By product. A rule that also stays in the chart, on another line, tells us nothing. */
static struct remains *count_remains(const struct survey *survey)
{
    const struct migration *migration = survey->migration;
    struct remains *remains = ARENA_ARRAY(survey->arena, struct remains, migration->products.count);
    struct rule_table *passed = rule_table_create(survey->arena);
    VEC_EACH (const struct entry, entry, &migration->entries)
        if (!entry->moved)
            rule_table_add(passed, &entry->line.rule, 0);
    VEC_EACH (const struct entry, entry, &migration->entries) {
        const struct rule *rule = &entry->line.rule;
        if (!survey->baseline || rule_table_has(passed, rule))
            continue;
        rule_table_add(passed, rule, 0);
        remains[entry->product].moved_count++;
        remains[entry->product].left_count += rule_table_has(survey->baseline, rule);
    }
    return remains;
}

static struct progress progress_of_product(const struct survey *survey,
                                           const struct product *product, struct remains remains)
{
    struct arena *arena = survey->arena;
    struct progress least = {NULL, PROGRESS_ACCEPTED};
    VEC_EACH (const struct planned_configmap, configmap, &product->configmaps) {
        struct progress one = progress_of_configmap(survey, configmap);
        if (one.state == PROGRESS_DRIFTED)
            return one;
        if (one.state < least.state)
            least = one;
    }
    size_t gone_count = remains.moved_count - remains.left_count;
    if (gone_count && (least.state == PROGRESS_NOT_APPLIED || remains.left_count))
        return (struct progress){
            .product = NULL,
            .state = PROGRESS_DRIFTED,
            .detail = str_printf(arena, "%zu of its %zu rules %s left the baseline%s%.*s",
                                 gone_count, remains.moved_count, plural(gone_count, "has", "have"),
                                 least.detail.len ? ", and " : "", STR_ARG(least.detail))};
    if (gone_count)
        least.state = PROGRESS_CLEANED_UP;
    else if (least.state == PROGRESS_ACCEPTED)
        least.detail = survey->baseline ? STR("its rules are still in the baseline too")
                                        : STR("without the baseline, a clean-up cannot be seen");
    return least;
}

progress_vec progress_of_products(struct arena *arena, const struct migration *migration,
                                  const source_vec *sources)
{
    struct survey survey = {.arena = arena, .migration = migration, .sources = sources};
    VEC_EACH (const struct source, source, sources)
        if (source->layer && source->layer->is_baseline)
            survey.baseline = rule_table_of_layer(arena, source->layer);
    const struct remains *remains = count_remains(&survey);
    progress_vec all = {0};
    for (size_t i = 0; i < migration->products.count; i++) {
        const struct product *product = &migration->products.items[i];
        if (!product->configmaps.count)
            continue;
        VEC_PUSH(arena, &all, progress_of_product(&survey, product, remains[i]));
        VEC_LAST(&all)->product = product;
    }
    return all;
}

const char *progress_name(enum progress_state state)
{
    static const char *const names[] = {"not applied", "applied", "accepted", "cleaned up",
                                        "drifted"};
    return names[state];
}
