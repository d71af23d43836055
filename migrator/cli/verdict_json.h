/* Events and verdicts as JSON members, the same for every command.
 *
 * Each appends members without braces or a comma around them. */
#pragma once

#include "base/buf.h"
#include "rules/verdict.h"

/* "key":"..." or, for bytes that are not UTF-8, "keyBase64":"...". */
void json_add_bytes(struct buf *out, const char *name, struct str bytes);

/* "action", "source", "dataKey" and "rule"; the last three are null when no layer concludes. */
void json_add_verdict(struct buf *out, const struct verdict *verdict);

/* "source", "dataKey" and "rule" alone. */
void json_add_rule(struct buf *out, const struct verdict *verdict);
