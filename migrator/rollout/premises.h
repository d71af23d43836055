/* What a plan takes as given of every site: the baseline's namespace, name and weight, and each
 * --assume. The gates hold a site to them. */
#pragma once

#include "rollout/site_proof.h"

/* Records an error for each that the prover's site, or its chart, breaks. False if there is one.
 * A line that the live baseline lacks shows that an assumed switch is off there. Unless
 * is_before_cleanup is set, it may also have been cleaned up. */
bool premises_hold(const struct prover *prover, bool is_before_cleanup);

/* The same for the identity of today's chart alone. */
bool premises_hold_in_chart(const struct migration *migration, const struct chart *chart,
                            struct diags *diags);
