/* The risks that shape a plan, and that it remembers. A set of them is an unsigned. */
#pragma once

#include "base/diag.h"

enum risk {
    RISK_KVS_GUESS = 1,   /* kvs lines have the syntax that we guess */
    RISK_AS_RENDERED = 2, /* generated text is what Helm prints for the values given */
    /* What a plan or a manifest has accepted if it does not say: its release took both. */
    RISKS_UNSTATED = RISK_KVS_GUESS | RISK_AS_RENDERED,
};

/* Those in a list of codes, such as "kvs-guess,old-dump". */
unsigned risks_among(struct str list);

str_vec risk_codes(struct arena *arena, unsigned risks);

/* The list that risks_among() reads. */
struct str risks_text(struct arena *arena, unsigned risks);
