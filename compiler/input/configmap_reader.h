/* One object's tree to a struct configmap, refusing what kubectl or the API server would. */
#pragma once

#include "input/node.h"
#include "rules/source.h"

struct configmap_reader {
    struct arena *arena;
    const struct source_options *selection; /* NULL: any that has rules may be the baseline */
    bool brief;                             /* keep only the names of unrelated ConfigMaps */
    size_t line_count;                      /* of all the data that was kept */
};

/* Has the object one of etcd-sync's labels, annotations or data keys, or the baseline's name? If
 * not, nothing in it can change a verdict, and its mistakes are not ours to report. */
bool configmap_is_related(const struct configmap_reader *reader, const struct node *object);

/* Records every mistake. False if the result is not fit to be judged. It borrows nothing from the
 * tree but its file name. */
bool configmap_read(struct configmap *out, struct configmap_reader *reader,
                    const struct node *object, struct diags *diags);
