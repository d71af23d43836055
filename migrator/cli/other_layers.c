#include "cli/other_layers.h"

#include "cli/load.h"
#include "input/manifest.h"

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

static enum exit_status add_neighbours(struct ruleset *set, struct invocation *run,
                                       const struct chart *chart, const source_vec *given)
{
    const struct source_options options = {str_of(option_value(run, "baseline")),
                                           str_of(option_value(run, "kvs-separator"))};
    configmap_vec configmaps = {0};
    /* The chart's reader has reported any real error, so what fails here is a template. */
    if (manifest_parse(&configmaps, run->arena, chart->bytes, chart->file,
                       &(struct diags){run->arena}) < 0)
        return STATUS_OK;

    enum exit_status status = STATUS_OK;
    VEC_EACH (const struct configmap, configmap, &configmaps) {
        struct diags found = {run->arena};
        struct source source;
        source_judge(&source, run->arena, configmap, &options, &found);
        if (is_input(chart, configmap->ns, configmap->name) || source_find(given, source.id))
            continue;
        if (source.status == SOURCE_ACCEPTED)
            add_layer(set, run->arena, source.layer);
        if (source.status != SOURCE_REJECTED)
            continue;
        diags_append(run->diags, &found);
        diag_note(run->diags, configmap->loc, "rejected-layer",
                  "%s is rejected, so the proof cannot know which of its rules are in force",
                  source.id.ptr);
        diag_set_fix(
            run->diags,
            "mend it; or pass this file with --with too, and add --previous or --skip-rejected");
        status = STATUS_FINDING;
    }
    return status;
}

enum exit_status load_other_layers(struct ruleset *out, struct invocation *run,
                                   const struct chart *chart)
{
    struct loaded with = {0};
    argument_vec arguments = option_values(run, "with");
    enum exit_status status = arguments.count ? load_sources(&with, run, &arguments) : STATUS_OK;
    *out = (struct ruleset){0};
    for (size_t i = 0; i < with.set.layers.count; i++) {
        const struct layer *layer = with.set.layers.items[i];
        if (!is_input(chart, layer->ns, layer->name))
            add_layer(out, run->arena, layer);
    }
    return status == STATUS_OK ? add_neighbours(out, run, chart, &with.sources) : status;
}
