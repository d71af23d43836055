#include "sites/other_layers.h"

#include "input/manifest.h"
#include "rollout/renamed.h"

static enum exit_status worse(enum exit_status a, enum exit_status b)
{
    return a > b ? a : b;
}

static bool is_given(const dump_vec *dumps, struct str id)
{
    VEC_EACH (const struct dump, dump, dumps)
        if (!dump->is_cluster && source_find(&dump->site.sources, id))
            return true;
    return false;
}

/* An input that is a cluster's dump is a site too. A --with that is none takes the place of its
 * namesakes there. */
static enum exit_status read_neighbours(struct other_layers *out, struct arena *arena,
                                        const struct input_options *input,
                                        const struct chart *chart, struct diags *diags)
{
    configmap_vec all = {0}, kept = {0};
    /* The chart's reader has reported any real error, so what fails here is a template. */
    if (manifest_parse(&all, arena, chart->bytes, chart->file, &(struct diags){arena}) < 0)
        return STATUS_OK;
    const struct source_options options = {str_of(input->baseline)};
    bool is_site = false;
    VEC_EACH (const struct configmap, configmap, &all) {
        if (!source_is_selected(configmap, &options))
            continue;
        struct str id = configmap_id(arena, configmap);
        bool is_neighbour = !str_is(id, input->baseline);
        if (is_neighbour && is_given(&out->loose, id))
            continue;
        is_site |= is_neighbour || configmap_is_from_cluster(configmap);
        VEC_PUSH(arena, &kept, *configmap);
    }
    if (!is_site)
        return STATUS_OK;
    VEC_PUSH(arena, &out->sites, (struct dump){0});
    return dump_of_configmaps(VEC_LAST(&out->sites), arena, input, chart->file, &kept, diags);
}

static bool is_on_every_site(const struct other_layers *others, struct arena *arena,
                             const struct layer *layer)
{
    VEC_EACH (const struct dump, dump, &others->sites)
        if (!layers_are_alike(arena, layer, ruleset_find(&dump->site.others, layer->id)))
            return false;
    return true;
}

enum exit_status other_layers_read(struct other_layers *out, struct arena *arena,
                                   const struct input_options *given, const argument_vec *with,
                                   const struct dump_request *request, const struct chart *chart,
                                   struct diags *diags)
{
    /* The input is the baseline, whatever its name. */
    struct input_options input = *given;
    input.baseline = layer_id(arena, chart->ns, chart->name).ptr;
    input.previous = request->previous.count == 1 ? request->previous.items[0] : NULL;
    *out = (struct other_layers){.adopted = {arena}};
    dump_vec dumps;
    enum exit_status status = dumps_read(&dumps, arena, &input, with, request, diags);
    if (status == STATUS_BAD_INPUT)
        return status;
    VEC_EACH (const struct dump, dump, &dumps) {
        bool is_site = dump->is_cluster || site_source(&dump->site, dump->site.baseline_id);
        VEC_PUSH(arena, is_site ? &out->sites : &out->loose, *dump);
        if (!is_site)
            status = require_sources(&dump->loaded, &dump->arguments, status, diags);
    }
    if (!chart->shipped.layers.count)
        status = worse(status, read_neighbours(out, arena, &input, chart, diags));
    if (status != STATUS_OK)
        return status;

    for (size_t i = 0; out->sites.count && i < out->sites.items[0].site.others.layers.count; i++) {
        const struct layer *layer = out->sites.items[0].site.others.layers.items[i];
        if (is_on_every_site(out, arena, layer))
            ruleset_put(&out->set, arena, layer);
    }
    out->set = ruleset_merge(arena, &out->set, &chart->shipped);
    VEC_EACH (const struct dump, dump, &out->loose)
        out->set = ruleset_merge(arena, &out->set, &dump->site.others);
    return STATUS_OK;
}

const struct source *other_layers_predecessor(const struct other_layers *others,
                                              struct arena *arena, const struct dump *dump,
                                              struct str id)
{
    struct sought sought = {.name = id, .planned_ids = &others->adopted};
    str_next(&sought.ns, &sought.name, '/');
    return site_find_ours(arena, &dump->site, &sought);
}

/* Where sites differ, the fullest version is the likeliest to be the latest round's. The proof
 * decides whether the others can take it. */
static const struct layer *fullest_version(const struct other_layers *others, struct arena *arena,
                                           const dump_vec *dumps, struct str id)
{
    const struct layer *fullest = NULL;
    VEC_EACH (const struct dump, dump, dumps) {
        const struct source *source = other_layers_predecessor(others, arena, dump, id);
        const struct layer *layer = source ? ruleset_find(&dump->site.others, source->id) : NULL;
        if (layer && (!fullest || layer_rule_count(layer) > layer_rule_count(fullest)))
            fullest = layer;
    }
    return fullest;
}

static bool is_predecessor(const struct other_layers *others, struct arena *arena,
                           const dump_vec *dumps, const struct layer *layer, struct str id)
{
    VEC_EACH (const struct dump, dump, dumps) {
        const struct source *source = other_layers_predecessor(others, arena, dump, id);
        if (source && str_eq(source->id, layer->id))
            return true;
    }
    return false;
}

static void adopt(struct other_layers *others, struct arena *arena, struct str id)
{
    const struct layer *layer = fullest_version(others, arena, &others->loose, id);
    layer = layer ? layer : fullest_version(others, arena, &others->sites, id);
    if (!layer)
        return;
    struct ruleset set = {0};
    VEC_EACH (const struct layer *const, other, &others->set.layers)
        if (!is_predecessor(others, arena, &others->sites, *other, id) &&
            !is_predecessor(others, arena, &others->loose, *other, id))
            VEC_PUSH(arena, &set.layers, *other);
    struct str name = id, ns;
    str_next(&ns, &name, '/');
    ruleset_put(&set, arena, layer_renamed(arena, layer, str_copy(arena, ns), name));
    others->set = set;
}

void other_layers_adopt(struct other_layers *others, struct arena *arena, const str_vec *ids)
{
    VEC_EACH (const struct str, id, ids)
        intern_add(&others->adopted, *id, NULL);
    VEC_EACH (const struct str, id, ids)
        adopt(others, arena, *id);
}
