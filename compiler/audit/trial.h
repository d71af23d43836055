/* Advice is tried before it is given. All remedies are applied to the rules in memory, and the pair
 * is audited again. Their findings must be gone, and no loss may be new. Otherwise the edits that
 * are to blame are barred, and other remedies are sought. */
#pragma once

#include "audit/finding.h"

/* Gives findings the remedies that passed. Afterwards the items' verdicts and fates mean nothing.
 */
void offer_remedies(struct findings *findings, struct pair *pair, struct str kvs_separator);
