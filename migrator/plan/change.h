/* Something that a user could change to free an entry: in the options or in products.yaml.
 * It can be put into words, and made to a copy of a migration. */
#pragma once

#include "migration/migration.h"
#include "plan/options.h"

struct plan_change {
    size_t charted; /* the product that gets "ship: helm", or NO_INDEX */
    unsigned accepted;
    switch_test_vec assumed; /* --assume; none of them is an "or" */
    size_t max_guards;       /* --max-guards; 0 leaves it */
};

static inline bool change_only_accepts(const struct plan_change *change)
{
    return change->charted == NO_INDEX && !change->assumed.count && !change->max_guards;
}

/* Adds what --assume must say for a test to hold. False if that adds nothing. */
bool change_assume(struct plan_change *change, struct arena *arena,
                   const struct migration *migration, struct switch_test test);

/* "pass --assume a=true". */
struct phrase change_phrase(struct arena *arena, const struct migration *migration,
                            const struct plan_change *change);

/* What the user must make sure of first. May say nothing. */
struct phrase change_caveats(struct arena *arena, const struct plan_change *change);

/* The migration as it would be read after the change, not yet planned. */
struct migration change_apply(struct arena *arena, const struct migration *migration,
                              const struct plan_change *change);

/* The options as they would be read with kvs-guess accepted. False if some kvs line does not fit.
 */
bool options_with_guess(struct plan_options *options, struct arena *arena,
                        const struct migration *migration);
