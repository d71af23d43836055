/* A rule set to the bytes of snapshot.bin (docs/snapshot-format.md). */
#pragma once

#include "rules/layer.h"

/* The bytes depend only on the layers, the reading and the separator. The one failure is a rule
 * set too large for the format. */
int snapshot_compile(struct str *out, struct arena *arena, const struct ruleset *set,
                     unsigned reading, struct str kvs_separator, struct diags *diags);
