/* The old file is cut twice: as far as today's is, and a little less. What differs between the two
 * is merged into today's file. So without other edits, the old bytes come back exactly. */
#include "chart/restore.h"

#include "base/escape.h"
#include "chart/edit/splice.h"
#include "chart/line_merge.h"

#define OLD_DEFAULTS_FIX "put the defaults that the lines used back in values.yaml, and commit that"

struct restorer {
    struct arena *arena;
    const struct chart *chart;
    struct chart old, current;
    bool *absent; /* by entry of old: current lacks it */
    bool *to_cut; /* the same, less those that are coming back */
    size_t count; /* of those, which all have one kind */
    enum rule_kind kind;
};

static bool entry_is_constant(const struct chart *chart, const struct chart_entry *entry)
{
    VEC_EACH (const struct switch_test, test, &entry->tests)
        if (!chart->switches.items[test->switch_index].assumed)
            return false;
    return entry->pin == PIN_NONE || entry->pin == PIN_UNCUTTABLE;
}

struct rule_table *chart_constant_rules(struct arena *arena, const struct chart *chart)
{
    struct rule_table *rules = rule_table_create(arena);
    VEC_EACH (const struct chart_entry, entry, &chart->entries)
        if (entry_is_constant(chart, entry))
            rule_table_add(rules, &entry->rule, 0);
    return rules;
}

static bool is_returning(const struct restorer *restorer, size_t entry)
{
    return restorer->absent[entry] && !restorer->to_cut[entry];
}

/* A line with its conditions, as text. A rule that is always printed is its kind and text alone. */
static struct str line_identity(struct arena *arena, const struct chart *chart,
                                const struct chart_entry *entry)
{
    struct buf text = {arena};
    buf_printf(&text, "%d %.*s", entry->rule.kind,
               STR_ARG(entry->source.len ? entry->source : entry->rule.text));
    VEC_EACH (const struct switch_test, test, &entry->tests) {
        const struct chart_switch *tested = &chart->switches.items[test->switch_index];
        if (!tested->assumed || tested->value != test->wanted)
            buf_printf(&text, "\n%d %.*s", test->wanted, STR_ARG(tested->name));
    }
    return buf_str(&text);
}

/* Makes text the current version, if it reads as the current lines and the returning ones. */
static bool accept(struct restorer *restorer, struct str text)
{
    struct arena *arena = restorer->arena;
    const struct chart *current = &restorer->current;
    struct diags unheard = {arena};
    struct chart next;
    if (chart_reread(&next, arena, restorer->chart->has_one_rendering ? current : &restorer->old,
                     text_encode(arena, text, current->layout->text.encoding), &unheard) < 0 ||
        next.entries.count != current->entries.count + restorer->count)
        return false;

    struct intern returning = {arena};
    for (size_t i = 0; i < restorer->old.entries.count; i++)
        if (is_returning(restorer, i))
            intern_add(&returning,
                       line_identity(arena, &restorer->old, &restorer->old.entries.items[i]), NULL);
    size_t kept = 0;
    VEC_EACH (const struct chart_entry, entry, &next.entries) {
        struct str identity = line_identity(arena, &next, entry);
        if (kept < current->entries.count &&
            str_eq(identity, line_identity(arena, current, &current->entries.items[kept])))
            kept++;
        else if (intern_find(&returning, identity) == INTERN_ABSENT)
            return false;
    }
    if (kept != current->entries.count)
        return false;
    restorer->current = next;
    return true;
}

static bool cut_old(struct str *text, const struct restorer *restorer, const bool *remove)
{
    struct diags unheard = {restorer->arena};
    struct str bytes;
    struct text decoded;
    if (chart_cut(&bytes, restorer->arena, &restorer->old, remove, &unheard) < 0 ||
        text_decode(&decoded, restorer->arena, bytes, restorer->chart->file, &unheard) < 0)
        return false;
    *text = decoded.utf8;
    return true;
}

static bool try_old_places(struct restorer *restorer)
{
    struct str base, target, merged;
    if (!cut_old(&base, restorer, restorer->absent) ||
        !cut_old(&target, restorer, restorer->to_cut))
        return false;
    for (enum merge_side side = 0; side <= MERGE_BEFORE_NEXT; side++)
        if (lines_merge(&merged, restorer->arena, base, target, restorer->current.layout->text.utf8,
                        side) &&
            accept(restorer, merged))
            return true;
    return false;
}

static const struct layout_block *find_block(const struct chart *chart, enum rule_kind kind)
{
    VEC_EACH (const struct layout_block, block, &chart->layout->blocks)
        if (block->kind == kind)
            return block;
    return NULL;
}

static void write_line(struct buf *out, struct str line, uint32_t indent, struct str line_break)
{
    buf_printf(out, "%*s%.*s%.*s", (int)indent, "", STR_ARG(str_trim(line)), STR_ARG(line_break));
}

/* Writes "if" for each free switch of an entry, or else "end". */
static void write_tests(struct buf *out, const struct chart *chart, const struct chart_entry *entry,
                        bool opens, uint32_t indent, struct str line_break)
{
    VEC_EACH (const struct switch_test, test, &entry->tests) {
        const struct chart_switch *tested = &chart->switches.items[test->switch_index];
        const char *format = !opens         ? "{{- end }}"
                             : test->wanted ? "{{- if @ }}"
                                            : "{{- if not (@) }}";
        if (!tested->assumed)
            write_line(out, str_replace(out->arena, str_of(format), STR("@"), tested->test), indent,
                       line_break);
    }
}

/* As the old file wrote them, since they may hold .Release.Namespace; each inside its conditions.
 */
static void write_lines(struct buf *out, const struct restorer *restorer, uint32_t indent,
                        struct str line_break)
{
    const struct chart *old = &restorer->old;
    VEC_EACH (const struct layout_block, block, &old->layout->blocks) {
        struct str text = block->type == BLOCK_LITERAL ? old->layout->text.utf8 : block->value;
        VEC_EACH (const struct layout_line, line, &block->lines) {
            struct str content, rest = str_slice(text, line->start_off, line->end_off);
            if (line->role != LINE_RULE || !is_returning(restorer, line->entry) ||
                !text_next_line(&content, &rest))
                continue;
            const struct chart_entry *entry = &old->entries.items[line->entry];
            write_tests(out, old, entry, true, indent, line_break);
            write_line(out, entry->source.len ? entry->source : content, indent, line_break);
            write_tests(out, old, entry, false, indent, line_break);
        }
    }
}

/* For a value that is no "|" block, such as "": it becomes one. */
static struct chart_edit edit_as_literal(const struct restorer *restorer,
                                         const struct layout_block *block)
{
    struct str line_break = lines_break(restorer->current.layout->text.utf8);
    struct buf lines = {restorer->arena};
    buf_printf(&lines, "|%.*s", STR_ARG(line_break));
    write_lines(&lines, restorer, block->key_indent + 2, line_break);
    for (struct str line, rest = block->value; str_next(&line, &rest, '\n');)
        write_line(&lines, line, block->key_indent + 2, line_break);
    lines.len -= line_break.len;
    return (struct chart_edit){block->start_off, block->end_off, buf_str(&lines)};
}

/* For JSON, where there are no blocks. */
static struct chart_edit edit_as_quoted(const struct restorer *restorer,
                                        const struct layout_block *block)
{
    struct buf value = {restorer->arena};
    write_lines(&value, restorer, 0, STR("\n"));
    buf_add(&value, block->value);
    return (struct chart_edit){block->start_off, block->end_off,
                               str_of(escaped(restorer->arena, escape_quoted, buf_str(&value)))};
}

static struct chart_edit edit_at_top(const struct restorer *restorer,
                                     const struct layout_block *block)
{
    struct str text = restorer->current.layout->text.utf8, line_break = lines_break(text);
    struct buf lines = {restorer->arena};
    struct str header, rest = str_from(text, block->start_off);
    text_next_line(&header, &rest);
    if (block->start_off + header.len == text.len)
        buf_add(&lines, line_break);
    write_lines(&lines, restorer, block->indent, line_break);
    return (struct chart_edit){text.len - rest.len, text.len - rest.len, buf_str(&lines)};
}

/* For a data key that was tidied away once it was empty. */
static struct chart_edit edit_before(const struct restorer *restorer,
                                     const struct layout_block *neighbour)
{
    struct str text = restorer->current.layout->text.utf8, line_break = lines_break(text);
    const char *last_break = memrchr(text.ptr, '\n', neighbour->start_off);
    size_t off = last_break ? (size_t)(last_break - text.ptr) + 1 : 0;
    struct buf lines = {restorer->arena};
    buf_printf(&lines, "%*s%s: |%.*s", (int)neighbour->key_indent, "",
               kinds[restorer->kind].data_key, STR_ARG(line_break));
    write_lines(&lines, restorer, neighbour->key_indent + 2, line_break);
    return (struct chart_edit){off, off, buf_str(&lines)};
}

static bool try_edit(struct restorer *restorer, struct chart_edit edit)
{
    return accept(restorer, splice_text(restorer->arena, restorer->current.layout->text.utf8,
                                        &(chart_edit_vec){&edit, 1}));
}

static bool try_any_place(struct restorer *restorer)
{
    const struct layout_block *own = find_block(&restorer->current, restorer->kind);
    if (own && own->type == BLOCK_REWRITTEN)
        return try_edit(restorer, edit_as_literal(restorer, own)) ||
               try_edit(restorer, edit_as_quoted(restorer, own));
    if (own)
        return own->type == BLOCK_LITERAL && try_edit(restorer, edit_at_top(restorer, own));
    const struct chart_layout *layout = restorer->current.layout;
    VEC_EACH (const struct layout_block, block, &layout->blocks)
        if (block->type != BLOCK_FIXED && try_edit(restorer, edit_before(restorer, block)))
            return true;
    return false;
}

static struct intern identities_of(struct arena *arena, const struct chart *chart)
{
    struct intern identities = {arena};
    VEC_EACH (const struct chart_entry, entry, &chart->entries)
        if (entry->portable || entry_is_constant(chart, entry))
            intern_add(&identities, line_identity(arena, chart, entry), NULL);
    return identities;
}

/* The old rules that the current file still has, even if they have gained a condition. */
static struct rule_table *surviving_rules(const struct restorer *restorer)
{
    struct rule_table *rules = rule_table_create(restorer->arena);
    struct rule_table *pinned = rule_table_create(restorer->arena);
    VEC_EACH (const struct chart_entry, entry, &restorer->old.entries)
        if (entry->pin != PIN_NONE)
            rule_table_add(pinned, &entry->rule, 0);
    VEC_EACH (const struct chart_entry, entry, &restorer->current.entries)
        if (!rule_table_has(pinned, &entry->rule))
            rule_table_add(rules, &entry->rule, 0);
    return rules;
}

/* Gives whether every wanted line of that kind is there now. */
static bool restore_kind(struct restorer *restorer, const struct rule_table *wanted)
{
    struct arena *arena = restorer->arena;
    const struct chart *old = &restorer->old;
    const struct intern present = identities_of(arena, &restorer->current);
    const struct rule_table *surviving = surviving_rules(restorer);
    restorer->count = 0;
    for (size_t i = 0; i < old->entries.count; i++) {
        const struct chart_entry *entry = &old->entries.items[i];
        bool is_gone = entry->portable &&
                       intern_find(&present, line_identity(arena, old, entry)) == INTERN_ABSENT;
        bool returns =
            is_gone && entry->rule.kind == restorer->kind && rule_table_has(wanted, &entry->rule);
        restorer->to_cut[i] = is_gone && !returns && !rule_table_has(surviving, &entry->rule);
        restorer->absent[i] = returns || restorer->to_cut[i];
        restorer->count += returns;
    }
    return !restorer->count || try_old_places(restorer) || try_any_place(restorer);
}

static int check_kind(const struct restorer *restorer, const struct rule_table *wanted,
                      bool is_restored, struct diags *diags)
{
    struct rule_table *present = chart_constant_rules(restorer->arena, &restorer->current);
    struct rule_table *printable = rule_table_create(restorer->arena);
    int status = 0;
    VEC_EACH (const struct chart_entry, entry, &restorer->old.entries) {
        rule_table_add(printable, &entry->rule, 0);
        if (is_restored && entry->portable)
            rule_table_add(present, &entry->rule, 0);
    }
    VEC_EACH (const struct str, text, &wanted->texts[restorer->kind].keys) {
        const struct rule rule = {restorer->kind, *text};
        if (rule_table_has(present, &rule))
            continue;
        if (!rule_table_has(printable, &rule)) {
            diag_error(diags, (struct location){restorer->chart->file}, "cannot-restore",
                       "with today's values, the line that was '%s' would print something else",
                       text->ptr);
            status = diag_fix(diags, OLD_DEFAULTS_FIX);
            continue;
        }
        diag_error(diags, (struct location){restorer->chart->file}, "cannot-restore",
                   "there is no safe place to put '%s' back", text->ptr);
        status = diag_fix(diags, "add it to %s by hand, under the conditions that it had, if any",
                          kinds[restorer->kind].data_key);
    }
    return status;
}

int chart_restore(struct chart *out, struct arena *arena, const struct chart *chart,
                  struct str old_bytes, const struct rule_table *wanted, struct diags *diags)
{
    struct restorer restorer = {.arena = arena, .chart = chart, .current = *chart};
    int status = 0;
    if (chart_reread(&restorer.old, arena, chart, old_bytes, &(struct diags){arena}) < 0) {
        diag_error(diags, (struct location){chart->file}, "cannot-restore",
                   "the plan's version of this file cannot be read with today's values");
        return diag_fix(diags, OLD_DEFAULTS_FIX "; or add the lines that PR.md lists by hand");
    }
    restorer.absent = ARENA_ARRAY(arena, bool, restorer.old.entries.count);
    restorer.to_cut = ARENA_ARRAY(arena, bool, restorer.old.entries.count);
    for (restorer.kind = 0; restorer.kind < KIND_COUNT; restorer.kind++)
        if (check_kind(&restorer, wanted, restore_kind(&restorer, wanted), diags) < 0)
            status = -1;
    *out = restorer.current;
    return status;
}
