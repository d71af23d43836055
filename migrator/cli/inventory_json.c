#include "base/timestamp.h"
#include "cli/inventory.h"
#include "cli/json_output.h"

#include <stdio.h>

static struct str or_null(struct str text)
{
    return text.len ? text : (struct str){0};
}

static void put_flag(struct buf *out, const char *name, bool value)
{
    json_put(out, "\"%s\":%s", name, value ? "true" : "false");
}

static void put_activity(struct buf *out, const char *name, const struct activity *activity)
{
    json_put(out, "\"%s\":{\"count\":%zu", name, activity->count);
    json_put_text(out, "lastAt",
                  activity->count ? timestamp_text(out->arena, activity->last_at)
                                  : (struct str){0});
    json_put_text(out, "lastAuthor", or_null(activity->last_author));
    json_put_text(out, "lastCommit", or_null(activity->last_commit));
    buf_putc(out, '}');
}

static void put_history(struct buf *out, const struct migration *migration)
{
    json_put(out, "\"history\":{\"state\":\"%s\"", history_state_name(migration->history));
    if (migration->history != HISTORY_NONE) {
        json_put_text(out, "since", timestamp_text(out->arena, migration->history_since));
        put_activity(out, "changes", &migration->file_changes);
        put_activity(out, "releases", &migration->releases);
        put_flag(out, "releasesAreTags", migration->releases_are_tags);
    }
    buf_putc(out, '}');
}

static void put_switch(struct buf *out, const struct chart_switch *each)
{
    json_put(out, "{");
    json_put_text(out, "name", each->name);
    put_flag(out, "value", each->value);
    put_flag(out, "assumed", each->assumed);
    buf_putc(out, '}');
}

static void put_product(struct buf *out, const struct product *product, bool with_history)
{
    json_put(out, "{");
    json_put_text(out, "name", product->name);
    json_put_text(out, "namespace", product->ns);
    put_flag(out, "nameGuessed", product->name_guessed);
    put_flag(out, "namespaceGuessed", product->ns_guessed);
    if (with_history)
        put_activity(out, "changes", &product->changes);
    buf_putc(out, '}');
}

static void put_entry(struct buf *out, const struct migration *migration, const struct entry *entry,
                      const str_vec *copies)
{
    const struct chart_entry *line = &entry->line;
    json_put(out, "{\"dataKey\":\"%s\"", kinds[line->rule.kind].data_key);
    json_put_text(out, "rule", line->rule.text);
    json_put(out, "\"line\":%u,\"owner\":\"%s\"", line->rule.loc.line, owner_name(entry->owner));
    json_put_text(out, "product",
                  entry->owner == OWNER_PRODUCT ? migration->products.items[entry->product].name
                                                : (struct str){0});
    json_put_text(out, "claim", or_null(entry->claim));
    put_flag(out, "active", line->active);
    json_put_text(out, "pin", str_of(line->pin == PIN_NONE ? NULL : pin_name(line->pin)));
    json_put(out, "\"alsoIn\":[");
    VEC_EACH (const struct str, id, copies) {
        json_put(out, "{");
        json_put_text(out, "source", *id);
        buf_putc(out, '}');
    }
    buf_putc(out, ']');
    json_put(out, "\"conditions\":[");
    VEC_EACH (const struct switch_test, test, &line->tests) {
        json_put(out, "{");
        json_put_text(out, "switch", migration->switches.items[test->switch_index].name);
        put_flag(out, "value", test->wanted);
        buf_putc(out, '}');
    }
    buf_puts(out, "]}");
}

void inventory_print_json(struct arena *arena, const struct migration *migration,
                          const str_vec *copies)
{
    struct buf out = {arena};
    buf_puts(&out, "{");
    json_put_text(&out, "file", migration->path.len ? migration->path : migration->file);
    json_put_text(&out, "commit", or_null(migration->commit));
    json_put_text(&out, "namespace", migration->baseline_ns);
    json_put_text(&out, "name", migration->baseline_name);
    put_flag(&out, "rendered", migration->rendered);
    put_history(&out, migration);
    json_put(&out, "\"switches\":[");
    VEC_EACH (const struct chart_switch, each, &migration->switches)
        put_switch(&out, each);
    buf_puts(&out, "],\"products\":[");
    VEC_EACH (const struct product, product, &migration->products)
        put_product(&out, product, migration->history != HISTORY_NONE);
    buf_puts(&out, "],\"entries\":[");
    for (size_t i = 0; i < migration->entries.count; i++)
        put_entry(&out, migration, &migration->entries.items[i], &copies[i]);
    buf_puts(&out, "]}\n");
    fwrite(out.ptr, 1, out.len, stdout);
}
