/* RFC 3339 times, as Kubernetes writes them, to Unix time and back. */
#pragma once

#include "base/str.h"

/* 9999-12-31T23:59:59Z, the last that four digits can write. */
#define TIMESTAMP_MAX INT64_C(253402300799)

/* Takes any offset from UTC, and drops a fraction of a second. */
bool timestamp_parse(int64_t *out, struct str text);

/* "2026-01-01T00:00:00Z". */
struct str timestamp_text(struct arena *arena, int64_t time);
