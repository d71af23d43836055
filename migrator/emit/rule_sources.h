/* A dump or a rendering holds other objects too, Secrets among them, which must not reach OUT. */
#pragma once

#include "base/str.h"

/* The file's rule sources alone. A file that holds nothing else comes back as it is. */
struct str emit_rule_sources(struct arena *arena, struct str bytes, struct str baseline_id,
                             struct str release_ns);
