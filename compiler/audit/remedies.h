/* Works out the edits that should mend each finding, without the help of any other's.
 *
 * An object is saved by copying its missing owner, that owner's owner, and so on. If that cannot be
 * done, as when the standby has an owner of its own under that key, the object is no longer copied,
 * and neither is what only it keeps alive. */
#pragma once

#include "audit/edits.h"

/* Sets or clears each finding's remedy. The findings must not be sorted yet. */
void remedies_plan(struct findings *findings, struct edits *edits);
