#include "cli/tally.h"

#include "base/escape.h"
#include "cli/table.h"

#include <inttypes.h>

static const enum action columns[] = {ACTION_SYNC, ACTION_DELETE, ACTION_IGNORE, ACTION_UNKNOWN};

struct tally tally_create(struct arena *arena, const sr_snapshot *snapshot)
{
    struct tally tally = {snapshot, sr_snapshot_info(snapshot).layer_count};
    tally.counts = arena_alloc(arena, tally.layer_count + (size_t)1, sizeof *tally.counts);
    return tally;
}

void tally_add(struct tally *tally, sr_verdict verdict)
{
    uint32_t row = verdict.layer == SR_NONE ? tally->layer_count : verdict.layer;
    tally->counts[row][decider_action(verdict.action)]++;
    tally->event_count++;
}

static bool is_empty(const uint64_t *counts)
{
    for (enum action action = 0; action < ACTION_COUNT; action++)
        if (counts[action])
            return false;
    return true;
}

static void sum_rows(uint64_t *totals, const struct tally *tally)
{
    for (uint32_t row = 0; row <= tally->layer_count; row++)
        for (enum action action = 0; action < ACTION_COUNT; action++)
            totals[action] += tally->counts[row][action];
}

/* ptr is NULL for the last row. */
static struct str source_of(const struct tally *tally, uint32_t row)
{
    sr_layer layer;
    return sr_layer_get(tally->snapshot, row, &layer)
               ? (struct str){layer.source.ptr, layer.source.len}
               : (struct str){0};
}

static void add_row(struct table *table, struct str name, const uint64_t *counts)
{
    table_cell(table, COLOUR_NONE, "%.*s", STR_ARG(name));
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        table_number(table, counts[columns[i]]);
    table_end_row(table);
}

void tally_print(FILE *stream, struct arena *arena, const struct tally *tally)
{
    struct table table = {arena};
    table_headings(&table, "LAYER|>SYNC|>DELETE|>IGNORE|>UNKNOWN");
    for (uint32_t row = 0; row <= tally->layer_count; row++) {
        struct str source = source_of(tally, row);
        if (!is_empty(tally->counts[row]))
            add_row(&table, source.ptr ? source : STR("(no layer)"), tally->counts[row]);
    }
    uint64_t totals[ACTION_COUNT] = {0};
    sum_rows(totals, tally);
    add_row(&table,
            str_printf(arena, "total: %" PRIu64 " %s", tally->event_count,
                       plural(tally->event_count, "event", "events")),
            totals);
    table_print(stream, &table, 0);
    if (totals[ACTION_UNKNOWN])
        print_line(
            stream, COLOUR_DIM,
            "An unknown action depends on the value: 'etcdctl get -w json' includes values.");
}

static void add_counts(struct buf *out, const uint64_t *counts)
{
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        buf_printf(out, ",\"%s\":%" PRIu64, action_name(columns[i]), counts[columns[i]]);
}

void tally_add_json(struct buf *out, const struct tally *tally)
{
    uint64_t totals[ACTION_COUNT] = {0};
    sum_rows(totals, tally);
    buf_printf(out, "\"events\":%" PRIu64, tally->event_count);
    add_counts(out, totals);
    buf_puts(out, ",\"layers\":[");
    for (uint32_t row = 0, written = 0; row <= tally->layer_count; row++) {
        if (is_empty(tally->counts[row]))
            continue;
        struct str source = source_of(tally, row);
        buf_puts(out, written++ ? ",{\"source\":" : "{\"source\":");
        if (source.ptr)
            escape_quoted(out, source);
        else
            buf_puts(out, "null");
        add_counts(out, tally->counts[row]);
        buf_putc(out, '}');
    }
    buf_putc(out, ']');
}
