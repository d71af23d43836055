#include "chart/read/rendered.h"

#include "chart/layout.h"
#include "chart/line_merge.h"
#include "chart/read/data.h"
#include "chart/read/entries.h"
#include "rules/rule_table.h"
#include "rules/source.h"

static struct chart without_lines(const struct reader *reader)
{
    struct chart_layout *layout = ARENA_NEW(reader->arena, struct chart_layout);
    *layout = (struct chart_layout){reader->text, reader->is_template};
    return (struct chart){.layout = layout};
}

/* The template as far as it can be read without any value. Its PIN_NONE entries are the plain
 * lines. */
static struct chart read_plain_lines(struct reader *reader)
{
    struct configmap baseline = {.ns = STR(BASELINE_NAMESPACE), .name = STR(BASELINE_NAME)};
    struct diags *diags = reader->diags, unheard = {reader->arena};
    struct chart plain = {0};
    size_t data_line = 0;
    reader->diags = &unheard;
    reader->is_blind = reader->is_template = true;
    reader->data_end = 1;
    bool is_sound = reader_expand(reader) == 0;
    while (is_sound && data_find(reader, reader->data_end)) {
        index_vec keys = data_key_lines(reader);
        for (size_t i = 0; i + 1 < keys.count; i++) {
            struct member member;
            if (data_kind_of_line(reader_line(reader, keys.items[i]).text) == KIND_COUNT)
                continue;
            is_sound &=
                !data_line || data_line == reader->data_line; /* or which one was printed? */
            data_line = reader->data_line;
            if (data_parse_member(&member, reader, keys.items[i], keys.items[i + 1]))
                VEC_PUSH(reader->arena, &baseline.data, member);
        }
    }
    is_sound = is_sound && data_line && data_find(reader, data_line);
    reader->wrapping = reader_line(reader, data_line).path;
    is_sound = is_sound && entries_collect(&plain, reader, &baseline) == 0;
    reader->diags = diags;
    return is_sound ? plain : without_lines(reader);
}

/* The line from first to last that most likely printed a rule: one with its text, or an action. */
static uint32_t guess_line(const struct reader *reader, struct str text, uint32_t first,
                           uint32_t last)
{
    const outline_line_vec *lines = &reader->outline.lines;
    uint32_t guess = 0;
    size_t low = 0, high = lines->count;
    while (low < high) { /* source lines rise, but for the items of a range and a forked line */
        size_t middle = low + (high - low) / 2;
        if (lines->items[middle].source_line < first)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < lines->count && lines->items[low].source_line <= last; low++) {
        const struct outline_line *line = &lines->items[low];
        if (str_eq(str_trim(line->text), text) && line->source_line >= first)
            return line->source_line;
        if (!guess && line->traits && line->source_line >= first)
            guess = line->source_line;
    }
    return guess ? guess : first;
}

/* Adds the rendering's rules of one kind that are no plain lines. Gives a plain line that the
 * rendering lacks, or NULL. */
static const struct rule *add_printed(line_vec *printed, const struct reader *reader,
                                      const struct chart *plain, const rule_vec *rendered,
                                      enum rule_kind kind)
{
    VEC(const struct rule *) own = {0};
    uint32_t line = 1;
    size_t next = 0;
    VEC_EACH (const struct layout_block, block, &plain->layout->blocks)
        if (block->kind == kind && block->type == BLOCK_LITERAL && line == 1)
            line = template_line_of(&reader->tree, &reader->text,
                                    reader->text.utf8.ptr + block->start_off);
    VEC_EACH (const struct chart_entry, entry, &plain->entries)
        if (entry->pin == PIN_NONE && entry->rule.kind == kind)
            VEC_PUSH(reader->arena, &own, &entry->rule);
    VEC_EACH (const struct rule, rule, rendered) {
        if (next < own.count && str_eq(own.items[next]->text, rule->text)) {
            line = own.items[next++]->loc.line + 1;
            continue;
        }
        line = guess_line(reader, rule->text, line,
                          next < own.count ? own.items[next]->loc.line - 1 : UINT32_MAX);
        struct chart_entry entry = {.rule = *rule, .active = true, .pin = PIN_GENERATED};
        /* Between two plain lines in a row, only the first can have printed more. */
        bool has_room = line < reader->line_starts.count &&
                        (next == own.count || line < own.items[next]->loc.line);
        entry.rule.loc =
            (struct location){reader->text.file, has_room || line == 1 ? line : line - 1};
        VEC_PUSH(reader->arena, printed, entry);
    }
    return next < own.count ? own.items[next] : NULL;
}

static int compare_lines(const void *left, const void *right)
{
    const struct chart_entry *a = *(const struct chart_entry *const *)left;
    const struct chart_entry *b = *(const struct chart_entry *const *)right;
    return a->rule.loc.line != b->rule.loc.line ? COMPARE(a->rule.loc.line, b->rule.loc.line)
                                                : COMPARE(a, b);
}

/* Puts the printed entries between the plain ones, by their lines. */
static void join(struct chart *chart, struct arena *arena, const struct chart *plain,
                 const line_vec *printed)
{
    VEC(const struct chart_entry *) sorted = {0};
    struct rule_table *printed_rules = rule_table_create(arena);
    size_t *numbers = ARENA_ARRAY(arena, size_t, plain->entries.count), taken = 0;
    VEC_EACH (const struct chart_entry, entry, printed) {
        VEC_PUSH(arena, &sorted, entry);
        rule_table_add(printed_rules, &entry->rule, 0);
    }
    VEC_SORT(&sorted, compare_lines);
    for (size_t i = 0; i <= plain->entries.count; i++) {
        bool is_last = i == plain->entries.count;
        while (taken < sorted.count && (is_last || sorted.items[taken]->rule.loc.line <
                                                       plain->entries.items[i].rule.loc.line))
            VEC_PUSH(arena, &chart->entries, *sorted.items[taken++]);
        if (is_last || plain->entries.items[i].pin != PIN_NONE)
            continue;
        struct chart_entry entry = plain->entries.items[i];
        /* If an action prints the same rule, we cannot tell which copy is the line's. */
        entry.portable = !rule_table_has(printed_rules, &entry.rule);
        entry.pin = entry.portable ? PIN_NONE : PIN_GENERATED;
        entry.active = true;
        VEC_PUSH(arena, &chart->entries, entry);
        numbers[i] = chart->entries.count;
    }
    VEC_EACH (const struct layout_block, block, &plain->layout->blocks)
        VEC_EACH (struct layout_line, line, &block->lines) {
            if (line->role == LINE_RULE && !numbers[line->entry])
                line->role = LINE_OTHER;
            else if (line->role == LINE_RULE)
                line->entry = numbers[line->entry] - 1;
            /* Whatever an action prints first may stand deeper than what follows. */
            line->starts_with_tab |= line->role == LINE_OTHER && line->indent == UNKNOWN_INDENT;
        }
    chart->layout = plain->layout;
    chart->has_one_rendering = true;
}

int rendered_read(struct chart *chart, struct reader *reader, const struct configmap *rendering,
                  bool must_belong)
{
    struct arena *arena = reader->arena;
    struct source_options options = {configmap_id(arena, rendering),
                                     reader->context->options.kvs_separator};
    struct source source;
    source_judge(&source, arena, rendering, &options, reader->diags);
    if (!source.layer)
        return CHART_REJECTED;
    struct chart plain = read_plain_lines(reader);
    line_vec printed = {0};
    for (enum rule_kind kind = 0; kind < KIND_COUNT;) {
        const struct rule *lacked =
            add_printed(&printed, reader, &plain, &source.layer->rules[kind], kind);
        kind = lacked ? 0 : kind + 1;
        if (lacked && must_belong) {
            diag_error(reader->diags, lacked->loc, "stale-rendering",
                       "the rendering lacks '%.*s', which this line always prints",
                       STR_ARG(lacked->text));
            return diag_fix(reader->diags, "render this revision of the chart, with --namespace %s",
                            reader->context->options.release_ns.ptr);
        }
        if (lacked) {
            plain = without_lines(reader);
            printed.count = 0;
        }
    }
    chart->ns = source.layer->ns;
    chart->name = source.layer->name;
    chart->weight = source.layer->weight;
    join(chart, arena, &plain, &printed);
    reader->context->has_one_rendering = true;
    return 0;
}

int rendered_reread(struct chart *chart, struct reader *reader, const struct chart *old)
{
    struct arena *arena = reader->arena;
    str_vec old_lines = lines_split(arena, old->layout->text.utf8);
    str_vec new_lines = lines_split(arena, reader->text.utf8);
    const size_t *places = lines_align(arena, &old_lines, &new_lines);
    bool *is_plain = ARENA_ARRAY(arena, bool, old->entries.count);
    VEC_EACH (const struct layout_block, block, &old->layout->blocks)
        VEC_EACH (const struct layout_line, line, &block->lines)
            if (line->role == LINE_RULE)
                is_plain[line->entry] = true;
    line_vec printed = {0};
    for (size_t i = 0; i < old->entries.count; i++) {
        struct chart_entry entry = old->entries.items[i];
        size_t line = entry.rule.loc.line <= old_lines.count ? entry.rule.loc.line : 0;
        while (line && places[line - 1] == NO_LINE)
            line--;
        entry.rule.loc.line = line ? (uint32_t)places[line - 1] + 1 : 1;
        if (!is_plain[i])
            VEC_PUSH(arena, &printed, entry);
    }
    struct chart plain =
        old->layout->blocks.count ? read_plain_lines(reader) : without_lines(reader);
    chart->ns = old->ns;
    chart->name = old->name;
    chart->weight = old->weight;
    join(chart, arena, &plain, &printed);
    return 0;
}
