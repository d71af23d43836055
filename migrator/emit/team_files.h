/* Edits of the files that a team has written. Every other byte stays. */
#pragma once

#include "base/diag.h"

/* Adds to a values.yaml whatever it lacks of the values in json. */
int values_complete(struct str *bytes, struct arena *arena, const char *file, struct str json,
                    struct diags *diags);

/* Raises the last number of the version in a Chart.yaml: Flux deploys nothing until it changes. */
int chart_raise_version(struct str *bytes, struct arena *arena, const char *file,
                        struct diags *diags);

/* Adds a last item to the "resources" of a kustomization. */
int kustomization_add_resource(struct str *bytes, struct arena *arena, const char *file,
                               const char *resource, struct diags *diags);
