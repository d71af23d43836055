#include "rollout/planned_on_site.h"

#include "plan/site_view.h"
#include "rollout/charts_on_site.h"
#include "rollout/deployer.h"
#include "rollout/renamed.h"

static struct planned_layer layer_on_site(struct arena *arena, const struct site *site,
                                          const struct intern *planned_ids,
                                          struct planned_layer planned)
{
    const struct layer *layer = planned.layer;
    const struct source *source = site_find_ours(
        arena, site,
        &(struct sought){
            .ns = layer->ns, .name = layer->name, .planned_ids = planned_ids, .planned = layer});
    if (!source)
        return planned;
    const struct configmap *configmap = source->configmap;
    planned.deployer = deployer_of(arena, configmap);
    if (str_eq(source->id, layer->id))
        return planned;
    planned.unrenamed = layer;
    planned.layer = layer_renamed(arena, layer, configmap->ns, configmap->name);
    if (planned.earlier)
        planned.earlier = layer_renamed(arena, planned.earlier, configmap->ns, configmap->name);
    return planned;
}

/* A rule that also stays in the chart, on another line, tells us nothing. */
static void count_rule(struct remains *remains, const struct planned *planned,
                       const struct rule_table *baseline, const struct rule *rule)
{
    if (rule_table_has(planned->kept, rule))
        return;
    remains->moved_count++;
    remains->left_count += rule_table_has(baseline, rule);
}

static struct remains *count_remains(struct arena *arena, const struct planned *planned,
                                     const struct layer *live_baseline)
{
    const struct migration *migration = planned->migration;
    struct remains *all = ARENA_ARRAY(arena, struct remains, migration->products.count);
    if (!live_baseline)
        return all;
    const struct rule_table *baseline = rule_table_of_layer(arena, live_baseline);
    struct rule_table *seen = rule_table_create(arena);
    for (size_t i = 0; i < migration->entries.count; i++) {
        const struct entry *entry = &migration->entries.items[i];
        const struct chart_entry *line = &planned->lines[i];
        if (entry->moved && line->active && rule_table_add(seen, &line->rule, 0))
            count_rule(&all[entry->product], planned, baseline, &line->rule);
    }

    for (size_t i = 0; i < migration->products.count; i++) {
        struct remains earlier = {0};
        VEC_EACH (const struct planned_layer, layer, &planned->layers[i])
            for (enum rule_kind kind = 0; layer->earlier && kind < KIND_COUNT; kind++)
                VEC_EACH (const struct rule, rule, &layer->earlier->rules[kind])
                    count_rule(&earlier, planned, baseline, rule);
        const struct remains *latest = all[i].moved_count ? &all[i] : &earlier;
        all[i].cleaned_up = latest->moved_count && !latest->left_count;
        all[i].earlier_cleaned_up = earlier.moved_count && !earlier.left_count;
    }
    return all;
}

const struct planned *planned_on_site(struct arena *arena, const struct planned *planned,
                                      const struct site *site, const struct chart *chart)
{
    size_t count = planned->migration->products.count;
    struct intern planned_ids = {arena};
    for (size_t i = 0; i < count; i++)
        VEC_EACH (const struct planned_layer, layer, &planned->layers[i])
            intern_add(&planned_ids, layer->layer->id, NULL);

    struct planned *there = arena_copy(arena, planned, 1, sizeof *planned);
    there->layers = ARENA_ARRAY(arena, planned_layer_vec, count);
    for (size_t i = 0; i < count; i++)
        VEC_EACH (const struct planned_layer, layer, &planned->layers[i])
            VEC_PUSH(arena, &there->layers[i], layer_on_site(arena, site, &planned_ids, *layer));
    charts_render_on_site(there, arena, site, chart);
    there->remains = count_remains(arena, there, site->baseline);
    return there;
}

bool site_awaits(struct arena *arena, const struct site *site, const struct planned_layer *planned)
{
    const struct layer *live = ruleset_find(&site->others, planned->layer->id);
    return !live ||
           (layers_are_alike(arena, live, planned->earlier) &&
            (!layers_are_alike(arena, live, planned->layer) || planned_has_open_line(planned)));
}
