#include "commands/migrate/site_views.h"

#include "load/sites.h"
#include "rollout/live_baseline.h"

struct job {
    struct site_views *out;
    struct arena *arena;
    struct inventory *inventory;
    const struct other_layers *others;
    struct diags *diags;
};

static bool is_replaced(const struct job *job, const struct dump *dump, const struct source *source)
{
    VEC_EACH (const struct str, id, &job->others->adopted.keys)
        if (other_layers_predecessor(job->others, job->arena, dump, *id) == source)
            return true;
    return str_eq(source->id, dump->site.baseline_id);
}

/* --skip-rejected can leave out a bystander, but never what the plan replaces or cuts. */
static int check_known(const struct job *job, const struct dump *dump,
                       const struct site_source *live)
{
    const struct source *source = live->source;
    bool replaced = is_replaced(job, dump, source);
    if ((dump->input.skip_rejected || diag_is_accepted(job->diags, "unknown-layer")) && !replaced) {
        diag_note(job->diags, source->configmap->loc, "unknown-layer",
                  "%s %s; the proof does not cover its version in force", source->id.ptr,
                  live->trouble.ptr);
        VEC_PUSH(job->arena, &job->out->skipped, source->id);
        return 0;
    }
    diag_error(job->diags, source->configmap->loc, "unknown-layer",
               "%s %s; its version in force is unknown, so nothing %s can be proved",
               source->id.ptr, live->trouble.ptr, replaced ? "that replaces it" : "beside it");
    return diag_fix(job->diags,
                    "%s, and dump again; or give the site's last snapshot.json as "
                    "--previous%s",
                    live->standing == STANDING_REJECTED ? "mend it" : "wait until it is processed",
                    replaced ? "" : ", or leave it out with --skip-rejected");
}

static int check_all_known(const struct job *job, const dump_vec *dumps)
{
    int status = 0;
    VEC_EACH (const struct dump, dump, dumps)
        for (size_t i = 0; i < dump->site.sources.count; i++)
            if (dump->site.standings[i].unknown)
                status |= check_known(job, dump, &dump->site.standings[i]);
    return status;
}

/* A baseline of another name would otherwise be passed over as a ConfigMap without the label. */
static int check_no_other_baseline(const struct job *job, const struct dump *dump)
{
    VEC_EACH (const struct source, source, &dump->site.sources) {
        if (source->status != SOURCE_UNSELECTED || !str_is(source->configmap->name, BASELINE_NAME))
            continue;
        diag_error(job->diags, source->configmap->loc, "baseline-mismatch",
                   "this is the baseline %s, but the chart's is %s", source->id.ptr,
                   dump->site.baseline_id.ptr);
        return diag_fix(job->diags, "give the release's namespace with --namespace");
    }
    return 0;
}

static bool has_layer(const struct site_view *view, struct str id)
{
    VEC_EACH (const struct layer *const, layer, &view->layers.layers)
        if (str_eq(site_view_planned_id(view, *layer), id))
            return true;
    return false;
}

/* Gives the view, in a set of its own, those of these layers that it lacks. */
static void fill_in(struct site_view *view, struct arena *arena, const struct ruleset *layers)
{
    struct ruleset lacking = {0};
    VEC_EACH (const struct layer *const, layer, &layers->layers)
        if (!has_layer(view, (*layer)->id))
            VEC_PUSH(arena, &lacking.layers, *layer);
    view->layers = ruleset_merge(arena, &view->layers, &lacking);
}

static void add_renamings(struct site_view *view, const struct job *job, const struct dump *dump)
{
    VEC_EACH (const struct str, id, &job->others->adopted.keys) {
        const struct source *source = other_layers_predecessor(job->others, job->arena, dump, *id);
        if (!source || str_eq(source->id, *id))
            continue;
        diag_note(job->diags, source->configmap->loc, "renamed",
                  "%s is taken for %s under another name, so the plan carries its rules on",
                  source->id.ptr, id->ptr);
        VEC_PUSH(job->arena, &view->renamings,
                 (struct renaming){.planned_id = *id,
                                   .ns = source->configmap->ns,
                                   .name = source->configmap->name});
    }
}

/* A manifest has no status to wait for, even among the sources of a dump. */
static void add_dump(struct site_view *view, const struct job *job, const struct dump *dump)
{
    view->layers = ruleset_merge(job->arena, &view->layers, &dump->site.others);
    VEC_EACH (const struct unsettled, unsettled, &dump->site.unsettled) {
        const struct site_source *live = site_source(&dump->site, unsettled->id);
        if (!live || configmap_is_from_cluster(live->source->configmap))
            VEC_PUSH(job->arena, &view->unsettled, *unsettled);
    }
    add_renamings(view, job, dump);
}

static bool have_same_layers(struct arena *arena, const struct site_view *a,
                             const struct site_view *b)
{
    bool same = a->layers.layers.count == b->layers.layers.count && !a->unsettled.count &&
                !b->unsettled.count;
    for (size_t i = 0; same && i < a->layers.layers.count; i++)
        same = str_eq(a->layers.layers.items[i]->id, b->layers.layers.items[i]->id) &&
               layers_are_alike(arena, a->layers.layers.items[i], b->layers.layers.items[i]);
    return same;
}

static void add_view(const struct job *job, struct site_view view,
                     const struct site_chart *baseline)
{
    VEC_EACH (const struct site_view, known, &job->out->views)
        if (!baseline && !known->baseline && have_same_layers(job->arena, known, &view))
            return;
    view.baseline = baseline ? arena_copy(job->arena, baseline, 1, sizeof *baseline) : NULL;
    VEC_PUSH(job->arena, &job->out->views, view);
}

static void list_site(const struct job *job, const struct live_baseline *live,
                      const struct site_chart *fitted)
{
    const struct site *site = live->site;
    struct planned_site planned =
        site->declared ? *site->declared : (struct planned_site){str_of(site->name)};
    planned.was_dumped = site->file != NULL;
    planned.uid = site_uid(site);
    planned.weight = fitted->chart.weight;
    planned.layer_count = site->others.layers.count;
    planned.missing_line_count = live->chart->entries.count;
    VEC_EACH (const size_t, original, &fitted->originals) {
        planned.own_line_count += *original == NO_INDEX;
        planned.missing_line_count -= *original != NO_INDEX && planned.missing_line_count;
    }
    VEC_PUSH(job->arena, &job->inventory->migration.sites, planned);
}

/* What its values make of the chart, among these layers. A site without a dump has no file. */
static int add_rendering(const struct job *job, const struct site *given, struct site_view view)
{
    const struct chart *chart = &job->inventory->chart;
    struct site site = {.name = given->name,
                        .declared = given->declared,
                        .rendering = given->rendering,
                        .baseline = chart_layer(job->arena, given->rendering),
                        .others = given->rendering->shipped};
    if (!str_eq(site.baseline->id, layer_id(job->arena, chart->ns, chart->name))) {
        diag_error(job->diags, (struct location){chart->file}, "baseline-mismatch",
                   "with the values of %s the baseline is %s, which orders the layers otherwise",
                   site.name, site.baseline->id.ptr);
        return diag_fix(
            job->diags,
            "plan for one namespace and name at a time, and give it with --set or --namespace");
    }
    struct live_baseline live = live_baseline_compare(job->arena, &site, chart, NULL);
    if (!given->file && live_baseline_check_assumptions(&live, job->arena, true, job->diags) < 0)
        return -1;
    struct site_chart fitted = live_baseline_fitted_chart(job->arena, &live, NULL);
    if (!given->file)
        list_site(job, &live, &fitted);
    view.site = str_of(site.name);
    view.layers = ruleset_merge(job->arena, &view.layers, &site.others);
    add_view(job, view, NULL);
    if (live_baseline_differs(&live))
        add_view(job, view, &fitted);
    return 0;
}

/* The site as it is; and as it will be once it has the chart, with its own lines and without. By
 * then it must have every layer that the plan starts from. */
static int add_site(const struct job *job, const struct dump *dump,
                    const struct live_baseline *live)
{
    struct arena *arena = job->arena;
    struct site_view now = {str_of(dump->site.name)};
    add_dump(&now, job, dump);
    VEC_EACH (const struct dump, loose, &job->others->loose)
        if (!dump->is_cluster)
            fill_in(&now, arena, &loose->site.others);
    struct site_view later = now;
    fill_in(&later, arena, &job->others->set);
    later.layers = ruleset_merge(arena, &later.layers,
                                 live->site->rendering ? &live->site->rendering->shipped
                                                       : &live->chart->shipped);

    struct site_chart added = live_baseline_added_to_chart(arena, live);
    struct site_chart fitted = live_baseline_fitted_chart(arena, live, NULL);
    list_site(job, live, &fitted);
    add_view(job, later, NULL);
    if (added.chart.entries.count > live->chart->entries.count)
        add_view(job, later, &added);
    if (live_baseline_differs(live) || !have_same_layers(arena, &now, &later))
        add_view(job, now, &fitted);
    return live->site->rendering ? add_rendering(job, live->site, later) : 0;
}

static int read_site(const struct job *job, struct dump *dump)
{
    struct site *site = &dump->site;
    if (!site->baseline) {
        diag_error(job->diags, site_location(site, NULL), "no-baseline",
                   "no live baseline %s is known here, so the plan cannot be proved for this site",
                   site->baseline_id.ptr);
        return diag_fix(job->diags, "it has no label, so dump without a selector; if the site has "
                                    "it elsewhere, give --namespace");
    }
    if (site_render(site, job->arena, &job->inventory->chart, NULL, job->diags) < 0)
        return -1;
    struct live_baseline live =
        live_baseline_compare(job->arena, site, &job->inventory->chart, NULL);
    return live_baseline_check_assumptions(&live, job->arena, true, job->diags) < 0
               ? -1
               : add_site(job, dump, &live);
}

static int read_undumped_site(const struct job *job, const struct planned_site *declared,
                              struct site_view plain)
{
    struct site site = {.name = declared->name.ptr, .declared = declared};
    VEC_EACH (const struct dump, dump, &job->others->sites)
        if (dump->site.declared == declared)
            return 0;
    if (site_render(&site, job->arena, &job->inventory->chart, NULL, job->diags) < 0)
        return -1;
    if (site.rendering)
        return add_rendering(job, &site, plain);
    VEC_PUSH(job->arena, &job->inventory->migration.sites, *declared);
    return 0;
}

enum exit_status site_views_create(struct site_views *out, struct arena *arena,
                                   struct inventory *inventory, struct diags *diags)
{
    const struct other_layers *others = &inventory->others;
    struct job job = {
        .out = out, .arena = arena, .inventory = inventory, .others = others, .diags = diags};
    *out = (struct site_views){0};
    int status = check_all_known(&job, &others->sites);
    if ((status | check_all_known(&job, &others->loose)) < 0)
        return STATUS_FINDING;

    VEC_EACH (struct dump, dump, &others->sites)
        status |= read_site(&job, dump);
    struct site_view plain = {0};
    VEC_EACH (const struct dump, dump, &others->loose) {
        status |= check_no_other_baseline(&job, dump);
        add_dump(&plain, &job, dump);
    }
    fill_in(&plain, arena, &others->set);
    add_view(&job, plain, NULL);
    VEC_EACH (const struct planned_site, site, &inventory->products.sites)
        status |= read_undumped_site(&job, site, plain);
    return status < 0 ? STATUS_BAD_INPUT : STATUS_OK;
}

void site_views_describe(struct migration *migration, struct arena *arena,
                         const struct site_views *views)
{
    str_vec names = {0}, rendered = {0};
    VEC_EACH (const struct planned_site, site, &migration->sites) {
        if (site->was_dumped)
            VEC_PUSH(arena, &names, site->name);
        if (site->has_values)
            VEC_PUSH(arena, &rendered, site->name);
    }
    if (rendered.count)
        VEC_PUSH(arena, &migration->covered,
                 PHRASE(arena, "covers-renderings", NUMBER_ARGUMENT("count", rendered.count),
                        TEXT_ARGUMENT("sites", str_join(arena, &rendered, ", "))));
    if (names.count)
        VEC_PUSH(arena, &migration->covered,
                 PHRASE(arena, "covers-sites", NUMBER_ARGUMENT("count", names.count),
                        TEXT_ARGUMENT("sites", str_join(arena, &names, ", "))));
    if (views->skipped.count)
        VEC_PUSH(arena, &migration->assumed,
                 PHRASE(arena, "assumes-skipped",
                        TEXT_ARGUMENT("sources", str_join(arena, &views->skipped, ", "))));
}
