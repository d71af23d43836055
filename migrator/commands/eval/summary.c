#include "commands/eval/summary.h"

#include "cli/table.h"

#include <inttypes.h>

static const enum action columns[] = {ACTION_SYNC, ACTION_DELETE, ACTION_IGNORE, ACTION_UNKNOWN};

static void add_row(struct table *table, struct str name, const uint64_t *counts)
{
    table_cell(table, COLOUR_NONE, "%.*s", STR_ARG(name));
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        table_number(table, counts[columns[i]]);
    table_end_row(table);
}

void print_tally(struct arena *arena, const struct tally *tally, bool opaque)
{
    struct table table = {arena};
    table_headings(&table, "LAYER|>SYNC|>DELETE|>IGNORE|>UNKNOWN");
    tally_row_vec rows = tally_rows(arena, tally);
    VEC_EACH (const struct tally_row, row, &rows)
        add_row(&table, row->source.len ? row->source : STR("(no layer)"), row->counts);
    add_row(&table,
            str_printf(arena, "total: %" PRIu64 " %s", tally->event_count,
                       plural(tally->event_count, "event", "events")),
            tally->totals);
    table_print(stdout, &table, 0);
    if (tally->totals[ACTION_UNKNOWN])
        print_line(stdout, COLOUR_DIM, "An unknown action depends on %s.",
                   opaque ? "what an opaque kvs line matches"
                          : "the value: 'etcdctl get -w json' includes values");
}

static json_t *with_counts(json_t *json, const uint64_t *counts)
{
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        json_put(json, action_name(columns[i]), json_count(counts[columns[i]]));
    return json;
}

json_t *json_tally(struct arena *arena, const struct tally *tally)
{
    json_t *json =
        with_counts(JSON_PACK("{so}", "events", json_count(tally->event_count)), tally->totals);
    json_t *layers = JSON_PACK("[]");
    tally_row_vec rows = tally_rows(arena, tally);
    VEC_EACH (const struct tally_row, row, &rows)
        json_add(layers, with_counts(JSON_PACK("{so}", "source", json_text_or_null(row->source)),
                                     row->counts));
    json_put(json, "layers", layers);
    return json;
}
