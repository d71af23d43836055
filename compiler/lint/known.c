/* Findings that need not be told again: those that a ConfigMap lists as known, and those about the
 * text of a guard, since a guard is a copy, and the line that it copies gets them. */
#include "lint/checks.h"

#include "lint/subjects.h"
#include "rules/guard_notes.h"
#include "rules/marks.h"

/* What one source's annotations say. */
struct marks {
    bool read;
    struct intern known;
    guard_note_vec guards;
};

static bool is_known(struct lint *lint, struct marks *marks, const struct lint_subject *subject,
                     enum lint_id id)
{
    const struct rule *rule = subject->rule;
    if (!marks->read)
        *marks = (struct marks){
            .read = true,
            .known = known_lines(lint->scratch, subject->source->layer->known),
            .guards = guard_notes_read(lint->scratch, subject->source->layer->guard_notes)};
    if (rule && id != LINT_STALE_GUARD && id != LINT_BYPASSED_BASELINE &&
        guard_note_find(&marks->guards, rule->kind, rule->text))
        return true;
    return intern_find(&marks->known, known_line(lint->scratch, lints[id].code, rule)) !=
           INTERN_ABSENT;
}

void lint_drop_known(struct lint *lint)
{
    const source_vec *sources = lint->input->sources;
    bool any_marked = false;
    VEC_EACH (const struct source, source, sources)
        any_marked |= source->layer && (source->layer->known.len || source->layer->guard_notes.len);
    if (!any_marked || !lint->diags->list.count)
        return;
    subject_vec subjects = subjects_of(lint->scratch, sources);
    struct marks *marks = ARENA_ARRAY(lint->scratch, struct marks, sources->count);
    size_t kept = 0;
    VEC_EACH (const struct diag, diag, &lint->diags->list) {
        enum lint_id id = lint_of_code(str_of(diag->code));
        const struct lint_subject *subject =
            id < LINT_COUNT ? subject_at(&subjects, diag->loc) : NULL;
        if (!subject || !is_known(lint, &marks[subject->source - sources->items], subject, id))
            lint->diags->list.items[kept++] = *diag;
    }
    lint->diags->list.count = kept;
}
