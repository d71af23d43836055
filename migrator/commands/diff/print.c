#include "commands/diff/print.h"

#include "base/escape.h"
#include "cli/json_report.h"
#include "cli/terminal.h"

#include <inttypes.h>

static const char *const side_names[SIDE_COUNT] = {"before", "after"};
static const char *const direction_names[] = {NULL, "more", "less", "both"};

static struct str headline(struct arena *arena, const struct diff_report *report)
{
    const struct diff *diff = report->diff;
    const char *readings = report->reading == EVERY_READING ? ", under all 16 readings"
                           : report->reading ? str_printf(arena, ", under the reading %s",
                                                          reading_text(arena, report->reading).ptr)
                                                   .ptr
                                             : "";
    if (diff->result == PROOF_SAME)
        return str_printf(
            arena, "Same: proved for every key and value, PUT and DELETE, and the pre-sync list%s.",
            readings);
    if (diff->result == PROOF_UNDECIDED)
        return STR("Unknown: no difference was found, but that is no proof here.");
    if (!diff->changes.count)
        return STR("Different: the pre-sync list changes.");
    static const char *const effects[] = {"", "more", "less",
                                          "more of some keys and less of others"};
    size_t count = diff->changes.count;
    return str_printf(arena, "Different: the new rules replicate %s (%zu %s)%s.",
                      effects[diff->direction], count, plural(count, "change", "changes"),
                      diff->pre_sync_differs ? ", and the pre-sync list changes" : "");
}

static const char *action_text(const struct diff *diff, const struct verdict *verdict)
{
    return !verdict->rule && diff->silence_differs ? "silent" : action_name(verdict->action);
}

static struct str touched_text(struct arena *arena, const struct touched_keys *touched)
{
    if (!touched->possible)
        return str_printf(arena, "%" PRIu64, touched->certain);
    return str_printf(arena, "%" PRIu64 ", and %" PRIu64 " more depending on their values",
                      touched->certain, touched->possible);
}

/* The lists from their first difference to their last. */
static void differing_part(str_vec part[SIDE_COUNT], const struct diff *diff)
{
    const str_vec *before = &diff->pre_sync[BEFORE], *after = &diff->pre_sync[AFTER];
    size_t shorter = before->count < after->count ? before->count : after->count, head = 0,
           tail = 0;
    while (head < shorter && str_eq(before->items[head], after->items[head]))
        head++;
    while (head + tail < shorter &&
           str_eq(before->items[before->count - 1 - tail], after->items[after->count - 1 - tail]))
        tail++;
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        size_t count = diff->pre_sync[side].count - head - tail;
        part[side] = (str_vec){count ? diff->pre_sync[side].items + head : NULL, count};
    }
}

static void print_change(struct arena *arena, const struct diff_report *report, size_t index)
{
    const struct change *change = &report->diff->changes.items[index];
    bool more = change->direction == REPLICATES_MORE;
    print_text(stdout, more ? COLOUR_GREEN : COLOUR_YELLOW, "%s",
               direction_names[change->direction]);
    print_line(stdout, COLOUR_BOLD, "  %s %s", event_title(change->event.type),
               escaped(arena, escape_terminal, change->event.key));
    str_vec matched = opaque_lines(arena, change->event.value);
    VEC_EACH (const struct str, line, &matched)
        print_line(stdout, COLOUR_NONE, "  matches  %s", escaped(arena, escape_terminal, *line));
    if (change->event.value.len && !matched.count)
        print_line(stdout, COLOUR_NONE, "  value    %s",
                   escaped(arena, escape_terminal, change->event.value));
    if (report->reading == EVERY_READING && change->reading)
        print_line(stdout, COLOUR_NONE, "  reading  %s", reading_text(arena, change->reading).ptr);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        const struct verdict *verdict = &change->verdicts[side];
        print_text(stdout, COLOUR_NONE, "  %-7s  %-6s  ", side_names[side],
                   action_text(report->diff, verdict));
        if (!verdict->rule) {
            print_line(stdout, COLOUR_DIM, "no rule matches");
            continue;
        }
        print_text(stdout, COLOUR_NONE, "%s %s", kinds[verdict->rule->kind].data_key,
                   escaped(arena, escape_terminal, verdict->rule->text));
        print_line(stdout, COLOUR_DIM, "  (%s, %.*s)", verdict->layer->id.ptr,
                   STR_ARG(location_text(arena, verdict->rule->loc)));
    }
    if (report->touched)
        print_line(stdout, COLOUR_NONE, "  keys     %s",
                   touched_text(arena, &report->touched[index]).ptr);
    putchar('\n');
}

void print_diff_text(struct arena *arena, const struct diff_report *report)
{
    const struct diff *diff = report->diff;
    for (size_t i = 0; i < diff->changes.count; i++)
        print_change(arena, report, i);
    if (diff->pre_sync_differs) {
        str_vec part[SIDE_COUNT];
        differing_part(part, diff);
        print_line(stdout, COLOUR_BOLD, "pre-sync list");
        for (enum side side = 0; side < SIDE_COUNT; side++)
            VEC_EACH (const struct str, prefix, &part[side])
                print_line(stdout, COLOUR_NONE, "  %c %.*s", "-+"[side], STR_ARG(*prefix));
        putchar('\n');
    }
    print_line(stdout, diff->result == PROOF_SAME ? COLOUR_GREEN : COLOUR_BOLD, "%s",
               headline(arena, report).ptr);
}

static json_t *change_json(struct arena *arena, const struct diff_report *report, size_t index)
{
    static const char *const location_names[SIDE_COUNT] = {"beforeLocation", "afterLocation"};
    const struct change *change = &report->diff->changes.items[index];
    json_t *json = JSON_PACK("{ss}", "event", event_name(change->event.type));
    json_put_bytes(json, "key", change->event.key);
    str_vec matched = opaque_lines(arena, change->event.value);
    json_put_bytes(json, "value", matched.count ? STR("") : change->event.value);
    if (matched.count)
        json_put(json, "kvsMatches", json_texts(&matched));
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        const struct rule *rule = change->verdicts[side].rule;
        json_put(json, side_names[side], json_verdict(&change->verdicts[side]));
        json_put(json, location_names[side],
                 rule && rule->loc.file
                     ? JSON_PACK("{so so}", "file", json_text(str_of(rule->loc.file)), "line",
                                 json_count(rule->loc.line))
                     : json_null());
    }
    json_put(json, "direction", json_string(direction_names[change->direction]));
    json_put(json, "reading", json_text(reading_text(arena, change->reading)));
    if (report->touched) {
        json_put(json, "keys", json_count(report->touched[index].certain));
        json_put(json, "possibleKeys", json_count(report->touched[index].possible));
    }
    return json;
}

void print_diff_json(struct arena *arena, const struct diff_report *report)
{
    const struct diff *diff = report->diff;
    json_t *changes = JSON_PACK("[]");
    for (size_t i = 0; i < diff->changes.count; i++)
        json_add(changes, change_json(arena, report, i));
    json_t *json = JSON_PACK("{ss ss* so}", "result", proof_result_name(diff->result), "direction",
                             direction_names[diff->direction], "changes", changes);
    if (diff->pre_sync_differs)
        json_put(json, "preSync",
                 JSON_PACK("{so so}", "before", json_texts(&diff->pre_sync[BEFORE]), "after",
                           json_texts(&diff->pre_sync[AFTER])));
    if (diff->open_prefixes.count)
        json_put(json, "undecidedPrefixes", json_texts(&diff->open_prefixes));
    /* Each change starts a line, for grep. */
    print_bytes(str_replace(arena, json_finish(arena, json, JSON_ONE_LINE), STR("{\"event\":"),
                            STR("\n{\"event\":")));
}

static void add_markdown_verdict(struct buf *out, const struct diff *diff,
                                 const struct verdict *verdict)
{
    buf_printf(out, " | **%s**: ", action_text(diff, verdict));
    if (!verdict->rule) {
        buf_puts(out, "no rule matches");
        return;
    }
    buf_printf(out, "%s ", kinds[verdict->rule->kind].data_key);
    escape_markdown_cell_code(out, verdict->rule->text);
    buf_puts(out, " in ");
    escape_markdown_cell_code(out, verdict->layer->id);
    buf_puts(out, ", at ");
    escape_markdown_cell_code(out, location_text(out->arena, verdict->rule->loc));
}

static void add_markdown_change(struct buf *out, const struct diff_report *report, size_t index)
{
    const struct change *change = &report->diff->changes.items[index];
    buf_printf(out, "| %s | %s ", direction_names[change->direction],
               event_title(change->event.type));
    escape_markdown_cell_code(out, change->event.key);
    str_vec matched = opaque_lines(out->arena, change->event.value);
    for (size_t i = 0; i < matched.count; i++) {
        buf_puts(out, i ? " and " : " that matches ");
        escape_markdown_cell_code(out, matched.items[i]);
    }
    if (change->event.value.len && !matched.count) {
        buf_puts(out, " with the value ");
        escape_markdown_cell_code(out, change->event.value);
    }
    if (report->reading == EVERY_READING && change->reading)
        buf_printf(out, " under the reading %s", reading_text(out->arena, change->reading).ptr);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        add_markdown_verdict(out, report->diff, &change->verdicts[side]);
    if (report->touched)
        buf_printf(out, " | %s", touched_text(out->arena, &report->touched[index]).ptr);
    buf_puts(out, " |\n");
}

void print_diff_markdown(struct arena *arena, const struct diff_report *report)
{
    /* GitHub takes 64 KiB in a comment, and 1 MiB in a summary. */
    enum { MAX_TABLE_LEN = 40000, MAX_LIST_COUNT = 100 };
    const struct diff *diff = report->diff;
    struct buf out = {arena};
    buf_printf(&out, "### etcd-sync rules\n\n**%s**\n", headline(arena, report).ptr);
    if (diff->changes.count)
        buf_printf(&out, "\n| Replicates | Example | Before | After |%s\n|---|---|---|---|%s\n",
                   report->touched ? " Real keys |" : "", report->touched ? "--:|" : "");
    size_t shown = 0;
    while (shown < diff->changes.count && out.len < MAX_TABLE_LEN)
        add_markdown_change(&out, report, shown++);
    if (shown < diff->changes.count)
        buf_printf(&out, "\nAnd %zu more, which `--format json` lists.\n",
                   diff->changes.count - shown);

    str_vec part[SIDE_COUNT];
    differing_part(part, diff);
    for (enum side side = 0; side < SIDE_COUNT && diff->pre_sync_differs; side++) {
        buf_printf(&out, "\nThe changed part of the pre-sync list, %s:%s\n", side_names[side],
                   part[side].count ? "\n" : " nothing.");
        for (size_t i = 0; i < part[side].count && i <= MAX_LIST_COUNT; i++)
            buf_printf(&out, "1. %s\n",
                       i < MAX_LIST_COUNT
                           ? escaped(arena, escape_markdown_code, part[side].items[i])
                           : "and more");
    }
    if (diff->open_prefixes.count)
        buf_printf(&out,
                   "\nThe budget ran out on keys under %s, so changes there may be missing.\n",
                   escaped(arena, escape_markdown_code, diff->open_prefixes.items[0]));
    fputs(buf_str(&out).ptr, stdout);
}
