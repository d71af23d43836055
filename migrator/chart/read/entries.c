/* From the baseline's data to entries: each rule with its conditions, and whether it can leave. */
#include "chart/read/entries.h"

#include "chart/read/block.h"
#include "rules/source.h"

struct collector {
    struct reader *reader;
    struct arena *arena;
    struct chart *chart;
    const struct layer *layer;
    size_t rule_counts[KIND_COUNT]; /* of the layer's rules, taken so far */
    struct intern switch_names;
    const struct piece *list_of_keys; /* the last one */
};

static size_t add_switch(struct collector *collector, struct chart_switch added)
{
    size_t index = intern_find(&collector->switch_names, added.name);
    if (index != INTERN_ABSENT)
        return index;
    switch_test_vec parts = {0};
    VEC_EACH (const struct switch_test, part, &added.any_of) {
        struct chart_switch inner =
            collector->reader->outline.switches.list.items[part->switch_index].of_chart;
        struct switch_test test = {add_switch(collector, inner), part->wanted};
        VEC_PUSH(collector->arena, &parts, test);
    }
    added.any_of = parts;
    VEC_PUSH(collector->arena, &collector->chart->switches, added);
    return intern_add(&collector->switch_names, added.name, NULL);
}

static void add_test(struct chart_entry *entry, struct collector *collector,
                     struct chart_switch tested, bool wanted)
{
    struct switch_test test = {add_switch(collector, tested), wanted};
    VEC_EACH (const struct switch_test, other, &entry->tests)
        if (other->switch_index == test.switch_index && other->wanted == test.wanted)
            return;
    VEC_PUSH(collector->arena, &entry->tests, test);
    if (tested.assumed && tested.value != wanted)
        entry->pin = PIN_DISABLED;
    else if (!tested.assumed && entry->pin == PIN_NONE)
        entry->pin = PIN_CONDITION;
    entry->portable &= entry->pin != PIN_DISABLED && (tested.assumed || tested.test.len);
}

/* Gives the bits of the assumptions that fix some of them. */
static uint64_t add_tests(struct chart_entry *entry, struct collector *collector,
                          const struct branch_path *path)
{
    if (!path)
        return 0;
    uint64_t bits = add_tests(entry, collector, path->outer);
    VEC_EACH (const struct switch_test, test, &path->tests) {
        const struct found_switch *found =
            &collector->reader->outline.switches.list.items[test->switch_index];
        if (path_has_test(collector->reader->wrapping, *test))
            continue;
        add_test(entry, collector, found->of_chart, test->wanted);
        bits |= found->assumed_by;
    }
    return bits;
}

/* If assumptions fix every value that the line prints, it depends on them as on assumed switches.
 */
static bool assume_printed(uint64_t *bits, struct chart_entry *entry, struct collector *collector,
                           struct str source)
{
    const assumption_vec *assumptions = collector->reader->outline.switches.assumptions;
    struct usage usage = usage_create(collector->arena, NULL);
    uint64_t needed = 0;
    usage_add_text(&usage, source);
    if (!assumptions_fix(&needed, assumptions, &usage))
        return false;
    for (size_t i = 0; i < assumptions->count; i++) {
        const struct assumption *each = &assumptions->items[i];
        struct str name = str_printf(collector->arena, "eq .Values.%.*s \"%.*s\"",
                                     STR_ARG(each->name), STR_ARG(each->value));
        if (needed & assumption_bit(i))
            add_test(entry, collector,
                     (struct chart_switch){.name = name, .value = true, .assumed = true}, true);
    }
    *bits |= needed;
    return true;
}

/* Line index of the member's value is a rule. */
static void add_entry(struct collector *collector, struct layout_block *block,
                      const struct member *member, size_t index)
{
    uint32_t n = member->line_locs[index].line;
    struct outline_line line = reader_line(collector->reader, n);
    struct outline_line key = reader_line(collector->reader, member->loc.line);
    size_t at = block->type == BLOCK_LITERAL ? n - member->loc.line - 1 : index;
    struct layout_line *laid_out = at < block->lines.count ? &block->lines.items[at] : NULL;
    if (laid_out) {
        laid_out->role = LINE_RULE;
        laid_out->entry = collector->chart->entries.count;
    }
    bool is_certain = !key.is_frozen && !key.list && !line.is_frozen &&
                      line.frozen_count == key.frozen_count && !path_beyond(key.path, line.path);
    struct chart_entry entry = {
        .rule = collector->layer->rules[block->kind].items[collector->rule_counts[block->kind]++],
        .active = path_is_active(line.path),
        .portable = laid_out && laid_out->cuttable && is_certain && !key.traits,
    };
    bool can_be_cut = entry.portable;
    uint64_t bits = add_tests(&entry, collector, line.path);
    unsigned traits = line.traits | key.traits;
    if (traits == FROM_VALUES && can_be_cut &&
        assume_printed(&bits, &entry, collector, line.source))
        traits = 0;
    if (traits & FROM_VALUES || (line.list && line.list->type == PIECE_RANGE))
        entry.pin = PIN_VALUES;
    else if (traits & FROM_ACTION)
        entry.pin = PIN_RENDERED;
    else if (!can_be_cut && entry.pin != PIN_DISABLED)
        entry.pin = PIN_UNCUTTABLE;
    if (traits && entry.portable)
        entry.source = str_trim(line.source);
    collector->reader->freeing |= entry.pin == PIN_NONE ? bits : 0;
    VEC_PUSH(collector->arena, &collector->chart->entries, entry);
}

static void add_entries(struct collector *collector, struct layout_block *block,
                        const struct member *member)
{
    str_vec comments = {0}, heading = {0};
    const struct branch_path *heading_path = NULL;
    struct str rest = member->value, text;
    for (size_t index = 0; str_next(&text, &rest, '\n'); index++) {
        struct str trimmed = str_trim(text);
        const struct branch_path *path =
            reader_line(collector->reader, member->line_locs[index].line).path;
        if (trimmed.len && path_beyond(heading_path, path))
            comments = heading = (str_vec){0};
        if (rule_line_trim(&text)) {
            add_entry(collector, block, member, index);
            VEC_LAST(&collector->chart->entries)->comments = comments;
            VEC_LAST(&collector->chart->entries)->heading = heading;
        }
        if (!str_starts(trimmed, STR("#"))) {
            comments = (str_vec){0};
            continue;
        }
        VEC_PUSH(collector->arena, &comments, trimmed);
        heading = comments;
        heading_path = path;
    }
}

/* A list that prints whole data keys may feed any of them. */
static void add_list_of_keys(struct collector *collector, struct chart_list list)
{
    list.head = STR("");
    for (list.kind = 0; list.kind < KIND_COUNT; list.kind++)
        VEC_PUSH(collector->arena, &collector->chart->lists, list);
}

/* Lines in a row that one range or action prints are a list. */
static void add_lists(struct collector *collector, const struct member *member, size_t start,
                      size_t end, size_t first_entry)
{
    const struct reader *reader = collector->reader;
    struct chart *chart = collector->chart;
    const struct piece *last = NULL;
    uint32_t key_indent = reader_line(reader, member->loc.line).indent;
    struct str rest = member->value, text;
    size_t index = 0, next_entry = first_entry;
    for (size_t n = start; n < end; n++) {
        struct outline_line line = reader_line(reader, n);
        size_t count = 0;
        for (; rest.len && member->line_locs[index].line <= n; index++)
            count += str_next(&text, &rest, '\n') && rule_line_trim(&text);
        next_entry += count;
        /* An action that prints no rule today is a list all the same. */
        if (!line.list ||
            (line.list->type != PIECE_PRINT && (!line.text.len || line.text.ptr[0] == '#')))
            continue;
        struct str head = str_slice(line.text, 0, line.head_len);
        bool prints_keys = line.indent == key_indent && !str_contains(head, STR(":"));
        if (line.list == collector->list_of_keys || (n < member->loc.line && !prints_keys))
            continue;
        /* An action that ends a line may start the next. */
        if (n <= member->loc.line ||
            (line.list->type == PIECE_PRINT && line.list->line != line.source_line))
            head = STR("");
        struct chart_list list = {.kind = kind_of_data_key(member->key),
                                  .loc = {reader->text.file, line.source_line},
                                  .head = head,
                                  .first_entry = next_entry - count};
        if (!expr_is_value(&list.name, collector->arena, line.list->expr))
            list.name = expr_text(collector->arena, line.list->expr, "");
        if (prints_keys) {
            collector->list_of_keys = line.list;
            add_list_of_keys(collector, list);
            continue;
        }
        if (line.list != last)
            VEC_PUSH(collector->arena, &chart->lists, list);
        last = line.list;
        struct chart_list *open = VEC_LAST(&chart->lists);
        open->head.len = str_common_len(open->head, head);
        open->entry_count = next_entry - open->first_entry;
    }
}

static const struct layer *judge(struct reader *reader, const struct configmap *baseline)
{
    struct configmap located = reader_locate_configmap(reader, baseline);
    struct source_options options = {layer_id(reader->arena, baseline->ns, baseline->name),
                                     reader->context->options.kvs_separator};
    struct source source;
    source_judge(&source, reader->arena, &located, &options, reader->diags);
    return source.layer;
}

int entries_collect(struct chart *chart, struct reader *reader, const struct configmap *baseline)
{
    struct arena *arena = reader->arena;
    struct collector collector = {
        .reader = reader, .arena = arena, .chart = chart, .switch_names = {arena}};
    struct chart_layout *layout = ARENA_NEW(arena, struct chart_layout);
    *layout = (struct chart_layout){reader->text, reader->is_template};
    reader->freeing = 0;
    const member_vec *data = &baseline->data;
    for (size_t i = 0; i < data->count; i++) {
        struct layout_block block;
        uint32_t next_key_line = i + 1 < data->count ? data->items[i + 1].loc.line : UINT32_MAX;
        if (block_lay_out(&block, reader, &data->items[i], next_key_line) < 0)
            return -1;
        VEC_PUSH(arena, &layout->blocks, block);
    }
    collector.layer = judge(reader, baseline);
    if (!collector.layer)
        return CHART_REJECTED;
    chart->ns = collector.layer->ns;
    chart->name = collector.layer->name;
    chart->weight = collector.layer->weight;
    chart->layout = layout;
    VEC_EACH (const struct chart_switch, known, &chart->switches)
        intern_add(&collector.switch_names, known->name, NULL);
    for (size_t i = 0; i < layout->blocks.count; i++) {
        size_t first_entry = chart->entries.count;
        add_entries(&collector, &layout->blocks.items[i], &data->items[i]);
        if (reader->is_template)
            add_lists(&collector, &data->items[i], i ? data->items[i].loc.line : reader->data_line,
                      i + 1 < data->count ? data->items[i + 1].loc.line : reader->data_end,
                      first_entry);
    }
    return 0;
}
