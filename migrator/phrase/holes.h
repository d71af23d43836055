/* The holes of a template or a catalogue: "@name@". */
#pragma once

#include "base/buf.h"

/* Moves the text before the next hole from *rest to out, and gives what stands between that hole's
 * marks. False once all text has been moved. An '@' that opens no hole, as in "@media", is text. */
bool next_hole(struct str *name, struct buf *out, struct str *rest);
