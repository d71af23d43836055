/* The annotation in which a migrated ConfigMap lists its guards, so that `check` and `refresh` can
 * tell them from the team's own lines. Each guard has one line, below the layer that it copies:
 *
 *     from cpaas-system/etcd-sync-ignore-text
 *     ignore-kvs-file.txt /registry/secrets/argocd/ owner=helm <- /registry/secrets/ owner=helm
 *     sync-equal-file.txt /registry/secrets/argocd/tls
 *
 * The arrow leads to the original of a narrowed copy. Version 1 gave each guard a second line
 * instead, "copies LAYER ORIGINAL", and a rule that holds an arrow itself still gets that. */
#pragma once

#include "rules/rule_table.h"

#define ANNOTATION_GUARDS "syncrules/guards"

/* No guard is added to a list of this length, so that it leaves room for other annotations. */
#define GUARD_NOTES_MAX_LEN 32768

struct guard_note {
    enum rule_kind kind;
    struct str text;
    struct str home;     /* the layer that holds the original once the migration is complete */
    struct str original; /* of the same kind; for a twin, an ignore-kvs line */
};

typedef VEC(struct guard_note) guard_note_vec;

/* The annotation's text, with each layer's guards together. */
struct str guard_notes_write(struct arena *arena, const guard_note_vec *notes);

/* The notes borrow from the text. Lines that make no note are skipped. */
guard_note_vec guard_notes_read(struct arena *arena, struct str text);

/* NULL if the rule is no guard. */
const struct guard_note *guard_note_find(const guard_note_vec *notes, enum rule_kind kind,
                                         struct str text);

/* The value of the guard's original in the table, or INTERN_ABSENT. */
size_t guard_note_original_in(const struct rule_table *table, const struct guard_note *note);
