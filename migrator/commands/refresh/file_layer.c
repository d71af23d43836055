#include "commands/refresh/file_layer.h"

#include <inttypes.h>

static struct line *add_line(struct file_layer *file_layer, struct arena *arena,
                             const struct rule *rule, const guard_note_vec *notes)
{
    struct line *line = ARENA_NEW(arena, struct line);
    const struct guard_note *note = guard_note_find(notes, rule->kind, rule->text);
    *line = (struct line){.rule = *rule, .home = file_layer, .portable = true};
    if (note)
        line->note = *note;
    VEC_PUSH(arena, &file_layer->lines, line);
    return line;
}

struct file_layer *file_layer_of_layer(struct arena *arena, const struct layer *layer)
{
    struct file_layer *file_layer = ARENA_NEW(arena, struct file_layer);
    guard_note_vec notes = guard_notes_read(arena, layer->guard_notes);
    file_layer->layer = layer;
    for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++)
        VEC_EACH (const struct rule, rule, &layer->rules[kind])
            add_line(file_layer, arena, rule, &notes);
    return file_layer;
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

struct file_layer *file_layer_of_chart(struct arena *arena, const struct chart *chart,
                                       const struct layer *layer, const struct chart *assuming)
{
    struct file_layer *file_layer = ARENA_NEW(arena, struct file_layer);
    guard_note_vec notes = guard_notes_read(arena, layer->guard_notes);
    *file_layer = (struct file_layer){.layer = layer, .chart = chart};
    proof_line_vec lines = chart_proof_lines(arena, chart);
    VEC_EACH (const struct proof_line, each, &lines) {
        const struct chart_entry *entry = each->line;
        struct line *line = add_line(file_layer, arena, &entry->rule, &notes);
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
        file_layer->lines.count -= !possible;
    }
    return file_layer;
}

struct file_layer *file_layer_copy(struct arena *arena, const struct file_layer *file_layer)
{
    struct file_layer *copy = arena_copy(arena, file_layer, 1, sizeof *file_layer);
    copy->lines = (file_line_vec){0};
    VEC_EACH (const struct line *const, original, &file_layer->lines) {
        struct line *line = arena_copy(arena, *original, 1, sizeof *line);
        line->home = copy;
        VEC_PUSH(arena, &copy->lines, line);
    }
    return copy;
}

struct file_layer *file_layer_find(const file_layer_vec *layers, struct str id)
{
    VEC_EACH (struct file_layer *const, file_layer, layers)
        if (str_eq((*file_layer)->layer->id, id))
            return *file_layer;
    VEC_EACH (struct file_layer *const, file_layer, layers)
        if (str_eq((*file_layer)->layer->migrated_as, id))
            return *file_layer;
    return NULL;
}

struct file_layer *file_layer_baseline(const file_layer_vec *layers)
{
    VEC_EACH (struct file_layer *const, file_layer, layers)
        if ((*file_layer)->layer->is_baseline)
            return *file_layer;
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

const struct line *file_layer_find_line(const struct file_layer *file_layer,
                                        const struct line *line)
{
    VEC_EACH (const struct line *const, each, &file_layer->lines)
        if (same_line(*each, line))
            return *each;
    return NULL;
}

guard_note_vec file_layer_guard_notes(struct arena *arena, const struct file_layer *file_layer)
{
    guard_note_vec notes = {0};
    VEC_EACH (const struct line *const, line, &file_layer->lines)
        if (line_is_guard(*line) &&
            !guard_note_find(&notes, (*line)->rule.kind, (*line)->rule.text))
            VEC_PUSH(arena, &notes, (*line)->note);
    return notes;
}

struct str file_line_identity(struct arena *arena, const struct line *line)
{
    const struct layer *layer = line->home->layer;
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
                      STR_ARG(line->rule.text), line->home->layer->id.ptr)
        .ptr;
}
