/* What the standby's garbage collector will do, once everything is copied.
 *
 * It deletes an object when none of its owners is there, by UID; then that object's dependents may
 * follow, and all that is in it if it is a Namespace or a CRD. An object with a finalizer is only
 * marked, so it keeps its dependents alive until some controller lets it go. The token
 * controller is followed too: it deletes a token Secret whose ServiceAccount is not there. */
#pragma once

#include "audit/finding.h"
#include "audit/pair.h"

/* Resolves every link, and sets every item's fate. */
void collector_run(struct findings *findings, struct pair *pair);
