/* From the baseline's data to entries: each rule with its conditions, and whether it can leave. */
#include "base/intern.h"
#include "chart/reader.h"
#include "rules/source.h"

struct collector {
    struct reader *reader;
    struct chart *chart;
    const struct layer *layer;
    size_t rule_counts[KIND_COUNT]; /* of the layer's rules, taken so far */
    struct intern switch_names;
};

static void add_tests(struct chart_entry *entry, struct collector *collector,
                      const struct scope *scope)
{
    if (!scope)
        return;
    add_tests(entry, collector, scope->parent);
    bool added;
    struct switch_test test = {intern_add(&collector->switch_names, scope->tested.name, &added),
                               scope->wanted};
    if (added)
        VEC_PUSH(collector->reader->arena, &collector->chart->switches, scope->tested);
    VEC_EACH (const struct switch_test, other, &entry->tests)
        if (other->switch_index == test.switch_index && other->wanted == test.wanted)
            return;
    VEC_PUSH(collector->reader->arena, &entry->tests, test);
}

static enum entry_pin pin_by_conditions(const struct scope *scope)
{
    enum entry_pin pin = PIN_NONE;
    for (; scope; scope = scope->parent) {
        if (!scope->tested.assumed)
            pin = PIN_CONDITION;
        else if (scope->tested.value != scope->wanted)
            return PIN_DISABLED;
    }
    return pin;
}

/* Line index of the member's value is a rule. */
static void add_entry(struct collector *collector, struct layout_block *block,
                      const struct member *member, size_t index)
{
    struct reader *reader = collector->reader;
    uint32_t skeleton_line = member->line_locs[index].line;
    struct outline_line line = reader_line(reader, skeleton_line);
    struct chart_entry entry = {
        .rule = collector->layer->rules[block->kind].items[collector->rule_counts[block->kind]++],
        .active = scope_is_active(line.scope),
        .pin = pin_by_conditions(line.scope),
    };
    add_tests(&entry, collector, line.scope);

    size_t at = block->type == BLOCK_LITERAL ? skeleton_line - member->loc.line - 1 : index;
    struct layout_line *laid_out = at < block->lines.count ? &block->lines.items[at] : NULL;
    if (laid_out) {
        laid_out->role = LINE_RULE;
        laid_out->entry = collector->chart->entries.count;
    }
    if (line.from_values || reader_line(reader, member->loc.line).from_values)
        entry.pin = PIN_VALUES;
    else if (entry.pin == PIN_NONE && !(laid_out && laid_out->cuttable))
        entry.pin = PIN_UNCUTTABLE;
    entry.portable = entry.pin == PIN_NONE;
    VEC_PUSH(reader->arena, &collector->chart->entries, entry);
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

static int lay_out(struct chart_layout *layout, struct reader *reader, const member_vec *data)
{
    for (size_t i = 0; i < data->count; i++) {
        struct layout_block block;
        uint32_t next_key_line = i + 1 < data->count ? data->items[i + 1].loc.line : UINT32_MAX;
        if (block_lay_out(&block, reader, &data->items[i], next_key_line) < 0)
            return -1;
        VEC_PUSH(reader->arena, &layout->blocks, block);
    }
    return 0;
}

int entries_collect(struct chart *chart, struct reader *reader, const struct configmap *baseline)
{
    struct collector collector = {reader, chart, judge(reader, baseline),
                                  .switch_names = {reader->arena}};
    if (!collector.layer)
        return CHART_REJECTED;
    struct chart_layout *layout = ARENA_NEW(reader->arena, struct chart_layout);
    layout->text = reader->text;
    if (lay_out(layout, reader, &baseline->data) < 0)
        return -1;
    chart->ns = collector.layer->ns;
    chart->name = collector.layer->name;
    chart->weight = collector.layer->weight;
    chart->layout = layout;
    VEC_EACH (const struct chart_switch, known, &chart->switches)
        intern_add(&collector.switch_names, known->name, NULL);

    for (size_t i = 0; i < layout->blocks.count; i++) {
        const struct member *member = &baseline->data.items[i];
        struct str rest = member->value, line;
        str_vec comments = {0}, heading = {0};
        for (size_t index = 0; str_next(&line, &rest, '\n'); index++) {
            if (rule_line_trim(&line)) {
                add_entry(&collector, &layout->blocks.items[i], member, index);
                heading = comments.count ? comments : heading;
                VEC_LAST(&chart->entries)->comments = comments;
                VEC_LAST(&chart->entries)->heading = heading;
            }
            if (str_starts(str_trim(line), STR("#")))
                VEC_PUSH(reader->arena, &comments, str_trim(line));
            else
                comments = (str_vec){0};
        }
    }
    return 0;
}
