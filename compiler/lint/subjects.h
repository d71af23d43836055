/* From the place of a finding back to the ConfigMap, and the rule, that it is about. */
#pragma once

#include "rules/source.h"

struct lint_subject {
    struct location loc;
    const struct source *source;
    const struct rule *rule; /* NULL for the ConfigMap as a whole */
};

typedef VEC(struct lint_subject) subject_vec;

/* Of the sources that are in force, sorted by place. */
subject_vec subjects_of(struct arena *arena, const source_vec *sources);

/* The last one that starts on that line, at that column or before it; or NULL. */
const struct lint_subject *subject_at(const subject_vec *subjects, struct location loc);
