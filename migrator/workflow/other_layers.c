#include "workflow/other_layers.h"

#include "input/manifest.h"
#include "workflow/sources.h"

static bool is_input(const struct chart *chart, struct str ns, struct str name)
{
    return str_eq(ns, chart->ns) && str_eq(name, chart->name);
}

static void add_layer(struct ruleset *set, struct arena *arena, const struct layer *layer)
{
    struct layer *plain = arena_copy(arena, layer, 1, sizeof *plain);
    plain->is_baseline = false;
    ruleset_put(set, arena, plain);
}

static enum exit_status add_neighbours(struct ruleset *set, struct arena *arena,
                                       const struct input_options *input, const struct chart *chart,
                                       const source_vec *given, struct diags *diags)
{
    const struct source_options options = {str_of(input->baseline), str_of(input->kvs_separator)};
    configmap_vec configmaps = {0};
    /* The chart's reader has reported any real error, so what fails here is a template. */
    if (manifest_parse(&configmaps, arena, chart->bytes, chart->file, &(struct diags){arena}) < 0)
        return STATUS_OK;

    enum exit_status status = STATUS_OK;
    VEC_EACH (const struct configmap, configmap, &configmaps) {
        struct diags found = {arena};
        struct source source;
        source_judge(&source, arena, configmap, &options, &found);
        if (is_input(chart, configmap->ns, configmap->name) || source_find(given, source.id))
            continue;
        if (source.status == SOURCE_ACCEPTED)
            add_layer(set, arena, source.layer);
        if (source.status != SOURCE_REJECTED)
            continue;
        diags_append(diags, &found);
        diag_note(diags, configmap->loc, "rejected-layer",
                  "%s is rejected, so the proof cannot know which of its rules are in force",
                  source.id.ptr);
        diag_set_fix(
            diags,
            "mend it; or pass this file with --with too, and add --previous or --skip-rejected");
        status = STATUS_FINDING;
    }
    return status;
}

enum exit_status load_other_layers(struct ruleset *out, struct arena *arena,
                                   const struct input_options *input, const argument_vec *sources,
                                   const struct chart *chart, struct diags *diags)
{
    struct loaded with = {0};
    enum exit_status status =
        sources->count ? load_sources(&with, arena, input, sources, diags) : STATUS_OK;
    *out = (struct ruleset){0};
    for (size_t i = 0; i < with.set.layers.count; i++) {
        const struct layer *layer = with.set.layers.items[i];
        if (!is_input(chart, layer->ns, layer->name))
            add_layer(out, arena, layer);
    }
    return status == STATUS_OK ? add_neighbours(out, arena, input, chart, &with.sources, diags)
                               : status;
}
