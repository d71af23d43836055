/* Users' text stays text: one function for each language that we write it into. Any bytes may go
 * in. Where a language cannot carry a byte, it is shown as \xNN or \uNNNN. */
#pragma once

#include "base/buf.h"

/* No control, direction-changing or invisible character, no bad byte, and so one line. */
void escape_terminal(struct buf *out, struct str text);

/* One word for a POSIX shell, quoted only if it needs to be. */
void escape_shell(struct buf *out, struct str text);

/* Text or a quoted attribute value, in HTML or XML. */
void escape_markup(struct buf *out, struct str text);

/* Inline Markdown prose, safe in a table cell too. */
void escape_markdown(struct buf *out, struct str text);

/* A whole Markdown code span, with its backticks, for prose or for a table cell. */
void escape_markdown_code(struct buf *out, struct str text);
void escape_markdown_cell_code(struct buf *out, struct str text);

/* A whole double-quoted string that JSON and YAML read alike. A bad byte becomes U+FFFD. */
void escape_quoted(struct buf *out, struct str text);

/* Runs one of the above: escaped(arena, escape_shell, path) gives a NUL-terminated string. */
const char *escaped(struct arena *arena, void (*escape)(struct buf *, struct str), struct str text);

/* Does a terminal hide this character, or act on it? */
bool is_unprintable(uint32_t symbol);

/* Can a literal block of YAML hold this line? */
bool fits_literal_block(struct str line);
