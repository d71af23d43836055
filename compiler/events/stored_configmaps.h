/* The ConfigMaps in an etcd, as input/manifest.h would read them from kubectl's dump.
 *
 * A line's location is FILE:NAMESPACE/NAME/DATAKEY:LINE. Only a source's data is kept; a ConfigMap
 * that has nothing of etcd-sync about it keeps its name alone. */
#pragma once

#include "etcd/store.h"
#include "input/stream.h"
#include "rules/source.h"

struct stored_configmaps {
    bool sources_only; /* the caller's choice: no other ConfigMap need be listed */

    configmap_vec configmaps;
    size_t source_count;

    /* Those that are encrypted, malformed or without a value. Any of them may be a source. */
    size_t unread_count;
    struct str first_unread; /* its key */
    bool baseline_unread;
};

/* Adds to *out, which borrows nothing. Fails if a source has a line that no rule can be. */
int stored_configmaps_read(struct stored_configmaps *out, struct arena *arena,
                           const struct store *store, const char *file,
                           const struct source_options *selection, struct diags *diags);

/* Records that some could not be read. */
void stored_configmaps_report(const struct stored_configmaps *found, enum severity severity,
                              const char *file, struct diags *diags);

/* Appends the ConfigMaps in a backup. Fails if any cannot be read, since its rules would be lost.
 */
int backup_configmaps_read(configmap_vec *out, struct arena *arena, struct stream *stream,
                           const struct source_options *selection, struct diags *diags);
