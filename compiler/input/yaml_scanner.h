/* libyaml's events as tokens: typed as kubectl types them, placed in bytes, and with its errors put
 * in the terms of the usual mistakes. */
#pragma once

#include "input/stream.h"
#include "input/token.h"

struct yaml_scanner;

/* Lives until the arena is released. */
struct yaml_scanner *yaml_scanner_create(struct arena *arena, struct stream *stream,
                                         struct diags *diags);

int yaml_scan(struct token *token, struct yaml_scanner *scanner);
