/* Syntax that is valid, yet rarely means what its author thinks or is not valid in every Go. */
#pragma once

#include "base/str.h"

enum quirk_kind {
    QUIRK_OPEN_MINIMUM,     /* a{,3} is literal text */
    QUIRK_SHORT_GROUP_NAME, /* (?<name> needs Go 1.22 */
    QUIRK_NEW_CLASS_NAME,   /* \p{Letter} needs Go 1.25 */
    QUIRK_WIDENED_CLASS,    /* \pC takes unassigned code points since Go 1.25 */
    QUIRK_LOST_SCRIPT_NAME, /* Go 1.26.3 rejects \p{Old_Italic} */
    QUIRK_DOUBLE_STAR,      /* ** is just a star */
    QUIRK_BANG_CLASS,       /* [!a] does not negate */
    QUIRK_BRACES,           /* {a,b} is literal text */
    QUIRK_POSIX_CLASS,      /* [[:alpha:]] is a class and a ']' */
    QUIRK_SLASH_AFTER_STAR, /* path.Match does not backtrack over a class that took a '/' */
    QUIRK_COUNT
};

/* For each kind, its first occurrence in the pattern's text; empty without one. */
struct quirks {
    struct str found[QUIRK_COUNT];
};

/* The result borrows the text. The arena is scratch space. */
struct quirks regexp_quirks(struct arena *arena, struct str text);
struct quirks glob_quirks(struct arena *arena, struct str text);
