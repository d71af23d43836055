/* What a planned ConfigMap will hold, as the pages count it. Every figure about a ConfigMap comes
 * from here, so that no two disagree. */
#pragma once

#include "stage/queries.h"

struct held_rule {
    enum rule_kind kind;
    struct str text;
    struct phrase why;
};

typedef VEC(struct held_rule) held_rule_vec;

struct configmap_contents {
    index_vec entries;     /* that this round moves there, repeated ones too */
    held_rule_vec earlier; /* the other rules that it holds already, but for guards */
    held_rule_vec guards;  /* of earlier rounds, and then of this one */
};

struct product_contents {
    struct configmap_contents *configmaps; /* as in the product */
    index_vec moved, kept;
    size_t guard_count; /* of this round */
};

struct product_contents product_contents(struct arena *arena, const struct migration *migration,
                                         struct stage *stage, const struct product *product);
