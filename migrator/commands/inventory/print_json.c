#include "base/timestamp.h"
#include "cli/json_report.h"
#include "commands/inventory/print.h"

static json_t *activity_json(struct arena *arena, const struct activity *activity)
{
    return JSON_PACK("{so so so so}", "count", json_count(activity->count), "lastAt",
                     activity->count ? json_text(timestamp_text(arena, activity->last_at))
                                     : json_null(),
                     "lastAuthor", json_text_or_null(activity->last_author), "lastCommit",
                     json_text_or_null(activity->last_commit));
}

static json_t *history_json(struct arena *arena, const struct migration *migration)
{
    json_t *json = JSON_PACK("{ss}", "state", history_state_name(migration->history));
    if (migration->history != HISTORY_NONE) {
        json_put(json, "since", json_text(timestamp_text(arena, migration->history_since)));
        json_put(json, "changes", activity_json(arena, &migration->file_changes));
        json_put(json, "releases", activity_json(arena, &migration->releases));
        json_put(json, "releasesAreTags", json_boolean(migration->releases_are_tags));
    }
    return json;
}

static json_t *product_json(struct arena *arena, const struct product *product, bool with_history)
{
    return JSON_PACK("{so so sb sb so*}", "name", json_text(product->name), "namespace",
                     json_text(product->ns), "nameGuessed", product->name_guessed,
                     "namespaceGuessed", product->ns_guessed, "changes",
                     with_history ? activity_json(arena, &product->changes) : NULL);
}

static json_t *tests_json(const struct migration *migration, const switch_test_vec *tests)
{
    json_t *list = JSON_PACK("[]");
    VEC_EACH (const struct switch_test, test, tests) {
        const struct chart_switch *tested = &migration->switches.items[test->switch_index];
        json_t *json =
            JSON_PACK("{so sb}", "switch", json_text(tested->name), "value", test->wanted);
        if (tested->any_of.count)
            json_put(json, "anyOf", tests_json(migration, &tested->any_of));
        json_add(list, json);
    }
    return list;
}

static json_t *entry_json(const struct migration *migration, const struct entry *entry,
                          const str_vec *also_in)
{
    const struct chart_entry *line = &entry->line;
    json_t *layers = JSON_PACK("[]");
    VEC_EACH (const struct str, id, also_in)
        json_add(layers, JSON_PACK("{so}", "source", json_text(*id)));
    json_t *json = JSON_PACK("{ss so so ss}", "dataKey", kinds[line->rule.kind].data_key, "rule",
                             json_text(line->rule.text), "line", json_count(line->rule.loc.line),
                             "owner", owner_name(entry->owner));
    json_put(json, "product",
             entry->owner == OWNER_PRODUCT
                 ? json_text(migration->products.items[entry->product].name)
                 : json_null());
    json_put(json, "claim", json_text_or_null(entry->claim));
    json_put(json, "active", json_boolean(line->active));
    json_put(json, "pin", line->pin == PIN_NONE ? json_null() : json_string(pin_name(line->pin)));
    json_put(json, "alsoIn", layers);
    json_put(json, "conditions", tests_json(migration, &line->tests));
    return json;
}

void print_inventory_json(struct arena *arena, const struct inventory_listing *listing)
{
    const struct migration *migration = &listing->migration;
    json_t *switches = JSON_PACK("[]"), *products = JSON_PACK("[]"), *entries = JSON_PACK("[]");
    VEC_EACH (const struct chart_switch, each, &migration->switches)
        if (!each->any_of.count)
            json_add(switches, JSON_PACK("{so sb sb}", "name", json_text(each->name), "value",
                                         each->value, "assumed", each->assumed));
    VEC_EACH (const struct product, product, &migration->products)
        json_add(products, product_json(arena, product, migration->history != HISTORY_NONE));
    for (size_t i = 0; i < migration->entries.count; i++)
        json_add(entries,
                 entry_json(migration, &migration->entries.items[i], &listing->also_in[i]));
    json_t *json = JSON_PACK(
        "{so so so so sb}", "file",
        json_text(migration->path.len ? migration->path : migration->file), "commit",
        json_text_or_null(migration->commit), "namespace", json_text(migration->baseline_ns),
        "name", json_text(migration->baseline_name), "rendered", migration->has_one_rendering);
    json_put(json, "weight", json_integer(migration->baseline_weight));
    print_json(arena,
               json_put_all(json, JSON_PACK("{so so so so}", "history",
                                            history_json(arena, migration), "switches", switches,
                                            "products", products, "entries", entries)));
}
