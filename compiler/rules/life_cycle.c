#include "rules/life_cycle.h"

/* Two copies of a ConfigMap that is no source, such as kustomize overlays, do no harm. */
static int check_repeat(const struct source *first, const struct source *second,
                        struct diags *diags)
{
    if (first->status == SOURCE_UNSELECTED && second->status == SOURCE_UNSELECTED)
        return 0;
    diag_error(diags, second->configmap->loc, "duplicate-configmap",
               "duplicate ConfigMap %s: it is also at %s, and one would overwrite the other",
               second->id.ptr, location_text(diags->arena, first->configmap->loc).ptr);
    return diag_fix(diags, "join the two, rename one, or give only one of the files");
}

static int compare_sources(const void *left, const void *right)
{
    const struct source *a = left, *b = right;
    int order = str_compare(a->id, b->id);
    return order ? order : COMPARE(a->configmap, b->configmap);
}

static int sort_and_check(source_vec *sources, struct diags *diags)
{
    VEC_SORT(sources, compare_sources);
    int status = 0;
    size_t kept = 0;
    VEC_EACH (const struct source, source, sources) {
        if (kept && str_eq(sources->items[kept - 1].id, source->id))
            status |= check_repeat(&sources->items[kept - 1], source, diags);
        else
            sources->items[kept++] = *source;
    }
    sources->count = kept;
    return status;
}

static int keep_previous(struct source *source, struct arena *arena,
                         const struct configmap *previous, const struct life_cycle *cycle,
                         struct diags *diags)
{
    struct source kept;
    source_judge(&kept, arena, previous, &cycle->options, diags);
    const struct layer *layer = source->layer = kept.layer;
    if (str_eq(cycle->previous_kvs_separator, cycle->options.kvs_separator) ||
        (layer && !layer->rules[KIND_SYNC_KVS].count && !layer->rules[KIND_IGNORE_KVS].count))
        return layer ? 0 : -1;
    diag_error(diags, previous->loc, "separator-mismatch",
               "the last accepted version of %s was compiled with another kvs separator",
               source->id.ptr);
    return diag_fix(diags, "give the same --kvs-separator as then, or mend the source first");
}

static void say_what_applies(const struct source *source, struct diags *diags)
{
    diag_warning(
        diags, source->configmap->loc, "source-rejected", "%s is rejected; %s", source->id.ptr,
        source->layer ? "its last accepted version stays in force" : "none of its rules apply");
}

int life_cycle_judge(source_vec *out, struct arena *arena, const configmap_vec *configmaps,
                     const struct life_cycle *cycle, struct diags *diags)
{
    size_t count = configmaps->count, first_diag = diags->list.count;
    *out = (source_vec){
        .items = ARENA_ARRAY(arena, struct source, count), .count = count, .capacity = count};
    for (size_t i = 0; i < count; i++)
        source_judge(&out->items[i], arena, &configmaps->items[i], &cycle->options, diags);
    for (size_t i = first_diag; cycle->rejection_is_warning && i < diags->list.count; i++)
        diags->list.items[i].severity = SEVERITY_WARNING;

    int status = sort_and_check(out, diags);
    VEC_EACH (const struct configmap, previous, &cycle->previous) {
        const struct source *now = source_find(out, configmap_id(arena, previous));
        if (now && now->status == SOURCE_REJECTED)
            status |= keep_previous(&out->items[now - out->items], arena, previous, cycle, diags);
    }
    VEC_EACH (const struct source, source, out)
        if (source->status == SOURCE_REJECTED && cycle->rejection_is_warning)
            say_what_applies(source, diags);
    return status;
}

str_vec life_cycle_unloaded(struct arena *arena, const source_vec *sources,
                            const struct life_cycle *cycle)
{
    str_vec ids = {0};
    VEC_EACH (const struct configmap, previous, &cycle->previous) {
        struct str id = configmap_id(arena, previous);
        const struct source *now = source_find(sources, id);
        if (!now || now->status == SOURCE_UNSELECTED)
            VEC_PUSH(arena, &ids, id);
    }
    return ids;
}
