#include "emit/plan_json.h"

#include "base/base64.h"
#include "base/utf8.h"
#include "emit/wording.h"

#include <jansson.h>

/* Our formats are right and our strings valid, so jansson fails only for lack of memory. */
static json_t *checked(json_t *json)
{
    if (!json)
        out_of_memory();
    return json;
}

#define PACK(...) checked(json_pack(__VA_ARGS__))

static void append(json_t *array, json_t *item)
{
    if (json_array_append_new(array, item) < 0)
        out_of_memory();
}

static void set(json_t *object, const char *name, json_t *value)
{
    if (json_object_set_new(object, name, value) < 0)
        out_of_memory();
}

/* A bad byte, as in an author's name, becomes U+FFFD. */
static json_t *text_json(struct arena *arena, struct str text)
{
    if (!text.len || utf8_valid(text))
        return checked(json_stringn_nocheck(text.len ? text.ptr : "", text.len));
    struct buf valid = {arena};
    while (text.len) {
        uint32_t symbol = utf8_next(&text);
        utf8_add(&valid, symbol == UTF8_BAD_BYTE ? UTF8_REPLACEMENT : symbol);
    }
    return checked(json_stringn_nocheck(valid.ptr, valid.len));
}

static json_t *text_or_null(struct arena *arena, struct str text)
{
    return text.len ? text_json(arena, text) : json_null();
}

static void set_bytes(json_t *object, struct arena *arena, const char *name, struct str bytes)
{
    if (utf8_valid(bytes)) {
        set(object, name, text_json(arena, bytes));
        return;
    }
    struct buf encoded = {arena};
    base64_encode(&encoded, bytes);
    set(object, str_printf(arena, "%sBase64", name).ptr, text_json(arena, buf_str(&encoded)));
}

static json_t *texts_json(struct arena *arena, const str_vec *texts)
{
    json_t *array = PACK("[]");
    VEC_EACH (const struct str, text, texts)
        append(array, text_json(arena, *text));
    return array;
}

static json_t *example_json(struct arena *arena, const struct example *example)
{
    json_t *json = PACK("{ss}", "event", event_name(example->event));
    set_bytes(json, arena, "key", example->key);
    if (example->event == EVENT_PUT)
        set_bytes(json, arena, "value", example->value);
    set(json, "reading", text_json(arena, reading_text(arena, example->reading)));
    set(json, "state", text_json(arena, example->state));
    set(json, "before", json_string(action_name(example->before)));
    set(json, "after", json_string(action_name(example->after)));
    return json;
}

static json_t *activity_json(struct arena *arena, const struct activity *activity)
{
    return PACK("{sI so so so}", "count", (json_int_t)activity->count, "lastDate",
                activity->count ? text_json(arena, date_text(arena, activity->last_at))
                                : json_null(),
                "lastAuthor", text_or_null(arena, activity->last_author), "lastCommit",
                text_or_null(arena, activity->last_commit));
}

static json_t *rule_json(struct arena *arena, enum rule_kind kind, struct str text)
{
    return PACK("{ss so}", "dataKey", kinds[kind].data_key, "rule", text_json(arena, text));
}

static json_t *entry_json(struct arena *arena, const struct migration *migration,
                          const struct entry *entry)
{
    const struct product *product =
        entry->product == NO_INDEX ? NULL : &migration->products.items[entry->product];
    json_t *json = rule_json(arena, entry->line.rule.kind, entry->line.rule.text);
    set(json, "line", json_integer(entry->line.rule.loc.line));
    set(json, "owner", json_string(owner_name(entry->owner)));
    set(json, "product", product ? text_json(arena, product->name) : json_null());
    set(json, "fate", json_string(entry->moved ? "moved" : "kept"));
    set(json, "reason", text_json(arena, entry->reason));
    set(json, "claim", text_or_null(arena, entry->claim));
    set(json, "active", json_boolean(entry->line.active));
    const struct planned_configmap *home = entry->moved ? home_of(migration, entry) : NULL;
    set(json, "configMap",
        home ? text_json(arena, layer_id(arena, home->ns, home->name)) : json_null());
    return json;
}

static json_t *layer_json(struct arena *arena, struct str ns, struct str name, int64_t weight)
{
    return PACK("{so so sI}", "namespace", text_json(arena, ns), "name", text_json(arena, name),
                "weight", (json_int_t)weight);
}

static json_t *configmap_json(struct arena *arena, const struct migration *migration,
                              const struct planned_configmap *configmap)
{
    json_t *guards = PACK("[]"), *carried = PACK("[]");
    VEC_EACH (const struct guard, guard, &configmap->guards) {
        json_t *json = rule_json(arena, guard->kind, guard->text);
        set(json, "copies",
            json_integer(migration->entries.items[guard->copies].line.rule.loc.line));
        set(json, "without", example_json(arena, &guard->flips));
        append(guards, json);
    }
    VEC_EACH (const struct carried_rule, rule, &configmap->carried)
        append(carried, rule_json(arena, rule->kind, rule->text));
    json_t *json = layer_json(arena, configmap->ns, configmap->name, configmap->weight);
    set(json, "guards", guards);
    set(json, "carried", carried);
    return json;
}

static json_t *product_json(struct arena *arena, const struct migration *migration,
                            const struct product *product)
{
    json_t *configmaps = PACK("[]");
    VEC_EACH (const struct planned_configmap, configmap, &product->configmaps)
        append(configmaps, configmap_json(arena, migration, configmap));
    return PACK("{so so sb sb so so}", "name", text_json(arena, product->name), "namespace",
                text_json(arena, product->ns), "nameGuessed", product->name_guessed,
                "namespaceGuessed", product->ns_guessed, "changes",
                migration->history == HISTORY_NONE ? json_null()
                                                   : activity_json(arena, &product->changes),
                "configMaps", configmaps);
}

static json_t *hazard_json(struct arena *arena, const struct migration *migration,
                           const struct hazard *hazard)
{
    json_t *json = example_json(arena, &hazard->example);
    set(json, "product", text_json(arena, migration->products.items[hazard->product].name));
    set(json, "beforeRule", text_or_null(arena, hazard->before_rule));
    set(json, "afterRule", text_or_null(arena, hazard->after_rule));
    set(json, "remedy", text_json(arena, hazard->remedy));
    return json;
}

static json_t *source_json(struct arena *arena, const struct migration *migration)
{
    json_t *switches = PACK("[]"), *others = PACK("[]");
    VEC_EACH (const struct chart_switch, each, &migration->switches)
        append(switches, PACK("{so sb sb}", "name", text_json(arena, each->name), "value",
                              each->value, "assumed", each->assumed));
    VEC_EACH (const struct other_layer, other, &migration->others)
        append(others, layer_json(arena, other->ns, other->name, other->weight));
    return PACK("{so so so so so sb so so}", "path", text_or_null(arena, migration->path), "commit",
                text_or_null(arena, migration->commit), "baseline",
                layer_json(arena, migration->baseline_ns, migration->baseline_name,
                           migration->baseline_weight),
                "releaseNamespace", text_json(arena, migration->release_ns), "kvsSeparator",
                text_or_null(arena, migration->kvs_separator), "rendered", migration->rendered,
                "switches", switches, "with", others);
}

static json_t *history_json(struct arena *arena, const struct migration *migration)
{
    if (migration->history == HISTORY_NONE)
        return json_null();
    return PACK("{sb so so so}", "cut", migration->history == HISTORY_CUT, "since",
                text_json(arena, date_text(arena, migration->history_since)), "changes",
                activity_json(arena, &migration->file_changes), "releases",
                activity_json(arena, &migration->releases));
}

static int add_chunk(const char *chunk, size_t len, void *out)
{
    buf_add(out, (struct str){chunk, len});
    return 0;
}

struct str emit_plan_json(struct arena *arena, const struct migration *migration)
{
    struct arena scratch = {0};
    json_t *entries = PACK("[]"), *products = PACK("[]"), *hazards = PACK("[]");
    VEC_EACH (const struct entry, entry, &migration->entries)
        append(entries, entry_json(&scratch, migration, entry));
    VEC_EACH (const struct product, product, &migration->products)
        append(products, product_json(&scratch, migration, product));
    VEC_EACH (const struct hazard, hazard, &migration->hazards)
        append(hazards, hazard_json(&scratch, migration, hazard));
    json_t *proof = PACK("{ss so so}", "result", migration->proved ? "proved" : "unknown",
                         "covered", texts_json(&scratch, &migration->covered), "assumed",
                         texts_json(&scratch, &migration->assumed));
    json_t *plan = PACK("{si so so so so so so sb}", "version", PLAN_JSON_VERSION, "proof", proof,
                        "source", source_json(&scratch, migration), "history",
                        history_json(&scratch, migration), "entries", entries, "products", products,
                        "hazards", hazards, "hazardsCut", migration->hazards_cut);

    struct buf out = {arena};
    if (json_dump_callback(plan, add_chunk, &out, JSON_INDENT(2)) < 0)
        out_of_memory();
    buf_putc(&out, '\n');
    json_decref(plan);
    arena_release(&scratch);
    return buf_str(&out);
}
