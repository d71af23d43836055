/* From the baseline's data to entries: each rule with its conditions, and whether it can leave. */
#include "chart/read/entries.h"

#include "chart/read/block.h"
#include "input/unrendered.h"
#include "render/defaults.h"
#include "rules/source.h"

struct collector {
    struct reader *reader;
    struct arena *arena;
    struct chart *chart;
    const struct layer *layer;
    size_t rule_counts[KIND_COUNT]; /* of the layer's rules, taken so far */
};

size_t entries_add_switch(struct chart *chart, struct reader *reader, struct chart_switch added)
{
    struct arena *arena = reader->arena;
    size_t index = intern_find(&reader->switch_names, added.name);
    if (index != INTERN_ABSENT)
        return index;
    switch_test_vec parts = {0};
    VEC_EACH (const struct switch_test, part, &added.any_of) {
        struct chart_switch inner =
            reader->outline.switches.list.items[part->switch_index].of_chart;
        struct switch_test test = {entries_add_switch(chart, reader, inner), part->wanted};
        VEC_PUSH(arena, &parts, test);
    }
    added.any_of = parts;
    if (added.test.len &&
        !defaults_are_sure(reader->context, str_printf(arena, "{{ %s }}", added.test.ptr)))
        added.test = STR("");
    VEC_PUSH(arena, &chart->switches, added);
    return intern_add(&reader->switch_names, added.name, NULL);
}

static void add_test(struct chart_entry *entry, struct collector *collector,
                     struct chart_switch tested, bool wanted)
{
    struct switch_test test = {entries_add_switch(collector->chart, collector->reader, tested),
                               wanted};
    tested = collector->chart->switches.items[test.switch_index];
    if (tests_include(&entry->tests, test))
        return;
    VEC_PUSH(collector->arena, &entry->tests, test);
    if (tested.assumed && tested.value != wanted)
        entry->pin = PIN_DISABLED;
    else if (!tested.assumed && entry->pin == PIN_NONE)
        entry->pin = PIN_CONDITION;
    entry->portable &=
        entry->pin != PIN_DISABLED && ((tested.assumed && !tested.wraps) || tested.test.len);
}

/* Gives the bits of the assumptions that fix some of them. The tests around the whole baseline
 * count only for a line that needs the values: without them, it could fail where the baseline is
 * off. */
static uint64_t add_tests(struct chart_entry *entry, struct collector *collector,
                          const struct branch_path *path, bool needs_values)
{
    if (!path)
        return 0;
    uint64_t bits = add_tests(entry, collector, path->outer, needs_values);
    VEC_EACH (const struct switch_test, test, &path->tests) {
        const struct found_switch *found =
            &collector->reader->outline.switches.list.items[test->switch_index];
        if (found->of_chart.wraps && found->of_chart.value == test->wanted && !needs_values)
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
    named_value_vec used = values_named_in(collector->arena, source);
    uint64_t needed = 0;

    if (!assumptions_fix(&needed, assumptions, &used))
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

static bool has_free_test(const struct reader *reader, const struct branch_path *path)
{
    for (; path; path = path->outer)
        VEC_EACH (const struct switch_test, test, &path->tests)
            if (!reader->outline.switches.list.items[test->switch_index].of_chart.assumed)
                return true;
    return false;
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
    bool is_certain = !key.is_in_range && !path_beyond(key.path, line.path);
    struct chart_entry entry = {
        .rule = collector->layer->rules[block->kind].items[collector->rule_counts[block->kind]++],
        .active = path_is_active(line.path),
        .portable = laid_out && laid_out->cuttable && is_certain && !key.traits,
    };
    struct reader *reader = collector->reader;
    bool can_be_cut = entry.portable,
         has_variable = variable_in(entry.rule.text, block->kind).len > 0;
    unsigned traits = line.traits | key.traits;
    uint64_t bits =
        add_tests(&entry, collector, line.path, traits || has_free_test(reader, line.path));
    if (traits == FROM_VALUES && can_be_cut &&
        assume_printed(&bits, &entry, collector, line.source)) {
        intern_add(&reader->fixed_lines, INTERN_KEY(&line.source_line, 1), NULL);
        traits = 0;
    }
    if (traits & FROM_VALUES || line.is_in_range)
        entry.pin = PIN_VALUES;
    else if (traits || has_variable)
        entry.pin = PIN_GENERATED;
    else if (!can_be_cut && entry.pin != PIN_DISABLED)
        entry.pin = PIN_UNCUTTABLE;
    entry.portable &= !has_variable && (!traits || defaults_are_sure(reader->context, line.source));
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
        struct outline_line line = reader_line(collector->reader, member->line_locs[index].line);
        const struct branch_path *path = line.path;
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
        if (!line_is_generated(&line)) /* or it may hold a secret */
            VEC_PUSH(collector->arena, &comments, trimmed);
        heading = comments;
        heading_path = path;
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
    struct collector collector = {.reader = reader, .arena = arena, .chart = chart};
    struct chart_layout *layout = ARENA_NEW(arena, struct chart_layout);
    *layout = (struct chart_layout){reader->text, reader->is_template};
    reader->freeing = 0;
    reader->switch_names = reader->fixed_lines = (struct intern){arena};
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
        intern_add(&reader->switch_names, known->name, NULL);
    for (const struct branch_path *path = reader->wrapping; path; path = path->outer)
        VEC_EACH (const struct switch_test, test, &path->tests) {
            struct chart_switch *around =
                &reader->outline.switches.list.items[test->switch_index].of_chart;
            around->wraps = around->assumed = true;
            around->value = test->wanted;
            entries_add_switch(chart, reader, *around);
        }
    for (size_t i = 0; i < layout->blocks.count; i++)
        add_entries(&collector, &layout->blocks.items[i], &data->items[i]);
    return 0;
}
