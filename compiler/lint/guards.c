/* Guards are copies, and copies go stale. */
#include "lint/proving.h"

#include "rules/guard_notes.h"
#include "rules/rule_table.h"

bool *lint_guard_flags(struct lint *lint)
{
    const struct ruleset *set = lint->input->set;
    bool *flags = ARENA_ARRAY(lint->scratch, bool, ruleset_rule_count(set)), *flag = flags;
    for (size_t i = 0; i < set->layers.count; i++) {
        guard_note_vec notes = guard_notes_read(lint->scratch, set->layers.items[i]->guard_notes);
        for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++)
            VEC_EACH (const struct rule, rule, &set->layers.items[i]->rules[kind])
                *flag++ = guard_note_find(&notes, kind, rule->text) != NULL;
    }
    return flags;
}

/* The rules that are not guards themselves: an original may have moved on to any layer. */
static struct rule_table *find_originals(struct lint *lint)
{
    const struct ruleset *set = lint->input->set;
    const bool *is_guard = lint_guard_flags(lint);
    struct rule_table *originals = rule_table_create(lint->scratch);
    for (size_t i = 0; i < set->layers.count; i++)
        for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++)
            VEC_EACH (const struct rule, rule, &set->layers.items[i]->rules[kind])
                if (!*is_guard++)
                    rule_table_add(originals, rule, 0);
    return originals;
}

static void check_guard(struct lint *lint, const struct rule_table *originals,
                        const struct rule *rule, const struct guard_note *note)
{
    if (!note || !ruleset_find(lint->input->set, note->home) ||
        guard_note_original_in(originals, note) != INTERN_ABSENT)
        return;
    lint_report(lint, LINT_STALE_GUARD, rule->loc,
                "this guard copies '%.*s', which %.*s no longer has", STR_ARG(note->original),
                STR_ARG(note->home));
    diag_set_fix(lint->diags,
                 "run 'syncrules refresh' with that layer as it was; or change the guard as its "
                 "original was, and its line in the annotation " ANNOTATION_GUARDS);
}

int lint_stale_guards(struct lint *lint)
{
    const struct ruleset *set = lint->input->set;
    const struct rule_table *originals = NULL;
    for (size_t i = 0; i < set->layers.count; i++) {
        guard_note_vec notes = guard_notes_read(lint->scratch, set->layers.items[i]->guard_notes);
        /* Until the clean-up every original is in the baseline, so nothing is known without it. */
        if (!notes.count || !ruleset_baseline(set))
            continue;
        if (!originals)
            originals = find_originals(lint);
        for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++)
            VEC_EACH (const struct rule, rule, &set->layers.items[i]->rules[kind])
                check_guard(lint, originals, rule, guard_note_find(&notes, kind, rule->text));
    }
    return 0;
}
