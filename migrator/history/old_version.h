/* The rules that differ between two versions of a chart file. Old versions may be broken, or need
 * values that are long gone, so their rule lines are picked out as text, and never rendered. */
#pragma once

#include "rules/kind.h"

struct history_rule {
    enum rule_kind kind;
    struct str text; /* as it is written, but for the release's namespace; valid UTF-8 */
};

typedef VEC(struct history_rule) history_rule_vec;

/* The result borrows the bytes. */
history_rule_vec old_version_rules(struct arena *arena, struct str bytes);

/* The rules that one side has more often than the other. */
history_rule_vec rules_differing(struct arena *arena, history_rule_vec a, history_rule_vec b);

/* The rules of a that b has too. */
history_rule_vec rules_in_both(struct arena *arena, history_rule_vec a, history_rule_vec b);

/* A copy of a rule's text, with the namespace in place of the action that prints it. */
struct str fill_in_namespace(struct arena *arena, struct str text, struct str release_ns);
