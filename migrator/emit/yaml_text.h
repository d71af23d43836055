/* Pieces of YAML. They are written by hand, because libyaml's emitter cannot write comments and
 * gives up literal style for harmless text. Each ends its last line. */
#pragma once

#include "base/buf.h"

/* A string, quoted if it needs to be. This one does not end its line. */
void yaml_scalar(struct buf *out, struct str value);

/* "LEAD: value", quoted if it needs to be. */
void yaml_member(struct buf *out, const char *lead, struct str value);

/* The same, or "LEADBase64: ..." for bytes that are not UTF-8. */
void yaml_bytes_member(struct buf *out, const char *lead, struct str bytes);

/* The lead and the text, one of which brings the '#'. */
void yaml_comment(struct buf *out, const char *lead, struct str text);

/* Can a literal block hold these lines? */
bool yaml_fits_block(const str_vec *lines);

/* A value with one item a line, to follow "key: ". The lines must be trimmed, and at least one. */
void yaml_lines(struct buf *out, const str_vec *lines, int indent);
