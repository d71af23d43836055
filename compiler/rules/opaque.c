#include "rules/opaque.h"

struct str opaque_token(struct arena *arena, struct str line)
{
    struct buf token = {arena};
    buf_puts(&token, KVS_OPAQUE);
    buf_add(&token, line);
    buf_puts(&token, KVS_OPAQUE);
    return buf_str(&token);
}

str_vec opaque_lines(struct arena *arena, struct str value)
{
    str_vec lines = {0};
    if (holds_opaque_tokens(value))
        for (struct str line; str_next(&line, &value, *KVS_OPAQUE);)
            if (line.len)
                VEC_PUSH(arena, &lines, line);
    return lines;
}

struct str opaque_lines_text(struct arena *arena, struct str value)
{
    str_vec lines = opaque_lines(arena, value);
    return str_printf(arena, "'%s'", str_join(arena, &lines, "' and '").ptr);
}
