#include "rules/source.h"

#include "base/buf.h"
#include "base/sha256.h"
#include "base/suggest.h"
#include "rules/marks.h"

static bool is_baseline(const struct configmap *configmap, const struct source_options *options)
{
    struct str name = options->baseline_id, ns;
    if (!name.len)
        name = STR(BASELINE_NAMESPACE "/" BASELINE_NAME);
    return str_next(&ns, &name, '/') && str_eq(ns, configmap->ns) && str_eq(name, configmap->name);
}

bool source_is_selected(const struct configmap *configmap, const struct source_options *options)
{
    return configmap_is_labelled(configmap) || is_baseline(configmap, options);
}

static int compare_keys(const void *a, const void *b)
{
    return str_compare(((const struct member *)a)->key, ((const struct member *)b)->key);
}

static void hash_field(struct sha256 *hash, struct str field)
{
    sha256_add(hash, field);
    sha256_add(hash, STR("\0"));
}

static struct str hash_data(struct arena *arena, const member_vec *data)
{
    struct arena scratch = {0};
    member_vec sorted = {arena_copy(&scratch, data->items, data->count, sizeof *data->items),
                         data->count};
    VEC_SORT(&sorted, compare_keys);
    struct sha256 *hash = sha256_create(&scratch);
    VEC_EACH (const struct member, member, &sorted) {
        hash_field(hash, member->key);
        hash_field(hash, member->value);
    }
    struct str text = str_printf(arena, HASH_PREFIX "%s", sha256_finish_text(&scratch, hash).ptr);
    arena_release(&scratch);
    return text;
}

static int64_t read_weight(const struct configmap *configmap, struct diags *diags)
{
    const struct member *annotation = member_find(&configmap->annotations, STR(ANNOTATION_WEIGHT));
    int64_t weight = 0;
    if (!annotation || str_to_int64(&weight, annotation->value))
        return weight;
    diag_error(diags, annotation->loc, "invalid-weight",
               "invalid weight '%.*s': it must be digits alone, from 0 to 9223372036854775807",
               STR_ARG(annotation->value));
    return diag_fix(diags, "write a number in quotes, such as \"10\", or remove the annotation");
}

static void refuse_data_key(const struct member *member, struct diags *diags)
{
    struct suggestion suggestion = {member->key};
    struct buf names = {diags->arena};
    for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++) {
        suggestion_offer(&suggestion, str_of(kinds[kind].data_key));
        buf_printf(&names, "%s%s", kind ? ", " : "", kinds[kind].data_key);
    }
    /* The guess is part of the message, which also goes into the status annotation. */
    struct str guess = {0};
    if (suggestion.best.len)
        guess = str_printf(diags->arena, "; did you mean '%.*s'?", STR_ARG(suggestion.best));
    diag_error(diags, member->loc, "unknown-data-key", "unknown data key '%.*s'%.*s",
               STR_ARG(member->key), STR_ARG(guess));
    diag_set_fix(diags, "rename or remove it; the data keys are %s", buf_str(&names).ptr);
}

static void read_rules(struct layer *layer, struct arena *arena, const struct member *member,
                       struct str kvs_separator, struct diags *diags)
{
    enum rule_kind kind = kind_of_data_key(member->key);
    if (kind == KIND_COUNT) {
        refuse_data_key(member, diags);
        return;
    }
    struct str rest = member->value, line;
    for (size_t i = 0; str_next(&line, &rest, '\n'); i++) {
        struct location loc = member->line_locs ? member->line_locs[i] : member->loc;
        if (rule_line_trim(&line))
            layer_add_rule(layer, arena, kind, line, loc, kvs_separator, diags);
    }
}

static void leave_unselected(struct source *source, struct diags *diags)
{
    source->message = STR("it lacks the label " LABEL_ENABLED "=true");
    if (!str_is(source->configmap->name, BASELINE_NAME))
        return;
    diag_warning(
        diags, source->configmap->loc, "baseline-elsewhere",
        "%s has the baseline's name, but another namespace and no label, so it is not read",
        source->id.ptr);
    diag_set_fix(diags, "if it is the baseline, add --baseline %s", source->id.ptr);
}

void source_judge(struct source *source, struct arena *arena, const struct configmap *configmap,
                  const struct source_options *options, struct diags *diags)
{
    *source = (struct source){.configmap = configmap,
                              .id = configmap_id(arena, configmap),
                              .status = SOURCE_UNSELECTED,
                              .weight = -1};
    if (!source_is_selected(configmap, options)) {
        leave_unselected(source, diags);
        return;
    }
    size_t first_cause = diags->list.count;
    source->hash = hash_data(arena, &configmap->data);
    source->weight = read_weight(configmap, diags);
    struct layer *layer = layer_create(arena, configmap->ns, configmap->name, source->weight);
    layer->is_baseline = is_baseline(configmap, options);
    layer->loc = configmap->loc;
    layer_read_marks(layer, &configmap->annotations);
    VEC_EACH (const struct member, member, &configmap->data)
        read_rules(layer, arena, member, options->kvs_separator, diags);

    size_t cause_count = diags->list.count - first_cause;
    if (cause_count == 0) {
        size_t count = layer_rule_count(layer);
        source->status = SOURCE_ACCEPTED;
        source->message = str_printf(arena, "%zu %s", count, plural(count, "rule", "rules"));
        source->layer = layer;
        return;
    }
    struct str cause = diags->list.items[first_cause].message;
    source->status = SOURCE_REJECTED;
    source->message = cause_count == 1 ? str_copy(arena, cause)
                                       : str_printf(arena, "%.*s (and %zu more)", STR_ARG(cause),
                                                    cause_count - 1);
}

static int compare_layers(const void *a, const void *b)
{
    return layer_compare(*(const struct layer *const *)a, *(const struct layer *const *)b);
}

struct ruleset sources_in_force(struct arena *arena, const source_vec *sources)
{
    struct ruleset set = {0};
    VEC_EACH (const struct source, source, sources)
        if (source->layer)
            VEC_PUSH(arena, &set.layers, source->layer);
    VEC_SORT(&set.layers, compare_layers);
    return set;
}

static int compare_with_id(const void *id, const void *source)
{
    return str_compare(*(const struct str *)id, ((const struct source *)source)->id);
}

const struct source *source_find(const source_vec *sources, struct str id)
{
    if (!sources->count)
        return NULL;
    return bsearch(&id, sources->items, sources->count, sizeof *sources->items, compare_with_id);
}

const char *source_status_name(enum source_status status)
{
    static const char *const names[] = {"unselected", "accepted", "rejected"};
    return names[status];
}
