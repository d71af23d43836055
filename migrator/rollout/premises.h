/* What a plan takes as given of every site: the baseline's namespace, name and weight, and each
 * --assume. The gates hold a site to them. */
#pragma once

#include "rollout/site_proof.h"

/* Records an error for each that the prover's site, or its chart, breaks. False if there is one.
 * Before a clean-up, a moved line that the live baseline lacks has no excuse. */
bool premises_hold(const struct prover *prover, bool is_before_cleanup);

/* The same for the identity of today's chart alone. */
bool premises_hold_in_chart(const struct migration *migration, const struct chart *chart,
                            struct diags *diags);
