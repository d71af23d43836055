/* The holes of a template or a catalogue: "@name@". */
#pragma once

#include "base/str.h"

/* Takes the next piece off *rest: some text, and then what stands between the marks of the hole
 * that follows it, which is empty at the end. False once *rest is empty. An '@' that opens no hole,
 * as in "a@b.c", is text. */
bool next_hole(struct str *text, struct str *name, struct str *rest);
