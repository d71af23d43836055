/* Runs the helm on PATH: offline, and without the user's configuration, plugins or cluster. */
#pragma once

#include "base/file_set.h"

#define HELM_RELEASE_NAME "etcd-sync"
#define HELM_MAX_RELEASE_LEN 53

struct helm_call {
    struct str ns;
    struct str values; /* JSON, or empty */
    str_vec sets, set_strings;
    struct str release; /* empty for HELM_RELEASE_NAME */
};

bool helm_is_installed(struct arena *arena);

/* What "helm template" prints for a chart of these files. */
int helm_template(struct str *out, struct arena *arena, const file_set *files,
                  const struct helm_call *call, struct diags *diags);

/* Does it merge all the documents of a values file? Some versions read only the first. */
int helm_merges_documents(bool *out, struct arena *arena, struct diags *diags);
