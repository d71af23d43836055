/* The parts of a regexp that stand for one character: escapes and classes. Private to this folder.
 * Each function starts at the '\' or the '[', and returns -1 on an error. */
#pragma once

#include "pattern/scanner.h"
#include "pattern/symbol_set.h"

/* An escape for one code point, such as \n, \x41 or \. */
int regexp_escape(uint32_t *symbol, struct scanner *scanner);

/* Does \d, \s, \w, \p or one of their negations come next? */
bool regexp_at_class_escape(const struct scanner *scanner);

/* Each fills an empty set. */
int regexp_class_escape(struct symbol_set *set, struct scanner *scanner, bool fold);
int regexp_bracket_class(struct symbol_set *set, struct scanner *scanner, bool fold);

static inline bool is_digit(int byte)
{
    return byte >= '0' && byte <= '9';
}

static inline bool is_alphanumeric(int byte)
{
    return is_digit(byte) || (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z');
}
