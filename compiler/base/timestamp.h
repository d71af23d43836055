/* RFC 3339 times, as Kubernetes writes them, to Unix time and back. */
#pragma once

#include "base/diag.h"

/* SOURCE_DATE_EPOCH if it is set, or else the clock. */
int timestamp_now(int64_t *out, struct diags *diags);

/* Takes any offset from UTC, and drops a fraction of a second. */
bool timestamp_parse(int64_t *out, struct str text);

/* "2026-01-01T00:00:00Z". */
struct str timestamp_text(struct arena *arena, int64_t time);
