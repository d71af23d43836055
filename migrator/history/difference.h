/* The rules that differ between two versions of a chart file. */
#pragma once

#include "chart/chart.h"

/* The rules that one side has more often than the other. */
rule_vec rules_differing(struct arena *arena, rule_vec a, rule_vec b);

/* The rules of a that b has too. */
rule_vec rules_in_both(struct arena *arena, rule_vec a, rule_vec b);
