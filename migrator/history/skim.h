/* The rules that differ between two versions of a chart file. Old versions may be broken, or need
 * values that are long gone, so they are skimmed for their lines and never rendered. */
#pragma once

#include "history/history.h"

/* The result borrows the bytes. */
history_rule_vec skim_rules(struct arena *arena, struct str bytes);

/* The rules that one side has more often than the other. */
history_rule_vec skim_difference(struct arena *arena, history_rule_vec a, history_rule_vec b);

/* The rules of a that b has too. */
history_rule_vec skim_common(struct arena *arena, history_rule_vec a, history_rule_vec b);

/* A copy of a rule's text, with the namespace in place of the action that prints it. */
struct str skim_fill_namespace(struct arena *arena, struct str text, struct str release_ns);
