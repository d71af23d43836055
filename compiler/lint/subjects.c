#include "lint/subjects.h"

static int compare_lines(struct location a, struct location b)
{
    int order = a.file == b.file ? 0 : str_compare(str_of(a.file), str_of(b.file));
    return order ? order : COMPARE(a.line, b.line);
}

static int compare_subjects(const void *left, const void *right)
{
    const struct lint_subject *a = left, *b = right;
    int order = compare_lines(a->loc, b->loc);
    return order ? order : COMPARE(a->loc.column, b->loc.column);
}

subject_vec subjects_of(struct arena *arena, const source_vec *sources)
{
    subject_vec subjects = {0};
    VEC_EACH (const struct source, source, sources) {
        if (!source->layer)
            continue;
        VEC_PUSH(arena, &subjects, (struct lint_subject){source->configmap->loc, source});
        for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++)
            VEC_EACH (const struct rule, rule, &source->layer->rules[kind])
                VEC_PUSH(arena, &subjects,
                         (struct lint_subject){.loc = rule->loc, .source = source, .rule = rule});
    }
    VEC_SORT(&subjects, compare_subjects);
    return subjects;
}

const struct lint_subject *subject_at(const subject_vec *subjects, struct location loc)
{
    size_t low = 0, high = subjects->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (compare_subjects(&subjects->items[middle], &(struct lint_subject){loc}) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    const struct lint_subject *last = low ? &subjects->items[low - 1] : NULL;
    return last && loc.line && compare_lines(last->loc, loc) == 0 ? last : NULL;
}
