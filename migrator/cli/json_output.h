/* A JSON report, written as text. Each function puts in the comma that it needs before it. */
#pragma once

#include "base/buf.h"
#include "base/diag.h"

/* A comma, unless an object or an array has only just been opened. */
void json_put_comma(struct buf *out);

/* JSON that is already written: json_put(out, "\"line\":%u", line), or json_put(out, "{"). */
void json_put(struct buf *out, const char *format, ...) PRINTF_LIKE(2);

/* A member whose value is a string, or null if text.ptr is NULL. */
void json_put_text(struct buf *out, const char *name, struct str text);

/* "file", "line" and "column", each null if it is not known. */
void json_put_location(struct buf *out, struct location loc);

/* The member "diagnostics". */
void json_put_diags(struct buf *out, const struct diags *diags);
