/* The values that a site gave to its charts, as far as the lines in its dump show them. */
#pragma once

#include "rules/rule_table.h"
#include "stage/planned_lines.h"

/* A line of some chart, and the live ConfigMap in which to look for it. */
struct clue {
    const struct chart_entry *line;
    const struct rule_table *live;
    int if_present, if_absent; /* how much either speaks for the line's being on, or off */
};

typedef VEC(struct clue) clue_vec;

struct site_values {
    const bool *setting;   /* by switch of the plan */
    struct intern actions; /* a source from its first action to its last: "{{ .Values.ns }}" */
    str_vec printed;       /* what each of those comes to */
};

/* Those that explain the clues best. Where no clue says otherwise, they are the plan's. */
struct site_values site_values_infer(struct arena *arena, const struct migration *migration,
                                     const clue_vec *clues);

/* The line with the text that it has there, and active if it is rendered there. */
struct chart_entry site_values_apply(struct arena *arena, const struct migration *migration,
                                     const struct site_values *values,
                                     const struct chart_entry *line);

/* The first clue whose line is live but off under these values, or on but not live; or NULL. */
const struct clue *site_values_contradiction(struct arena *arena, const struct migration *migration,
                                             const struct site_values *values,
                                             const clue_vec *clues);
