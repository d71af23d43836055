#include "commands/migrate/plan_json.h"

#include "pages/wording.h"
#include "phrase/phrase_json.h"

static json_t *sentences_json(struct arena *arena, const phrase_vec *phrases)
{
    json_t *list = JSON_PACK("[]");
    VEC_EACH (const struct phrase, phrase, phrases)
        json_add(list, json_text(phrase_text(arena, *phrase)));
    return list;
}

static json_t *example_json(struct arena *arena, const struct example *example)
{
    json_t *json = JSON_PACK("{ss}", "event", event_name(example->event));
    json_put_bytes(json, "key", example->key);
    str_vec matched = opaque_lines(arena, example->value);
    if (example->event == EVENT_PUT)
        json_put_bytes(json, "value", matched.count ? STR("") : example->value);
    if (matched.count)
        json_put(json, "kvsMatches", json_texts(&matched));
    json_put(json, "reading", json_text(reading_text(arena, example->reading)));
    json_put(json, "state", json_text(phrase_text(arena, example->state)));
    json_put(json, "before", json_string(action_name(example->before)));
    json_put(json, "after", json_string(action_name(example->after)));
    return json;
}

static json_t *activity_json(struct arena *arena, const struct activity *activity)
{
    return JSON_PACK("{sI so so so}", "count", (json_int_t)activity->count, "lastDate",
                     activity->count ? json_text(date_text(arena, activity->last_at)) : json_null(),
                     "lastAuthor", json_text_or_null(activity->last_author), "lastCommit",
                     json_text_or_null(activity->last_commit));
}

static json_t *rule_json(enum rule_kind kind, struct str text)
{
    return JSON_PACK("{ss so}", "dataKey", kinds[kind].data_key, "rule", json_text(text));
}

static json_t *entry_json(struct arena *arena, const struct migration *migration,
                          const struct entry *entry)
{
    const struct product *product =
        entry->product == NO_INDEX ? NULL : &migration->products.items[entry->product];
    json_t *json = rule_json(entry->line.rule.kind, entry->line.rule.text);
    json_put(json, "line", json_integer(entry->line.rule.loc.line));
    json_put(json, "owner", json_string(owner_name(entry->owner)));
    json_put(json, "product", product ? json_text(product->name) : json_null());
    json_put(json, "fate", json_string(entry->moved ? "moved" : "kept"));
    json_put(json, "reason", json_text(phrase_text(arena, entry->reason)));
    json_put(json, "reasonCode",
             entry->reason.code ? json_string(entry->reason.code) : json_null());
    json_put(json, "reasonArguments", phrase_arguments_json(entry->reason));
    json_put(json, "claim", json_text_or_null(entry->claim));
    json_put(json, "active", json_boolean(entry->line.active));
    const struct planned_configmap *home = entry->moved ? home_of(migration, entry) : NULL;
    json_put(json, "configMap",
             home ? json_text(layer_id(arena, home->ns, home->name)) : json_null());
    return json;
}

static json_t *layer_json(struct str ns, struct str name, int64_t weight)
{
    return JSON_PACK("{so so sI}", "namespace", json_text(ns), "name", json_text(name), "weight",
                     (json_int_t)weight);
}

static json_t *configmap_json(struct arena *arena, const struct migration *migration,
                              const struct planned_configmap *configmap)
{
    json_t *guards = JSON_PACK("[]"), *carried = JSON_PACK("[]");
    VEC_EACH (const struct guard, guard, &configmap->guards) {
        json_t *json = rule_json(guard->kind, guard->text);
        json_put(json, "copies",
                 json_integer(migration->entries.items[guard->copies].line.rule.loc.line));
        json_put(json, "without", example_json(arena, &guard->flips));
        json_add(guards, json);
    }
    VEC_EACH (const struct chart_entry, line, &configmap->carried)
        json_add(carried, rule_json(line->rule.kind, line->rule.text));
    json_t *json = layer_json(configmap->ns, configmap->name, configmap->weight);
    json_put(json, "guards", guards);
    json_put(json, "carried", carried);
    return json;
}

static json_t *product_json(struct arena *arena, const struct migration *migration,
                            const struct product *product)
{
    json_t *configmaps = JSON_PACK("[]");
    VEC_EACH (const struct planned_configmap, configmap, &product->configmaps)
        json_add(configmaps, configmap_json(arena, migration, configmap));
    return JSON_PACK(
        "{so ss so sb sb so so}", "name", json_text(product->name), "ship",
        shipping_name(product->ship), "namespace", json_text(product->ns), "nameGuessed",
        product->name_guessed, "namespaceGuessed", product->ns_guessed, "changes",
        migration->history == HISTORY_NONE ? json_null() : activity_json(arena, &product->changes),
        "configMaps", configmaps);
}

static json_t *hazard_json(struct arena *arena, const struct migration *migration,
                           const struct hazard *hazard)
{
    json_t *json = example_json(arena, &hazard->example);
    json_put(json, "product", json_text(migration->products.items[hazard->product].name));
    json_put(json, "beforeRule", json_text_or_null(phrase_text(arena, hazard->before_rule)));
    json_put(json, "afterRule", json_text_or_null(phrase_text(arena, hazard->after_rule)));
    json_put(json, "remedy", json_text(phrase_text(arena, hazard->remedy)));
    return json;
}

static json_t *source_json(struct arena *arena, const struct migration *migration)
{
    json_t *switches = JSON_PACK("[]"), *others = JSON_PACK("[]");
    VEC_EACH (const struct chart_switch, each, &migration->switches)
        if (!each->any_of.count)
            json_add(switches, JSON_PACK("{so sb sb}", "name", json_text(each->name), "value",
                                         each->value, "assumed", each->assumed));
    VEC_EACH (const struct other_layer, other, &migration->others)
        json_add(others, layer_json(other->ns, other->name, other->weight));
    bool opaque = kvs_is_opaque(migration->kvs_separator);
    str_vec accepted = risk_codes(arena, migration->accepted);
    json_t *sites = JSON_PACK("[]");
    VEC_EACH (const struct planned_site, site, &migration->sites)
        if (site->was_dumped || site->has_values)
            json_add(sites, JSON_PACK("{so so so so}", "name", json_text(site->name), "layers",
                                      json_count(site->layer_count), "ownLines",
                                      json_count(site->own_line_count), "missingLines",
                                      json_count(site->missing_line_count)));
    return JSON_PACK(
        "{so so so so so sb so sb so so so}", "path", json_text_or_null(migration->path), "commit",
        json_text_or_null(migration->commit), "baseline",
        layer_json(migration->baseline_ns, migration->baseline_name, migration->baseline_weight),
        "releaseNamespace", json_text(migration->release_ns), "kvsSeparator",
        json_text_or_null(opaque ? STR("") : migration->kvs_separator), "kvsOpaque", opaque,
        "accepted", json_texts(&accepted), "rendered", migration->has_one_rendering, "switches",
        switches, "with", others, "sites", sites);
}

static json_t *history_json(struct arena *arena, const struct migration *migration)
{
    if (migration->history == HISTORY_NONE)
        return json_null();
    return JSON_PACK("{sb so so so}", "cut", migration->history == HISTORY_CUT, "since",
                     json_text(date_text(arena, migration->history_since)), "changes",
                     activity_json(arena, &migration->file_changes), "releases",
                     activity_json(arena, &migration->releases));
}

struct str emit_plan_json(struct arena *arena, const struct migration *migration)
{
    struct arena scratch = {0};
    json_t *entries = JSON_PACK("[]"), *products = JSON_PACK("[]"), *hazards = JSON_PACK("[]");
    VEC_EACH (const struct entry, entry, &migration->entries)
        json_add(entries, entry_json(&scratch, migration, entry));
    VEC_EACH (const struct product, product, &migration->products)
        json_add(products, product_json(&scratch, migration, product));
    VEC_EACH (const struct hazard, hazard, &migration->hazards)
        json_add(hazards, hazard_json(&scratch, migration, hazard));
    json_t *proof = JSON_PACK("{ss so so}", "result", migration->proved ? "proved" : "unknown",
                              "covered", sentences_json(&scratch, &migration->covered), "assumed",
                              sentences_json(&scratch, &migration->assumed));
    json_t *plan = JSON_PACK("{si so so so so so so sb}", "version", PLAN_JSON_VERSION, "proof",
                             proof, "source", source_json(&scratch, migration), "history",
                             history_json(&scratch, migration), "entries", entries, "products",
                             products, "hazards", hazards, "hazardsCut", migration->hazards_cut);
    arena_release(&scratch);
    return json_finish(arena, plan, JSON_INDENTED);
}
