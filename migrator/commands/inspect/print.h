/* A snapshot, as text. */
#pragma once

#include "snapshot/open.h"

void print_snapshot(struct arena *arena, const char *path, const sr_snapshot *snapshot,
                    bool with_rules);
