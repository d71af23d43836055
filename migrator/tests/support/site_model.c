#include "support/site_model.h"

#include "base/timestamp.h"
#include "input/manifest.h"
#include "reference/reference.h"
#include "rules/marks.h"
#include "snapshot/json.h"

#include <inttypes.h>

/* Before the baseline, beside it and after it. */
static const char *const namespaces[MODEL_PRODUCT_COUNT] = {"a", BASELINE_NAMESPACE, "z"};
static const char *const branches[] = {"", "x/", "x/y/", "w/"};

struct str model_planned_id(struct arena *arena, size_t slot)
{
    if (slot >= SLOT_STRANGER)
        return str_of(slot == SLOT_STRANGER ? "m/stranger" : BASELINE_NAMESPACE "/" BASELINE_NAME);
    size_t product = slot / SLOTS_PER_PRODUCT;
    return str_printf(arena, "%s/p%zu-%s", namespaces[product], product,
                      slot % SLOTS_PER_PRODUCT ? "override" : "rules");
}

struct layer *model_layer(const struct site_model *site, size_t slot, const struct layer *rules)
{
    struct arena *arena = site->arena;
    struct str name = model_planned_id(arena, slot), ns;
    str_next(&ns, &name, '/');
    if (slot < SLOT_STRANGER)
        name = str_printf(arena, "%s%s", site->name_prefix, name.ptr);
    struct layer *layer = layer_create(arena, ns, name, rules ? rules->weight : 0);
    layer->is_baseline = slot == SLOT_BASELINE;
    for (enum rule_kind kind = 0; rules && kind < KIND_COUNT; kind++)
        VEC_EACH (const struct rule, rule, &rules->rules[kind])
            assert_ok(layer_add_rule(layer, arena, kind, str_copy(arena, rule->text), NO_LOCATION,
                                     STR(""), test_diags));
    return layer;
}

struct rule model_random_rule(struct arena *arena, struct rng *rng, size_t product)
{
    static const enum rule_kind choices[] = {
        KIND_SYNC_PREFIX,   KIND_SYNC_PREFIX,  KIND_SYNC_PREFIX, KIND_IGNORE_PREFIX,
        KIND_IGNORE_PREFIX, KIND_IGNORE_EQUAL, KIND_IGNORE_KVS,  KIND_PRE_SYNC};
    enum rule_kind kind = RNG_PICK(rng, choices);
    struct str text = product < MODEL_PRODUCT_COUNT
                          ? str_printf(arena, "/p%zu/%s", product, RNG_PICK(rng, branches))
                          : str_of(rng_below(rng, 2) ? "/" : "/q/");
    if (kind == KIND_IGNORE_KVS)
        text = str_printf(arena, "%s token", text.ptr);
    struct rule rule;
    assert_ok(rule_parse(&rule, arena, kind, text, NO_LOCATION, STR(""), test_diags));
    return rule;
}

void model_write(struct site_model *site, size_t slot, const struct layer *rules, enum flaw flaw,
                 int64_t now)
{
    struct model_object *object = &site->objects[slot];
    if (!object->written)
        *object = (struct model_object){.created_at = now};
    object->written = model_layer(site, slot, rules);
    object->flaw = flaw;
    object->written_at = now;
    object->awaits_processing = true;
}

void model_remove(struct site_model *site, size_t slot)
{
    site->objects[slot] = (struct model_object){0};
    site->in_force.layers[slot] = NULL;
}

void model_restore(struct site_model *site, size_t slot, struct model_object backup, int64_t now)
{
    if (slot != SLOT_BASELINE)
        model_remove(site, slot);
    backup.created_at = backup.written_at = now;
    backup.terminating = false;
    backup.awaits_processing = true;
    site->objects[slot] = backup;
}

static void add_object(struct buf *out, const struct site_model *site, size_t slot)
{
    const struct model_object *object = &site->objects[slot];
    const struct layer *layer = object->written;
    buf_printf(out,
               "---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: %s\n  namespace: %s\n"
               "  uid: u%" PRId64 "\n  creationTimestamp: \"%s\"\n"
               "  managedFields: [{time: \"%s\", fieldsV1: {\"f:data\": {}}}]\n",
               layer->name.ptr, layer->ns.ptr, object->created_at,
               timestamp_text(out->arena, object->created_at).ptr,
               timestamp_text(out->arena, object->written_at).ptr);
    if (object->terminating)
        buf_puts(out, "  deletionTimestamp: \"2001-01-01T00:00:00Z\"\n");
    if (slot != SLOT_BASELINE)
        buf_puts(out, "  labels: {" LABEL_ENABLED ": \"true\"}\n");
    buf_printf(out, "  annotations:\n    " ANNOTATION_WEIGHT ": \"%" PRId64 "\"\n%.*s",
               layer->weight, STR_ARG(object->status));
    if (slot < SLOT_STRANGER)
        buf_printf(out, "    " ANNOTATION_MIGRATED ": %s\n",
                   model_planned_id(out->arena, slot).ptr);
    buf_printf(out, "data:\n  %s: \"%s\"\n", kinds[KIND_SYNC_REGEXP].data_key,
               object->flaw == FLAW_PATTERN  ? "("
               : object->flaw == FLAW_UNSEEN ? "# too much for etcd-sync"
                                             : "");
    for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++) {
        if (layer->rules[kind].count)
            buf_printf(out, "  %s: |\n", kinds[kind].data_key);
        VEC_EACH (const struct rule, rule, &layer->rules[kind])
            buf_printf(out, "    %.*s\n", STR_ARG(rule->text));
    }
}

static struct str hash_of(const struct site_model *site, size_t slot)
{
    struct buf text = {site->arena};
    struct diags unheard = {site->arena};
    configmap_vec parsed = {0};
    struct source source;
    add_object(&text, site, slot);
    assert_ok(manifest_parse(&parsed, site->arena, buf_str(&text), "object", test_diags));
    source_judge(&source, site->arena, parsed.items, &(struct source_options){0}, &unheard);
    return site->has_foreign_hash ? STR("theirs") : source.hash;
}

void model_process(struct site_model *site, size_t slot, int64_t now)
{
    struct model_object *object = &site->objects[slot];
    if (!object->written || !object->awaits_processing)
        return;
    object->awaits_processing = false;
    object->status = str_printf(site->arena,
                                "    " ANNOTATION_STATUS ": %s\n"
                                "    " ANNOTATION_OBSERVED_HASH ": \"%s\"\n"
                                "    " ANNOTATION_OBSERVED_WEIGHT ": \"%" PRId64 "\"\n"
                                "    " ANNOTATION_PROCESSED_AT ": \"%s\"\n",
                                object->flaw ? "rejected" : "accepted", hash_of(site, slot).ptr,
                                object->written->weight, timestamp_text(site->arena, now).ptr);
    if (object->flaw)
        return;
    site->in_force.layers[slot] = object->written;
    site->in_force_since[slot] = now;
}

struct in_force model_settled(const struct site_model *site)
{
    struct in_force settled = site->in_force;
    for (size_t slot = 0; slot < MODEL_SLOT_COUNT; slot++) {
        const struct model_object *object = &site->objects[slot];
        if (object->terminating)
            settled.layers[slot] = NULL;
        else if (!object->flaw)
            settled.layers[slot] = object->written;
    }
    return settled;
}

struct str model_dump(const struct site_model *site)
{
    struct buf out = {site->arena};
    for (size_t slot = 0; slot < MODEL_SLOT_COUNT; slot++)
        if (site->objects[slot].written)
            add_object(&out, site, slot);
    return buf_str(&out);
}

static struct ruleset set_of(struct arena *arena, const struct in_force *in_force)
{
    struct ruleset set = {0};
    for (size_t slot = 0; slot < MODEL_SLOT_COUNT; slot++)
        if (in_force->layers[slot])
            ruleset_put(&set, arena, in_force->layers[slot]);
    return set;
}

struct str model_snapshot(const struct site_model *site)
{
    struct ruleset set = set_of(site->arena, &site->in_force);
    return snapshot_json_write(site->arena, &set, 0, STR(""));
}

static void add_verdicts(struct buf *out, struct reference *reference, const struct ruleset *set,
                         struct str key)
{
    const struct event events[] = {{.type = EVENT_PUT, .key = key, .value = STR("")},
                                   {.type = EVENT_PUT, .key = key, .value = STR("token")},
                                   {.type = EVENT_DELETE, .key = key}};
    for (size_t i = 0; i < COUNT_OF(events); i++) {
        struct verdict verdict;
        assert_ok(reference_decide(&verdict, reference, set, &events[i], 0));
        buf_putc(out, *action_name(verdict.action));
    }
}

struct str model_behaviour(struct arena *arena, const struct in_force *in_force, bool with_pre_sync)
{
    static const char *const roots[] = {"/", "/q/", "/p0/", "/p1/", "/p2/"};
    struct ruleset set = set_of(arena, in_force);
    struct reference *reference = reference_create(arena, test_diags);
    struct buf out = {arena};
    for (size_t root = 0; root < COUNT_OF(roots); root++) {
        for (size_t i = 0; i < COUNT_OF(branches); i++) {
            add_verdicts(&out, reference, &set,
                         str_printf(arena, "%s%s", roots[root], branches[i]));
            add_verdicts(&out, reference, &set,
                         str_printf(arena, "%s%sk", roots[root], branches[i]));
        }
    }
    str_vec pre_sync = ruleset_pre_sync(arena, &set);
    if (with_pre_sync)
        buf_add(&out, str_join(arena, &pre_sync, " "));
    return buf_str(&out);
}
