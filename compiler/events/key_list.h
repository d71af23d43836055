/* One key a line, as PUTs without values: struct key_list list = {stream, diags}. */
#pragma once

#include "input/stream.h"
#include "rules/verdict.h"

struct key_list {
    struct stream *stream;
    struct diags *diags;
    size_t line_count, key_count;
    size_t last_path_line; /* of the last key, if it starts with a slash */
    char line_end;         /* 0 until the first is seen */
    bool warned;
};

/* As event_read(). Blank lines are skipped. A line that may be no key is a risk. */
int key_list_read(struct event *out, struct key_list *list);

/* As in "1. /registry/a" or "registry/a". */
static inline bool key_has_wrong_start(struct str key)
{
    return !str_starts(key, STR("/")) && str_contains(key, STR("registry/"));
}
