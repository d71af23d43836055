#include "rules/guard_notes.h"

#define COPIES "copies"

void guard_note_write(struct buf *out, const struct guard_note *note)
{
    buf_printf(out, "%s ", kinds[note->kind].data_key);
    buf_add(out, note->text);
    buf_printf(out, "\n" COPIES " %.*s ", STR_ARG(note->home));
    buf_add(out, note->original);
    buf_putc(out, '\n');
}

guard_note_vec guard_notes_read(struct arena *arena, struct str text)
{
    guard_note_vec notes = {0};
    struct guard_note note = {KIND_COUNT};
    for (struct str line, rest = text; str_next(&line, &rest, '\n');) {
        struct str word = {0};
        line = str_trim(line);
        str_next(&word, &line, ' ');
        if (note.kind < KIND_COUNT && str_is(word, COPIES) && str_next(&note.home, &line, ' ')) {
            note.original = line;
            VEC_PUSH(arena, &notes, note);
        }
        note = (struct guard_note){kind_of_data_key(word), line};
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
