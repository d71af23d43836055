/* The table of the diagnostics' codes, which is codes.txt. */
#pragma once

#include "base/diag.h"

struct code {
    struct str name, meaning;
    struct str level; /* "error", "risk", "warning" or "note" */
};
typedef VEC(struct code) code_vec;

code_vec codes_all(struct arena *arena);

/* Adds the codes of a list such as "kvs-guess,old-dump". Each must be a risk. */
int codes_accept(str_vec *accepted, struct str list, struct location loc, struct diags *diags);
