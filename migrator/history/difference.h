/* The rules that differ between two versions of a chart file. */
#pragma once

#include "chart/chart.h"

/* The rules that one side has more often than the other. */
written_rule_vec rules_differing(struct arena *arena, written_rule_vec a, written_rule_vec b);

/* The rules of a that b has too. */
written_rule_vec rules_in_both(struct arena *arena, written_rule_vec a, written_rule_vec b);
