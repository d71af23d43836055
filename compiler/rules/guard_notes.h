/* The annotation in which an emitted ConfigMap lists its guards, so that `check` can tell when one
 * has lost its original. Comments explain guards to people, but a cluster does not keep those.
 *
 *     ignore-kvs-file.txt /registry/secrets/argocd/ owner=helm
 *     copies cpaas-system/etcd-sync-ignore-text /registry/secrets/ owner=helm */
#pragma once

#include "base/buf.h"
#include "rules/kind.h"

#define ANNOTATION_GUARDS "syncrules/guards"

struct guard_note {
    enum rule_kind kind;
    struct str text;
    struct str home;     /* the layer that holds the original once the migration is complete */
    struct str original; /* of the same kind */
};

typedef VEC(struct guard_note) guard_note_vec;

void guard_note_write(struct buf *out, const struct guard_note *note);

/* The notes borrow from the text. Lines that make no note are skipped. */
guard_note_vec guard_notes_read(struct arena *arena, struct str text);

/* NULL if the rule is no guard. */
const struct guard_note *guard_note_find(const guard_note_vec *notes, enum rule_kind kind,
                                         struct str text);
