#include "sites/dumps.h"

#include "load/sites.h"
#include "ship/site_values.h"
#include "sites/dump_time.h"

static const char *name_of(struct arena *arena, const argument_vec *arguments)
{
    str_vec names = {0};
    VEC_EACH (const char *const, argument, arguments)
        VEC_PUSH(arena, &names, str_of(strcmp(*argument, "-") == 0 ? "<stdin>" : *argument));
    return str_join(arena, &names, " + ").ptr;
}

/* What was gathered for one dump, not yet judged. */
struct part {
    argument_vec arguments;
    struct gathering gathering;
    bool is_cluster;
    struct named_dump named;
};
typedef VEC(struct part) part_vec;

static enum exit_status make_dump(struct dump *out, struct part *part, const char *previous)
{
    struct gathering *gathering = &part->gathering;
    struct arena *arena = gathering->arena;
    *out = (struct dump){
        .arguments = part->arguments, .input = *gathering->input, .is_cluster = part->is_cluster};
    struct loaded last;
    out->input.previous = NULL;
    if (previous &&
        load_snapshot_json(&last, arena, &out->input, previous, gathering->diags) != STATUS_OK)
        return STATUS_BAD_INPUT;
    out->input.previous = previous;
    gathering->input = &out->input;
    enum exit_status status = load_gathered(&out->loaded, gathering, 0);
    if (status == STATUS_BAD_INPUT)
        return status;
    out->site = site_create(arena, name_of(arena, &out->arguments), &out->loaded.sources,
                            baseline_id_or_default(gathering->options.baseline_id),
                            previous ? &last.set : NULL);
    out->site.name = part->named.name ? part->named.name : out->site.name;
    out->site.declared = part->named.site;

    return dump_find_time(&out->site, &out->arguments, gathering) < 0 ? STATUS_BAD_INPUT : status;
}

static bool holds_baseline(const struct gathering *gathering, size_t start, size_t end)
{
    struct str name = baseline_id_or_default(gathering->options.baseline_id), ns;
    str_next(&ns, &name, '/');
    for (size_t i = start; i < end; i++)
        if (str_eq(gathering->configmaps.items[i].ns, ns) &&
            str_eq(gathering->configmaps.items[i].name, name))
            return true;
    return false;
}

static int gather_sources(part_vec *parts, const struct gathering *fresh,
                          const argument_vec *sources)
{
    struct arena *arena = fresh->arena;
    struct gathering all = *fresh;
    size_t *starts = ARENA_ARRAY(arena, size_t, sources->count + 1), baseline_count = 0;
    int status = 0;
    for (size_t i = 0; i < sources->count; i++) {
        status |= gather_argument(&all, sources->items[i]);
        starts[i + 1] = all.configmaps.count;
    }
    for (size_t i = 0; i < sources->count; i++)
        baseline_count += holds_baseline(&all, starts[i], starts[i + 1]);
    if (baseline_count < 2) {
        VEC_PUSH(arena, parts, (struct part){*sources, all});
        return status;
    }

    struct part empty = {.gathering = all};
    empty.gathering.configmaps = (configmap_vec){0};
    struct part rest = empty;
    for (size_t i = 0; i < sources->count; i++) {
        struct part *part = &rest;
        if (holds_baseline(&all, starts[i], starts[i + 1])) {
            VEC_PUSH(arena, parts, empty);
            part = VEC_LAST(parts);
        }
        VEC_PUSH(arena, &part->arguments, sources->items[i]);
        for (size_t k = starts[i]; k < starts[i + 1]; k++)
            VEC_PUSH(arena, &part->gathering.configmaps, all.configmaps.items[k]);
    }
    if (rest.arguments.count)
        VEC_PUSH(arena, parts, rest);
    return status;
}

static int add_cluster(part_vec *parts, const struct gathering *fresh, struct named_dump named)
{
    struct part part = {.gathering = *fresh, .is_cluster = true, .named = named};
    VEC_PUSH(fresh->arena, &part.arguments, named.argument);
    int status = gather_argument(&part.gathering, named.argument);
    VEC_PUSH(fresh->arena, parts, part);
    return status;
}

static int gather_clusters(part_vec *parts, const struct gathering *fresh,
                           const struct dump_request *request)
{
    struct arena *arena = fresh->arena;
    struct named_dump named;
    int status = 0;
    VEC_EACH (struct part, part, parts)
        if (part->arguments.count == 1)
            status |= dump_name(&part->named, arena, part->arguments.items[0], &request->sites,
                                fresh->diags);
    VEC_EACH (const char *const, cluster, &request->clusters)
        status |= dump_name(&named, arena, *cluster, &request->sites, fresh->diags) < 0
                      ? -1
                      : add_cluster(parts, fresh, named);
    VEC_EACH (const struct planned_site, site, &request->sites) {
        bool is_wanted = request->takes_every_site && site->dump.len;
        VEC_EACH (const struct part, part, parts)
            is_wanted &= part->named.site != site;
        if (is_wanted)
            status |=
                add_cluster(parts, fresh,
                            (struct named_dump){
                                .argument = site->dump.ptr, .name = site->name.ptr, .site = site});
    }
    return status;
}

enum exit_status dumps_read(dump_vec *out, struct arena *arena, const struct input_options *input,
                            const argument_vec *sources, const struct dump_request *request,
                            struct diags *diags)
{
    struct gathering fresh;
    part_vec parts = {0};
    *out = (dump_vec){0};
    if (start_gathering(&fresh, arena, input, diags) < 0)
        return STATUS_BAD_INPUT;
    int gathered = sources->count ? gather_sources(&parts, &fresh, sources) : 0;
    gathered |= gather_clusters(&parts, &fresh, request);
    const argument_vec *previous = &request->previous;
    if (previous->count > 1 && previous->count != parts.count) {
        diag_error(diags, NO_LOCATION, "usage", "there are %zu --previous for %zu %s",
                   previous->count, parts.count, plural(parts.count, "dump", "dumps"));
        gathered = diag_fix(diags, "give one for each site, in the same order");
    }
    if (gathered < 0)
        return STATUS_BAD_INPUT;

    enum exit_status worst = STATUS_OK;
    for (size_t i = 0; i < parts.count; i++) {
        VEC_PUSH(arena, out, (struct dump){0});
        enum exit_status status =
            make_dump(VEC_LAST(out), &parts.items[i],
                      previous->count ? previous->items[i % previous->count] : NULL);
        worst = status > worst ? status : worst;
    }
    return worst;
}

enum exit_status dump_of_configmaps(struct dump *out, struct arena *arena,
                                    const struct input_options *input, const char *file,
                                    const configmap_vec *configmaps, struct diags *diags)
{
    struct part part = {0};
    VEC_PUSH(arena, &part.arguments, file);
    if (start_gathering(&part.gathering, arena, input, diags) < 0)
        return STATUS_BAD_INPUT;
    part.gathering.configmaps = *configmaps;
    return make_dump(out, &part, input->previous);
}

void dumps_check_times(const dump_vec *dumps, struct diags *diags)
{
    VEC_EACH (const struct dump, dump, dumps)
        if (dump->is_cluster || dump->site.from_cluster)
            site_check_times(&dump->site, diags);
}

str_vec warn_of_other_versions(struct arena *arena, const struct loaded *loaded,
                               const struct input_options *input, struct diags *diags)
{
    struct site site = site_create(arena, NULL, &loaded->sources,
                                   baseline_id_or_default(str_of(input->baseline)), NULL);
    str_vec ids = {0};
    for (size_t i = 0; i < site.sources.count; i++) {
        const struct site_source *live = &site.standings[i];
        if (!live->unknown && live->standing != STANDING_TERMINATING)
            continue;
        if (live->source->status == SOURCE_REJECTED && input->previous) /* which stands in for it */
            continue;
        VEC_PUSH(arena, &ids, live->source->id);
        diag_warning(diags, live->source->configmap->loc, "unknown-layer",
                     "%s %s, so other rules may be in force", live->source->id.ptr,
                     live->trouble.ptr);
        diag_set_fix(diags, "give the site's last snapshot.json in place of its ConfigMaps");
    }
    return ids;
}

int site_render(struct site *site, struct arena *arena, const struct chart *chart,
                const struct migration *plan, struct diags *diags)
{
    if (!site->declared || !site->declared->has_values)
        return 0;
    struct chart *rendering = ARENA_NEW(arena, struct chart);
    struct site_values *values = ARENA_NEW(arena, struct site_values);
    struct diags found = diags_aside(diags);
    /* The chart's first reading has given the warnings. */
    if (chart_read_for_site(rendering, arena, chart, &site->declared->value_files, &found) < 0 ||
        (plan && site_values_render(values, arena, plan, rendering, &found) < 0)) {
        diags_append(diags, &found);
        diag_note(diags, NO_LOCATION, "site-values", "that is with the values of the site %s",
                  site->name);
        return -1;
    }
    site->rendering = rendering;
    site->values = plan ? values : NULL;
    return 0;
}
