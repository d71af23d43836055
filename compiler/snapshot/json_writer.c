/* One rule a line, so that a diff of two snapshots reads well. */
#include "snapshot/json.h"

#include "json/build.h"

static json_t *layer_json(const struct layer *layer)
{
    json_t *rules = JSON_PACK("{}");
    for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++) {
        if (!layer->rules[kind].count)
            continue;
        json_t *lines = JSON_PACK("[]");
        VEC_EACH (const struct rule, rule, &layer->rules[kind])
            json_add(lines, json_text(rule->text));
        json_put(rules, kinds[kind].data_key, lines);
    }
    return JSON_PACK("{so so sI sb so}", "namespace", json_text(layer->ns), "name",
                     json_text(layer->name), "weight", (json_int_t)layer->weight, "baseline",
                     layer->is_baseline, "rules", rules);
}

struct str snapshot_json_write(struct arena *arena, const struct ruleset *set, unsigned reading,
                               struct str kvs_separator)
{
    json_t *layers = JSON_PACK("[]");
    VEC_EACH (const struct layer *const, layer, &set->layers)
        json_add(layers, layer_json(*layer));
    json_t *snapshot =
        JSON_PACK("{ss si so so so}", "format", SNAPSHOT_JSON_FORMAT, "version",
                  SNAPSHOT_JSON_VERSION, "reading", json_text(reading_text(arena, reading)),
                  "kvsSeparator", json_text(kvs_separator), "layers", layers);
    return json_finish(arena, snapshot, JSON_INDENTED);
}
