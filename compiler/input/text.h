/* Text files as people save them: UTF-8 with or without a byte order mark, or UTF-16 with one.
 *
 * Lines end where libyaml ends them, so that its line numbers and ours agree: at LF, CRLF, CR, NEL,
 * U+2028 and U+2029. Columns count characters. */
#pragma once

#include "base/buf.h"
#include "base/diag.h"

#define TEXT_BOM "\xEF\xBB\xBF"

enum text_encoding { TEXT_UTF8, TEXT_UTF8_BOM, TEXT_UTF16LE, TEXT_UTF16BE };

struct text {
    const char *file;
    enum text_encoding encoding;
    struct str utf8; /* valid, without the byte order mark; line ends are as they were */
};

/* Bytes that do not fit the encoding are an error with a line. *out may borrow bytes and file. */
int text_decode(struct text *out, struct arena *arena, struct str bytes, const char *file,
                struct diags *diags);

/* The inverse of text_decode(), byte for byte. */
struct str text_encode(struct arena *arena, struct str utf8, enum text_encoding encoding);

/* The length of the line break that starts rest, or 0. */
size_t text_break_len(struct str rest);

/* Moves the next line from *rest to *line, and drops its break. False once *rest is empty. */
bool text_next_line(struct str *line, struct str *rest);

/* Line n starts at items[n - 1]. One more item, utf8.len, ends the last line. */
index_vec text_line_starts(struct arena *arena, struct str utf8);

/* Where one stands after reading utf8 from start. */
struct location text_advance(struct location start, struct str utf8);

/* The steps of text_decode(), for text that arrives in pieces. */

/* Removes the byte order mark, if there is one, and says what it stood for. */
enum text_encoding text_take_bom(struct str *bytes);

/* Appends the longest valid start of bytes to out, as UTF-8, and returns how many bytes it took. */
size_t text_transcode(struct buf *out, struct str bytes, enum text_encoding encoding);

/* For bytes that do not fit the encoding: are they no text in any other, either? */
bool text_is_binary(struct str bytes, enum text_encoding encoding);

/* Records that the bytes at loc do not fit the encoding, and gives -1. */
int text_refuse(struct diags *diags, struct location loc, enum text_encoding encoding);
