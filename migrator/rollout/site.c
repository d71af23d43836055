#include "rollout/site.h"

#include "rollout/observed.h"

/* A stale "rejected" counts too: the mended version is not in force until it has been processed. */
static bool is_rejected(struct arena *arena, const struct source *source)
{
    return source->status == SOURCE_REJECTED ||
           observed_read(arena, source).status == OBSERVED_REJECTED;
}

struct site site_create(struct arena *arena, const char *name, const source_vec *sources,
                        const struct ruleset *previous)
{
    struct site site = {.name = name, .sources = *sources, .has_previous = previous != NULL};
    VEC_EACH (const struct source, source, sources) {
        if (source->status == SOURCE_UNSELECTED)
            continue;
        const struct layer *layer = source->layer;
        if (is_rejected(arena, source)) {
            VEC_PUSH(arena, &site.rejected, *source);
            layer = previous ? ruleset_find(previous, source->id) : NULL;
        }
        if (layer && layer->is_baseline)
            site.baseline = layer;
        else if (layer)
            ruleset_put(&site.others, arena, layer);
    }
    return site;
}

struct location site_location(const struct site *site, const struct source *source)
{
    return source ? source->configmap->loc : (struct location){site->name};
}

struct str site_rejection(struct arena *arena, const struct source *source)
{
    if (source->status == SOURCE_REJECTED)
        return source->message;
    struct str message = observed_read(arena, source).message;
    return message.len ? message : STR("its status says so");
}

bool site_awaits(struct arena *arena, const struct site *site, const struct planned_layer *planned)
{
    const struct layer *live = ruleset_find(&site->others, planned->layer->id);
    return !live || (planned->earlier && layers_are_alike(arena, live, planned->earlier) &&
                     !layers_are_alike(arena, live, planned->layer));
}
