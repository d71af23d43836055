/* What a '(' opens in a regexp. Private to this folder. */
#pragma once

#include "pattern/scanner.h"

enum { FLAG_FOLD = 1, FLAG_MULTI_LINE = 2, FLAG_DOT_NEWLINE = 4, FLAG_UNGREEDY = 8 };

enum group_kind { GROUP_CAPTURING, GROUP_PLAIN, GROUP_FLAGS_ONLY };

/* Reads "(", "(?P<name>", "(?flags:" or "(?flags)", and updates *flags. */
int regexp_group_opening(enum group_kind *kind, unsigned *flags, struct scanner *scanner);
