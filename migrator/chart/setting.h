/* What is known of a chart's switches on one site. Nothing is guessed: a switch is known only if
 * the site's values give it, or if every setting that could print the site's lines agrees on it. */
#pragma once

#include "chart/chart.h"
#include "rules/rule_table.h"

enum presence { PRESENCE_UNKNOWN, PRESENCE_ON, PRESENCE_OFF };

struct setting {
    const struct chart_switch *switches;
    enum presence *truths;        /* by switch */
    VEC(switch_test_vec) failing; /* in each of these, some test fails */
};

/* From the lines that a ConfigMap has. A literal line that nothing else could have printed shows
 * that its tests hold. One that is missing shows that they do not, unless may_be_gone, which is by
 * entry and may be NULL, says that it can have left for another reason. */
struct setting setting_shown(struct arena *arena, const struct chart *chart,
                             const struct rule_table *live, const bool *may_be_gone);

/* From the chart as the site's values render it. */
struct setting setting_rendered(struct arena *arena, const struct chart *chart,
                                const struct chart *rendering);

/* Is a line with these tests there? An assumption counts where nothing is known. */
enum presence setting_presence(const struct setting *setting, switch_test_vec tests);

/* An entry that shows an assumed switch to be set otherwise, or NULL. *assumed then gets that
 * switch. */
const struct chart_entry *setting_contradiction(size_t *assumed, const struct setting *setting,
                                                const struct chart *chart);
