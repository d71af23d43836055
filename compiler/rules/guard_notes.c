#include "rules/guard_notes.h"

#define FROM "from"
#define COPIES "copies"
#define ARROW " <- "

static void write_note(struct buf *out, const struct guard_note *note)
{
    buf_printf(out, "%s ", kinds[note->kind].data_key);
    buf_add(out, note->text);
    if (str_contains(note->text, STR("<-"))) {
        buf_printf(out, "\n" COPIES " %.*s ", STR_ARG(note->home));
        buf_add(out, note->original);
    } else if (!str_eq(note->text, note->original)) {
        buf_puts(out, ARROW);
        buf_add(out, note->original);
    }
    buf_putc(out, '\n');
}

struct str guard_notes_write(struct arena *arena, const guard_note_vec *notes)
{
    struct intern homes = {arena};
    VEC_EACH (const struct guard_note, note, notes)
        intern_add(&homes, note->home, NULL);
    struct buf out = {arena};
    VEC_EACH (const struct str, home, &homes.keys) {
        if (out.len < GUARD_NOTES_MAX_LEN)
            buf_printf(&out, FROM " %.*s\n", STR_ARG(*home));
        VEC_EACH (const struct guard_note, note, notes)
            if (str_eq(note->home, *home) && out.len < GUARD_NOTES_MAX_LEN)
                write_note(&out, note);
    }
    return buf_str(&out);
}

/* Takes the next line if it starts with the word. *tail gets what follows that. */
static bool take_line(struct str *tail, struct str *rest, const char *word)
{
    struct str after = *rest, line = {0}, first = {0};
    str_next(&line, &after, '\n');
    line = str_trim(line);
    if (!str_next(&first, &line, ' ') || !str_is(first, word))
        return false;
    *tail = line;
    *rest = after;
    return true;
}

guard_note_vec guard_notes_read(struct arena *arena, struct str text)
{
    guard_note_vec notes = {0};
    struct str home = {0};
    for (struct str line, rest = text; rest.len;) {
        if (take_line(&home, &rest, FROM) || !str_next(&line, &rest, '\n'))
            continue;
        struct str data_key = {0};
        line = str_trim(line);
        str_next(&data_key, &line, ' ');
        struct guard_note note = {
            .kind = kind_of_data_key(data_key), .text = line, .home = home, .original = line};
        size_t arrow = str_find(line, STR(ARROW));
        if (take_line(&note.original, &rest, COPIES)) {
            str_next(&note.home, &note.original, ' ');
        } else if (arrow != STR_NOT_FOUND) {
            note.text = str_slice(line, 0, arrow);
            note.original = str_from(line, arrow + strlen(ARROW));
        }
        if (note.kind < KIND_COUNT && note.home.len)
            VEC_PUSH(arena, &notes, note);
    }
    return notes;
}

const struct guard_note *guard_note_find(const guard_note_vec *notes, enum rule_kind kind,
                                         struct str text)
{
    VEC_EACH (const struct guard_note, note, notes)
        if (note->kind == kind && str_eq(note->text, text))
            return note;
    return NULL;
}

size_t guard_note_original_in(const struct rule_table *table, const struct guard_note *note)
{
    size_t value = rule_table_find(table, &(struct rule){note->kind, note->original});
    if (value == INTERN_ABSENT && note->kind == KIND_SYNC_KVS)
        return rule_table_find(table, &(struct rule){KIND_IGNORE_KVS, note->original});
    return value;
}
