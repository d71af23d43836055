/* A product takes only what is its own. A guard that replicates is asked before the platform's
 * later ignore lines, so one that reached over the platform's keys would disable them for good. */
#pragma once

#include "plan/draft.h"

/* True if the guard replicates nothing, or only keys that its product claims by prefix, group or
 * namespace, or that one of its moved lines other than kvs matches. */
bool guard_keeps_to_own_keys(const struct draft *draft, const struct draft_guard *guard);

/* Does `own` match every key that the rule does? False for a kvs line, and where it is hard to
 * tell.
 */
bool rule_covers(struct arena *scratch, const struct rule *own, const struct rule *rule);
