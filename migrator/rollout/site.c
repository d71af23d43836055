#include "rollout/site.h"

#include "base/duration.h"
#include "base/timestamp.h"
#include "rollout/observed.h"
#include "rules/rule_table.h"

#include <inttypes.h>

enum { OLD_DUMP_SECONDS = 24 * 3600 };

struct survey {
    struct arena *arena;
    const struct ruleset *previous;
    bool from_cluster;
};

/* The version that is in force or about to be, and the other that may be in force instead. */
struct versions {
    const struct layer *expected, *instead;
};

static int64_t latest(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

/* kubectl replace strips the status, and the version before it stays in force meanwhile. */
static bool may_have_been_replaced(const struct configmap *configmap)
{
    return configmap->created_at && configmap->data_changed_at > configmap->created_at;
}

static struct versions assess(struct site_source *out, const struct survey *survey,
                              const struct source *source, bool is_baseline)
{
    struct arena *arena = survey->arena;
    const struct configmap *configmap = source->configmap;
    struct observed observed = observed_read(arena, source);
    const struct layer *last = survey->previous ? ruleset_find(survey->previous, source->id) : NULL;
    *out = (struct site_source){.source = source, .standing = STANDING_REJECTED};

    if (source->status == SOURCE_REJECTED || observed.status == OBSERVED_REJECTED) {
        struct str cause = source->status == SOURCE_REJECTED ? source->message : observed.message;
        out->trouble = str_printf(arena, "is rejected%s%.*s", cause.len ? ": " : " by its status",
                                  STR_ARG(cause));
        out->unknown = !survey->previous;
        bool is_mended = source->status == SOURCE_ACCEPTED && observed.staleness.len;
        return (struct versions){is_mended ? source->layer : last, last};
    }
    struct str word = member_value(&configmap->annotations, ANNOTATION_STATUS);
    if (observed.status == OBSERVED_NONE && word.len) {
        out->standing = STANDING_NO_STATUS;
        out->trouble = str_printf(
            arena, "has the status '%.*s', which is neither accepted nor rejected", STR_ARG(word));
        out->unknown = !survey->previous;
        return (struct versions){source->layer, last};
    }
    if (observed.status == OBSERVED_NONE) {
        out->standing = STANDING_NO_STATUS;
        out->trouble = STR("has no status");
        /* etcd-sync cannot run without its baseline, whether it annotates it or not. */
        bool may_wait = survey->from_cluster && !is_baseline;
        out->unknown = may_wait && !survey->previous && may_have_been_replaced(configmap);
        return (struct versions){source->layer, may_wait ? last : source->layer};
    }
    bool hint_is_refuted = observed.stale_by_clock && layers_are_alike(arena, last, source->layer);
    if (observed.staleness.len && !hint_is_refuted) {
        out->standing = STANDING_STALE;
        out->trouble = str_printf(arena, "is newer than its status, which is stale: %s",
                                  observed.staleness.ptr);
        out->unknown = !survey->previous;
        return (struct versions){source->layer, last};
    }
    out->standing = STANDING_ACCEPTED;
    out->accepted_at = hint_is_refuted ? latest(configmap->created_at, configmap->data_changed_at)
                                       : observed.processed_at;
    return (struct versions){source->layer, source->layer};
}

/* It stays in force until its last finalizer goes, which can be at any moment. */
static void assess_deletion(struct site_source *out, struct versions *versions, struct arena *arena)
{
    if (out->standing != STANDING_REJECTED && !out->unknown) {
        out->standing = STANDING_TERMINATING;
        out->trouble = STR("is terminating: it was deleted, and only a finalizer holds it");
    }
    out->unknown |=
        versions->instead && !layers_are_alike(arena, versions->expected, versions->instead);
    versions->instead = NULL;
}

static void add_source(struct site *site, const struct survey *survey, const struct source *source)
{
    struct arena *arena = survey->arena;
    struct site_source *out = &site->standings[source - site->sources.items];
    bool is_baseline = str_eq(source->id, site->baseline_id);
    struct versions versions = assess(out, survey, source, is_baseline);
    if (source->configmap->terminating)
        assess_deletion(out, &versions, arena);
    out->unsettled = !layers_are_alike(arena, versions.expected, versions.instead);
    out->unknown |= is_baseline && out->unsettled;
    out->unsettled &= !out->unknown;

    if (is_baseline)
        site->baseline = out->unknown ? NULL : versions.expected;
    else if (versions.expected)
        ruleset_put(&site->others, arena, versions.expected);
    if (out->unsettled)
        VEC_PUSH(arena, &site->unsettled, (struct unsettled){source->id, versions.instead});
}

struct site site_create(struct arena *arena, const char *name, const source_vec *sources,
                        struct str baseline_id, const struct ruleset *previous)
{
    struct site site = {.name = name,
                        .file = name,
                        .sources = *sources,
                        .standings = ARENA_ARRAY(arena, struct site_source, sources->count),
                        .baseline_id = baseline_id};
    VEC_EACH (const struct source, source, sources)
        site.from_cluster |= configmap_is_from_cluster(source->configmap);
    struct survey survey = {
        .arena = arena, .previous = previous, .from_cluster = site.from_cluster};
    VEC_EACH (const struct source, source, sources)
        if (source->status != SOURCE_UNSELECTED)
            add_source(&site, &survey, source);
    /* Deleted or unlabelled, but perhaps not yet unloaded. */
    for (size_t i = 0; previous && i < previous->layers.count; i++) {
        const struct layer *last = previous->layers.items[i];
        if (!site_source(&site, last->id) && !str_eq(last->id, baseline_id))
            VEC_PUSH(arena, &site.unsettled, (struct unsettled){last->id, last});
    }
    return site;
}

const struct site_source *site_source(const struct site *site, struct str id)
{
    const struct source *source = source_find(&site->sources, id);
    return source && source->status != SOURCE_UNSELECTED
               ? &site->standings[source - site->sources.items]
               : NULL;
}

struct str site_uid(const struct site *site)
{
    const struct source *baseline = source_find(&site->sources, site->baseline_id);
    return baseline ? baseline->configmap->uid : STR("");
}

struct str site_doubt(struct arena *arena, const struct site *site)
{
    for (size_t i = 0; i < site->sources.count; i++)
        if (site->standings[i].unknown)
            return str_printf(arena, "the version in force of %s is unknown, as it %s",
                              site->sources.items[i].id.ptr, site->standings[i].trouble.ptr);
    return site->baseline || !site->name ? STR("") : STR("the dump shows no accepted baseline");
}

struct location site_location(const struct site *site, const struct source *source)
{
    return source ? source->configmap->loc : (struct location){site->file};
}

void site_check_times(const struct site *site, struct diags *diags)
{
    VEC_EACH (const struct source, source, &site->sources) {
        struct str text = member_value(&source->configmap->annotations, ANNOTATION_PROCESSED_AT);
        int64_t time;
        if (source->status == SOURCE_UNSELECTED || !text.len || timestamp_parse(&time, text))
            continue;
        diag_risk(diags, site_location(site, source), "unreadable-time",
                  "%s was processed at '%.*s', which is not a time, so a stale status may not show",
                  source->id.ptr, STR_ARG(text));
        diag_set_fix(diags, "dump the site again, and do not edit the dump");
    }
    if (site->age <= OLD_DUMP_SECONDS)
        return;
    diag_risk(diags, site_location(site, NULL), "old-dump",
              "this dump is from %s or earlier, %s ago, and shows nothing that happened since",
              timestamp_text(diags->arena, site->taken_at).ptr,
              duration_text(diags->arena, site->age).ptr);
    diag_set_fix(diags, "dump the site again, to a file that is not committed");
}

static void add_anything(unsettled_vec *out, struct arena *arena, struct str ns, struct str name,
                         int64_t weight)
{
    static const enum rule_kind kinds_of_layer[][3] = {
        {KIND_IGNORE_PREFIX, KIND_PRE_SYNC, KIND_COUNT},
        {KIND_SYNC_PREFIX, KIND_DELETE_PREFIX, KIND_COUNT}};
    for (size_t i = 0; i < COUNT_OF(kinds_of_layer); i++) {
        /* A space sorts before any name that starts with this one. */
        struct str marked = str_printf(arena, "%.*s (%s at weight %" PRId64 ")", STR_ARG(name),
                                       i ? "copying" : "ignoring", weight);
        struct layer *layer = layer_create(arena, ns, marked, weight);
        for (const enum rule_kind *kind = kinds_of_layer[i]; *kind != KIND_COUNT; kind++)
            VEC_PUSH(arena, &layer->rules[*kind],
                     (struct rule){.kind = *kind, .text = STR("(any key)"), .key = STR("")});
        VEC_PUSH(arena, out, (struct unsettled){layer->id, layer});
    }
}

void layers_add_anything(unsettled_vec *out, struct arena *arena, struct str ns, struct str name,
                         const struct ruleset *among)
{
    struct intern weights = {arena};
    int64_t weight = 0;
    intern_add(&weights, INTERN_KEY(&weight, 1), NULL);
    VEC_EACH (const struct layer *const, layer, &among->layers) {
        int64_t near[] = {(*layer)->weight, (*layer)->weight + ((*layer)->weight < INT64_MAX)};
        for (size_t i = 0; i < COUNT_OF(near); i++)
            intern_add(&weights, INTERN_KEY(&near[i], 1), NULL);
    }
    VEC_EACH (const struct str, bytes, &weights.keys) {
        memcpy(&weight, bytes->ptr, sizeof weight);
        add_anything(out, arena, ns, name, weight);
    }
}

unsettled_vec site_with_anything(struct arena *arena, const struct site *site,
                                 const struct ruleset *layers)
{
    unsettled_vec all = site->unsettled;
    VEC_UNSHARE(arena, &all);
    /* The other version of an unsettled layer has a weight too, and so places beside it. */
    struct ruleset among = *layers;
    VEC_UNSHARE(arena, &among.layers);
    VEC_EACH (const struct unsettled, other, &site->unsettled)
        if (other->instead)
            VEC_PUSH(arena, &among.layers, other->instead);
    VEC_EACH (const struct source, source, &site->sources) {
        if (!site->standings[source - site->sources.items].unknown)
            continue;
        layers_add_anything(&all, arena, source->configmap->ns, source->configmap->name, &among);
        if (ruleset_find(&site->others, source->id)) /* what was dumped may not be in force */
            VEC_PUSH(arena, &all, (struct unsettled){source->id});
    }
    return all;
}

bool site_has_unknown(const struct site *site, const struct ruleset *among)
{
    for (size_t i = 0; i < site->sources.count; i++)
        if (site->standings[i].unknown &&
            (!among || ruleset_find(among, site->sources.items[i].id)))
            return true;
    return false;
}

bool layers_are_alike(struct arena *arena, const struct layer *a, const struct layer *b)
{
    if (!a || !b || a == b)
        return a == b;
    const struct rule_table *in_a = rule_table_of_layer(arena, a);
    const struct rule_table *in_b = rule_table_of_layer(arena, b);
    bool alike = a->weight == b->weight;
    for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++) {
        const str_vec *texts = &in_a->texts[kind].keys;
        alike &= texts->count == in_b->texts[kind].keys.count;
        for (size_t i = 0; alike && i < texts->count; i++) {
            size_t place = intern_find(&in_b->texts[kind], texts->items[i]);
            alike = kind == KIND_PRE_SYNC ? place == i : place != INTERN_ABSENT;
        }
    }
    return alike;
}
