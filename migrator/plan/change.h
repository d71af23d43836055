/* Something that a user could change to free an entry: in the options, products.yaml or the chart.
 * It can be put into words, and made to a copy of a migration. */
#pragma once

#include "plan/options.h"
#include "stage/migration.h"

struct change {
    size_t product; /* NO_INDEX for all, if it only accepts risks */
    unsigned accepted;
    bool ship_helm;
    switch_test_vec assumed; /* --assume; none of them is an "or" */
    size_t max_guards;       /* --max-guards; 0 leaves it */
    index_vec written_out;   /* entries that become literal text */
    str_vec claims;          /* keys, for the product's prefixes */
    enum { NOT_REORDERED, TO_HEAD, TO_END } reorder;
    size_t reordered; /* the pre-sync entry that goes there */
};

/* Adds what --assume must say for a test to hold. False if that adds nothing. */
bool change_assume(struct change *change, struct arena *arena, const struct migration *migration,
                   struct switch_test test);

/* "pass --assume a=true and write line 7 out...". It says nothing for an empty change. */
struct phrase change_phrase(struct arena *arena, const struct migration *migration,
                            const struct change *change);

/* What the user must make sure of first. May say nothing. */
struct phrase change_caveats(struct arena *arena, const struct change *change);

/* The migration as it would be read after the change, not yet planned. So that planning it is
 * quick, the entries that the change does not concern belong to the platform. */
struct migration change_apply(struct arena *arena, const struct migration *migration,
                              const struct change *change);

/* The options as they would be read with kvs-guess accepted. False if some kvs line does not fit.
 */
bool options_with_guess(struct plan_options *options, struct arena *arena,
                        const struct migration *migration);

/* Where an entry stands in that migration. Only a reordered one is asked for after a reordering. */
size_t change_place_of(const struct migration *migration, const struct change *change,
                       size_t entry);
