/* A large cluster dump without other people's ConfigMaps, for a reader that needs its input whole.
 * They give way to blank lines, so what is left keeps its line numbers. */
#pragma once

#include "rules/source.h"

/* Streams the file, and keeps the ConfigMaps that the selection takes or that have the baseline's
 * name. False if the file is small, is no sound dump or cannot be thinned; nothing is reported,
 * since the caller then reads it as it is. */
bool thin_dump_read(struct str *out, struct arena *arena, const char *path,
                    const struct source_options *selection);
