/* One object, as a user names it and as a backup shows it. */
#pragma once

#include "audit/pair.h"

/* The key of "secret/NAMESPACE/NAME" or "node/NAME". A custom resource is PLURAL.GROUP or, if there
 * is a backup to look it up in, any name that its CRD gives it. store may be NULL. */
int subject_key(struct str *out, struct arena *arena, struct str name, const struct store *store,
                struct diags *diags);

struct subject_owner {
    struct owner_reference reference;
    struct str key; /* empty if its kind is not known */
    bool in_backup;
    struct verdict verdict; /* if it is in the backup */
};

struct subject {
    enum object_state state;
    VEC(struct subject_owner) owners;
    bool orphaned; /* on a standby that has just what is copied */
};

/* The key must be in the store, which the result borrows. */
struct subject subject_describe(struct arena *arena, struct decider *decider,
                                const struct store *store, struct str key);
