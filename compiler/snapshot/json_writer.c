/* One rule a line, so that a diff of two snapshots reads well. */
#include "snapshot/json.h"

#include "base/escape.h"

#include <inttypes.h>

static void write_rules(struct buf *out, const struct layer *layer)
{
    const char *separator = "\n";
    for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++) {
        const rule_vec *rules = &layer->rules[kind];
        if (!rules->count)
            continue;
        buf_printf(out, "%s        \"%s\": [", separator, kinds[kind].data_key);
        for (size_t i = 0; i < rules->count; i++) {
            buf_puts(out, i ? ",\n          " : "\n          ");
            escape_quoted(out, rules->items[i].text);
        }
        buf_puts(out, "\n        ]");
        separator = ",\n";
    }
}

static void write_layer(struct buf *out, const struct layer *layer)
{
    buf_puts(out, "    {\n      \"namespace\": ");
    escape_quoted(out, layer->ns);
    buf_puts(out, ",\n      \"name\": ");
    escape_quoted(out, layer->name);
    buf_printf(out,
               ",\n      \"weight\": %" PRId64 ",\n      \"baseline\": %s,\n      \"rules\": {",
               layer->weight, layer->is_baseline ? "true" : "false");
    write_rules(out, layer);
    buf_puts(out, "\n      }\n    }");
}

struct str snapshot_json_write(struct arena *arena, const struct ruleset *set, unsigned reading,
                               struct str kvs_separator)
{
    struct buf out = {arena};
    buf_printf(&out, "{\n  \"format\": \"%s\",\n  \"version\": %d,\n  \"reading\": ",
               SNAPSHOT_JSON_FORMAT, SNAPSHOT_JSON_VERSION);
    escape_quoted(&out, reading_text(arena, reading));
    buf_puts(&out, ",\n  \"kvsSeparator\": ");
    escape_quoted(&out, kvs_separator);
    buf_puts(&out, ",\n  \"layers\": [");
    for (size_t i = 0; i < set->layers.count; i++) {
        buf_puts(&out, i ? ",\n" : "\n");
        write_layer(&out, set->layers.items[i]);
    }
    buf_puts(&out, "\n  ]\n}\n");
    return buf_str(&out);
}
