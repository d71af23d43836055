/* "Did you mean". Offer each known word, then read best:
 *
 *     struct suggestion suggestion = {typed};
 *     suggestion_offer(&suggestion, STR("compile")); */
#pragma once

#include "base/str.h"

struct suggestion {
    struct str typed;
    struct str best; /* empty while nothing offered is close */
    size_t distance;
};

void suggestion_offer(struct suggestion *suggestion, struct str known);
