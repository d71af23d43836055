/* The risks that a user can take knowingly, with --accept. A set of them is an unsigned. */
#pragma once

#include "base/diag.h"

enum risk {
    RISK_KVS_GUESS = 1,   /* kvs lines have the syntax that we guess */
    RISK_AS_RENDERED = 2, /* generated text is what Helm prints for the values given */
    /* What a plan or a manifest has accepted if it does not say: its release took both. */
    RISKS_UNSTATED = RISK_KVS_GUESS | RISK_AS_RENDERED,
};

/* Adds those of a list such as "kvs-guess,as-rendered", or "nothing". An unknown code is an error,
 * unless diags is NULL. */
int risks_parse(unsigned *risks, struct str list, struct location loc, struct diags *diags);

str_vec risk_codes(struct arena *arena, unsigned risks);

/* The list that risks_parse() reads. */
struct str risks_text(struct arena *arena, unsigned risks);
