#include "commands/refresh/sheet.h"

#include <inttypes.h>

static struct line *add_line(struct sheet *sheet, struct arena *arena, const struct rule *rule,
                             const guard_note_vec *notes)
{
    struct line *line = ARENA_NEW(arena, struct line);
    const struct guard_note *note = guard_note_find(notes, rule->kind, rule->text);
    *line = (struct line){.rule = *rule, .sheet = sheet, .portable = true};
    if (note)
        line->note = *note;
    VEC_PUSH(arena, &sheet->lines, line);
    return line;
}

struct sheet *sheet_of_layer(struct arena *arena, const struct layer *layer)
{
    struct sheet *sheet = ARENA_NEW(arena, struct sheet);
    guard_note_vec notes = guard_notes_read(arena, layer->guard_notes);
    sheet->layer = layer;
    for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++)
        VEC_EACH (const struct rule, rule, &layer->rules[kind])
            add_line(sheet, arena, rule, &notes);
    return sheet;
}

static const struct chart_switch *find_assumed(const struct chart *assuming,
                                               const struct chart_switch *tested)
{
    for (size_t i = 0; assuming && i < assuming->switches.count; i++)
        if (assuming->switches.items[i].assumed &&
            str_eq(assuming->switches.items[i].name, tested->name))
            return &assuming->switches.items[i];
    return NULL;
}

struct sheet *sheet_of_chart(struct arena *arena, const struct chart *chart,
                             const struct layer *layer, const struct chart *assuming)
{
    struct sheet *sheet = ARENA_NEW(arena, struct sheet);
    guard_note_vec notes = guard_notes_read(arena, layer->guard_notes);
    *sheet = (struct sheet){.layer = layer, .chart = chart};
    proof_line_vec lines = chart_proof_lines(arena, chart);
    VEC_EACH (const struct proof_line, each, &lines) {
        const struct chart_entry *entry = each->line;
        struct line *line = add_line(sheet, arena, &entry->rule, &notes);
        bool possible = true;
        line->printed = entry->source.len || entry_is_generated(entry);
        line->portable = entry->portable;
        line->inactive = !entry->active;
        line->source = entry->rule.is_stand_in ? STR("") : entry->source;
        VEC_EACH (const struct switch_test, test, &entry->tests) {
            const struct chart_switch *tested = &chart->switches.items[test->switch_index];
            const struct chart_switch *assumed = find_assumed(assuming, tested);
            possible &= !assumed || assumed->value == test->wanted;
            if (!assumed)
                VEC_PUSH(arena, &line->tests, (struct line_test){switch_key(tested), test->wanted});
            if (!assumed || tested->test.len)
                VEC_PUSH(arena, &line->written_tests,
                         (struct line_test){switch_key(tested), test->wanted});
        }
        /* Generated text that is written alike before and after an edit prints alike. */
        if (entry->rule.is_stand_in) {
            line->rule.text = entry->source;
            VEC_PUSH(arena, &line->tests,
                     (struct line_test){
                         str_printf(arena, "\n%d %.*s", entry->rule.kind, STR_ARG(entry->source)),
                         true});
        }
        sheet->lines.count -= !possible;
    }
    return sheet;
}

struct sheet *sheet_copy(struct arena *arena, const struct sheet *sheet)
{
    struct sheet *copy = arena_copy(arena, sheet, 1, sizeof *sheet);
    copy->lines = (sheet_line_vec){0};
    VEC_EACH (const struct line *const, original, &sheet->lines) {
        struct line *line = arena_copy(arena, *original, 1, sizeof *line);
        line->sheet = copy;
        VEC_PUSH(arena, &copy->lines, line);
    }
    return copy;
}

struct sheet *sheet_find(const sheet_vec *sheets, struct str id)
{
    VEC_EACH (struct sheet *const, sheet, sheets)
        if (str_eq((*sheet)->layer->id, id))
            return *sheet;
    VEC_EACH (struct sheet *const, sheet, sheets)
        if (str_eq((*sheet)->layer->migrated_as, id))
            return *sheet;
    return NULL;
}

struct sheet *sheet_baseline(const sheet_vec *sheets)
{
    VEC_EACH (struct sheet *const, sheet, sheets)
        if ((*sheet)->layer->is_baseline)
            return *sheet;
    return NULL;
}

static bool same_line(const struct line *a, const struct line *b)
{
    bool same = a->rule.kind == b->rule.kind && str_eq(a->rule.text, b->rule.text) &&
                a->tests.count == b->tests.count;
    for (size_t i = 0; same && i < a->tests.count; i++)
        same = a->tests.items[i].wanted == b->tests.items[i].wanted &&
               str_eq(a->tests.items[i].name, b->tests.items[i].name);
    return same;
}

const struct line *sheet_find_line(const struct sheet *sheet, const struct line *line)
{
    VEC_EACH (const struct line *const, each, &sheet->lines)
        if (same_line(*each, line))
            return *each;
    return NULL;
}

guard_note_vec sheet_guard_notes(struct arena *arena, const struct sheet *sheet)
{
    guard_note_vec notes = {0};
    VEC_EACH (const struct line *const, line, &sheet->lines)
        if (line_is_guard(*line) &&
            !guard_note_find(&notes, (*line)->rule.kind, (*line)->rule.text))
            VEC_PUSH(arena, &notes, (*line)->note);
    return notes;
}

struct str sheet_line_identity(struct arena *arena, const struct line *line)
{
    const struct layer *layer = line->sheet->layer;
    struct buf out = {arena};
    buf_printf(&out, "%s %" PRId64 " %d %d ", layer->id.ptr, layer->weight, (int)line->rule.kind,
               line_is_guard(line));
    buf_add(&out, line->rule.text);
    VEC_EACH (const struct line_test, test, &line->tests)
        buf_printf(&out, "\n%d %.*s", test->wanted, STR_ARG(test->name));
    return buf_str(&out);
}

const char *line_name(struct arena *arena, const struct line *line)
{
    if (!line)
        return "no rule";
    return str_printf(arena, "%s '%.*s' (%s)", kinds[line->rule.kind].data_key,
                      STR_ARG(line->rule.text), line->sheet->layer->id.ptr)
        .ptr;
}
