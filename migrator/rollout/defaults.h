/* A product's chart has the defaults that etcd-sync's had when the plan was made. Since then, the
 * owners of etcd-sync's may have changed one, or deleted it once no line used it. */
#pragma once

#include "rollout/site_proof.h"

/* The chart's line that is written as a moved entry was, but prints another text; or NULL. */
const struct chart_entry *defaults_reprinted(const struct migration *migration,
                                             const struct entry *entry, const struct chart *chart);

/* Warns of each switch and printed line of the product that comes out otherwise in this chart. */
void defaults_review(const struct prover *prover, size_t product, const struct chart *chart);
