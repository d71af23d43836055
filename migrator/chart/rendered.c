/* A chart outside our subset: the rules come from one rendering, and the template says only which
 * of them are its own plain lines, and so can leave it. */
#include "base/file.h"
#include "base/intern.h"
#include "chart/reader.h"
#include "input/caps.h"

/* The entries of either side that have one data key and text. */
struct twins {
    index_vec certain;
    size_t rendered_count, taken_count;
};

struct matcher {
    struct reader *reader;
    struct chart certain;
    struct intern texts;
    VEC(struct twins) twins;
    struct intern uncertain_texts;
    index_vec uncertain_lines; /* in the template, by uncertain_texts' number */
    index_vec key_lines[KIND_COUNT];
};

static struct twins *twins_of(struct matcher *matcher, const struct rule *rule)
{
    struct arena *arena = matcher->reader->arena;
    bool added;
    size_t number = intern_add(
        &matcher->texts, str_printf(arena, "%d %.*s", rule->kind, STR_ARG(rule->text)), &added);
    if (added)
        VEC_PUSH(arena, &matcher->twins, (struct twins){0});
    return &matcher->twins.items[number];
}

/* Without a sound skeleton no line is certain, and every entry stays. */
static void read_certain_lines(struct matcher *matcher, struct reader *reader)
{
    struct diags unheard = {reader->arena}, *diags = reader->diags;
    struct configmap baseline;
    *matcher =
        (struct matcher){reader, .texts = {reader->arena}, .uncertain_texts = {reader->arena}};
    reader->diags = &unheard;
    reader->mode = READ_CERTAIN_LINES;
    if (reader_find_baseline(&baseline, reader, true) < 0 ||
        entries_collect(&matcher->certain, reader, &baseline) < 0) {
        struct chart_layout *layout = ARENA_NEW(reader->arena, struct chart_layout);
        layout->text = reader->text;
        matcher->certain = (struct chart){.layout = layout};
    }
    reader->diags = diags;
    reader->obstacle = (struct obstacle){0};
    for (size_t i = 0; i < matcher->certain.entries.count; i++)
        VEC_PUSH(reader->arena,
                 &twins_of(matcher, &matcher->certain.entries.items[i].rule)->certain, i);
}

/* Notes the lines that may have printed a rule: by their text, or else by their data key. */
static void index_uncertain_lines(struct matcher *matcher)
{
    struct arena *arena = matcher->reader->arena;
    enum rule_kind kind = KIND_COUNT;
    VEC_EACH (const struct outline_line, line, &matcher->reader->lines) {
        struct str key, rest = line->text;
        bool added = false;
        if (str_next(&key, &rest, ':') && kind_of_data_key(key) != KIND_COUNT)
            kind = kind_of_data_key(key);
        if (!line->absent || !line->in_data || kind == KIND_COUNT)
            continue;
        if (str_contains(line->text, STR(UNKNOWN_TEXT)) || line->from_values)
            VEC_PUSH(arena, &matcher->key_lines[kind], line->source_line);
        else
            intern_add(&matcher->uncertain_texts,
                       str_printf(arena, "%d %.*s", kind, STR_ARG(str_trim(line->text))), &added);
        if (added)
            VEC_PUSH(arena, &matcher->uncertain_lines, line->source_line);
    }
}

/* The template line that most likely printed a rule, given that of the entry before it. */
static uint32_t guess_line(struct matcher *matcher, const struct rule *rule, uint32_t previous)
{
    struct str text =
        str_printf(matcher->reader->arena, "%d %.*s", rule->kind, STR_ARG(rule->text));
    size_t number = intern_find(&matcher->uncertain_texts, text);
    if (number != INTERN_ABSENT)
        return (uint32_t)matcher->uncertain_lines.items[number];
    index_vec *lines = &matcher->key_lines[rule->kind];
    while (lines->count > 1 && lines->items[0] < previous) {
        lines->items++;
        lines->count--;
    }
    if (lines->count)
        return (uint32_t)lines->items[0];
    VEC_EACH (const struct outline_line, line, &matcher->reader->lines)
        if (line->doubt && line->source_line >= previous) {
            VEC_PUSH(matcher->reader->arena, lines, line->source_line);
            return line->source_line;
        }
    VEC_PUSH(matcher->reader->arena, lines, previous);
    return previous;
}

static bool is_continued(const struct chart *rendered, struct str start)
{
    VEC_EACH (const struct chart_entry, entry, &rendered->entries)
        if (str_starts(entry->rule.text, start))
            return true;
    return false;
}

/* A rendering of another version would prove nothing about this one. */
static int check_belonging(struct matcher *matcher, const struct chart *rendered)
{
    VEC_EACH (const struct chart_entry, entry, &matcher->certain.entries) {
        if (entry->pin != PIN_NONE || twins_of(matcher, &entry->rule)->rendered_count ||
            is_continued(rendered, entry->rule.text))
            continue;
        diag_error(matcher->reader->diags, entry->rule.loc, "stale-rendering",
                   "the rendering lacks '%.*s', which this line always prints",
                   STR_ARG(entry->rule.text));
        return diag_fix(matcher->reader->diags,
                        "render this revision of the chart, with --namespace %s",
                        matcher->reader->context->options.release_ns.ptr);
    }
    return 0;
}

/* Gives the layout's rules the numbers that the rendered entries have. */
static void renumber(const struct chart_layout *layout, const size_t *numbers)
{
    VEC_EACH (const struct layout_block, block, &layout->blocks)
        VEC_EACH (struct layout_line, line, &block->lines) {
            if (line->role == LINE_RULE && !numbers[line->entry])
                line->role = LINE_OTHER;
            else if (line->role == LINE_RULE)
                line->entry = numbers[line->entry] - 1;
        }
}

/* chart has the rendered entries. Gives them the template's lines and their pins. */
static int match(struct chart *chart, struct matcher *matcher)
{
    VEC_EACH (const struct chart_entry, entry, &chart->entries)
        twins_of(matcher, &entry->rule)->rendered_count++;
    if (check_belonging(matcher, chart) < 0)
        return -1;
    index_uncertain_lines(matcher);

    size_t *numbers = ARENA_ARRAY(matcher->reader->arena, size_t, matcher->certain.entries.count);
    uint32_t previous = 1;
    for (size_t i = 0; i < chart->entries.count; i++) {
        struct chart_entry *entry = &chart->entries.items[i];
        struct twins *twins = twins_of(matcher, &entry->rule);
        entry->pin = PIN_RENDERED;
        if (twins->taken_count < twins->certain.count) {
            size_t twin = twins->certain.items[twins->taken_count++];
            entry->rule.loc = matcher->certain.entries.items[twin].rule.loc;
            numbers[twin] = i + 1;
            /* If an action prints the same rule, we cannot tell which copy is the line's. */
            if (twins->rendered_count == twins->certain.count)
                entry->pin = matcher->certain.entries.items[twin].pin;
        } else {
            entry->rule.loc =
                (struct location){chart->file, guess_line(matcher, &entry->rule, previous)};
        }
        previous = entry->rule.loc.line;
    }
    renumber(matcher->certain.layout, numbers);
    chart->layout = matcher->certain.layout;
    chart->rendered = true;
    return 0;
}

/* An action's output could become the first line of such a block, and set a wrong indentation. */
static void pin_ragged_blocks(struct chart *chart, const struct configmap *rendered)
{
    bool ragged[KIND_COUNT] = {0};
    VEC_EACH (const struct member, member, &rendered->data)
        for (struct str rest = member->value, line; str_next(&line, &rest, '\n');)
            if (line.len && strchr(" \t", line.ptr[0]))
                ragged[kind_of_data_key(member->key)] = true;
    VEC_EACH (struct chart_entry, entry, &chart->entries)
        if (entry->pin == PIN_NONE && ragged[entry->rule.kind])
            entry->pin = PIN_UNCUTTABLE;
}

/* Points the rendered ConfigMap's rules at the template's lines, as the entries do. */
static void relocate(struct configmap *rendered, struct arena *arena, const struct chart *chart)
{
    struct location loc = {chart->file};
    size_t next = 0;
    rendered->loc = loc;
    VEC_EACH (struct member, member, &rendered->data) {
        VEC(struct location) locs = {0};
        for (struct str rest = member->value, line; str_next(&line, &rest, '\n');)
            VEC_PUSH(arena, &locs,
                     rule_line_trim(&line) ? chart->entries.items[next++].rule.loc : loc);
        VEC_PUSH(arena, &locs, loc);
        member->loc = loc;
        member->line_locs = locs.items;
    }
}

static int get_rendering(struct str *out, struct reader *reader, struct chart_context *context,
                         const struct chart_home *home)
{
    struct location loc = {reader->text.file, reader->obstacle.line};
    if (context->options.rendered)
        return file_read(out, reader->arena, context->options.rendered, LIMIT_FILE_LEN,
                         reader->diags);
    if (!home->root || !helm_is_installed(reader->arena)) {
        diag_error(reader->diags, loc, "unsupported-template", "%s", reader->obstacle.what.ptr);
        return diag_fix(
            reader->diags,
            "put helm on PATH%s, or give the output of 'helm template' with --rendered FILE",
            home->root ? "" : " and this file in its chart");
    }
    diag_note(reader->diags, loc, "rendered-by-helm",
              "%s, so Helm renders the chart; only plain lines outside every block can move",
              reader->obstacle.what.ptr);
    return helm_render(out, reader->arena, home, context, reader->diags);
}

int rendered_read(struct chart *chart, struct configmap *baseline, struct reader *reader,
                  struct chart_context *context, const struct chart_home *home)
{
    struct str bytes;
    if (get_rendering(&bytes, reader, context, home) < 0)
        return -1;
    struct matcher matcher;
    read_certain_lines(&matcher, reader);

    const char *file = context->options.rendered ? context->options.rendered : "<helm template>";
    struct chart_context picking = *context;
    if (!picking.options.baseline_id.len && matcher.certain.name.len)
        picking.options.baseline_id =
            str_printf(reader->arena, "%s/%s", matcher.certain.ns.ptr, matcher.certain.name.ptr);
    struct reader output;
    if (reader_start(&output, reader->arena, &picking, bytes, file, reader->diags) < 0 ||
        reader_pick_baseline(baseline, &output) < 0)
        return -1;
    int status = entries_collect(chart, &output, baseline);
    if (status < 0 || (status = match(chart, &matcher)) < 0)
        return status;
    pin_ragged_blocks(chart, baseline);
    relocate(baseline, reader->arena, chart);
    return 0;
}

/* Which entries a cut must have removed to turn the old text into the new one, if one did. */
static const bool *find_removed(struct arena *arena, const struct chart *old, struct str new_text)
{
    struct str text = old->layout->text.utf8, line, new_line = {0};
    size_t line_count = text_line_starts(arena, text).count;
    bool *is_missing = ARENA_ARRAY(arena, bool, line_count + 1);
    const struct layout_block *block = old->layout->blocks.items;
    const struct layout_block *blocks_end = block ? block + old->layout->blocks.count : NULL;
    bool has_new = text_next_line(&new_line, &new_text);
    for (size_t n = 1; text_next_line(&line, &text); n++) {
        bool is_header = false; /* which may have gained an indicator */
        for (; block != blocks_end && (block->type != BLOCK_LITERAL ||
                                       block->start_off < old->layout->text.utf8.len - text.len);
             block++)
            is_header |= block->type == BLOCK_LITERAL;
        is_missing[n] = !is_header && !(has_new && str_eq(line, new_line));
        if (!is_missing[n])
            has_new = text_next_line(&new_line, &new_text);
    }
    bool *removed = ARENA_ARRAY(arena, bool, old->entries.count);
    for (size_t i = 0; i < old->entries.count; i++)
        removed[i] = old->entries.items[i].pin == PIN_NONE &&
                     is_missing[old->entries.items[i].rule.loc.line];
    return removed;
}

int rendered_reread(struct chart *out, struct reader *reader, const struct chart *old)
{
    const bool *removed = find_removed(reader->arena, old, reader->text.utf8);
    struct str expected;
    if (chart_cut(&expected, reader->arena, old, removed, reader->diags) < 0)
        return -1;
    if (!str_eq(expected, out->bytes))
        return reader_obstruct(reader, 0,
                               "the chart was read from one rendering, and has changed by more "
                               "than the removal of rules");
    out->ns = old->ns;
    out->name = old->name;
    out->weight = old->weight;
    for (size_t i = 0; i < old->entries.count; i++)
        if (!removed[i])
            VEC_PUSH(reader->arena, &out->entries, old->entries.items[i]);
    struct matcher matcher;
    read_certain_lines(&matcher, reader);
    return match(out, &matcher);
}
