/* Opaque kvs lines (--kvs-opaque): each distinct line is an unknown test on a PUT.
 *
 * Such a line is held as a kvs rule on every key, whose substring is a token: its own text between
 * two line breaks. No token holds another, so a made-up value can hold any set of them, and stands
 * for "just these lines match". A proof for all values thus covers every way in which the lines
 * could match. A real value says nothing about them, and must be treated as unknown. */
#pragma once

#include "base/buf.h"

/* In place of a kvs separator: no line holds a line break, so none is split. */
#define KVS_OPAQUE "\n"

static inline bool kvs_is_opaque(struct str separator)
{
    return str_is(separator, KVS_OPAQUE);
}

struct str opaque_token(struct arena *arena, struct str line);

/* Is this a token, or a witness's value that is made of them? */
static inline bool holds_opaque_tokens(struct str value)
{
    return str_starts(value, STR(KVS_OPAQUE));
}

/* The lines that a witness's value stands for; none if it is a real value. */
str_vec opaque_lines(struct arena *arena, struct str value);

/* The same as "'a' and 'b'". */
struct str opaque_lines_text(struct arena *arena, struct str value);
