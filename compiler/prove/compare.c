#include "prove/compare.h"

#include "prove/walk.h"

static formula sides_differ(const struct comparison *comparison, struct region *region)
{
    struct outcome_formulas before = region_outcome(region, BEFORE);
    struct outcome_formulas after = region_outcome(region, AFTER);
    formula differ = bdd_differ(region->bdd, before.replicates, after.replicates);
    if (!comparison->silence_differs)
        return differ;
    return bdd_or(region->bdd, differ, bdd_differ(region->bdd, before.concludes, after.concludes));
}

static size_t number_pair(struct comparison *comparison, const struct decision *before,
                          const struct decision *after, bool add)
{
    const struct family_rule *pair[] = {before->rule, after->rule};
    struct str key = INTERN_KEY(pair, COUNT_OF(pair));
    return add ? intern_add(&comparison->pairs, key, NULL) : intern_find(&comparison->pairs, key);
}

static bool add_difference(struct comparison *comparison, struct region *region, formula differ)
{
    struct witness witness;
    if (differ == NEVER || !region_witness(&witness, comparison->arena, region, differ))
        return false;
    number_pair(comparison, &witness.decisions[BEFORE], &witness.decisions[AFTER], true);
    VEC_PUSH(comparison->arena, &comparison->differences, witness);
    return true;
}

static bool has_enough_pairs(const struct comparison *comparison)
{
    return comparison->enough_pairs && comparison->differences.count >= comparison->enough_pairs;
}

static void add_new_pairs(struct comparison *comparison, struct region *region, formula differ)
{
    decision_vec befores = region_decisions(region, BEFORE, differ);
    VEC_EACH (const struct decision, before, &befores) {
        if (has_enough_pairs(comparison))
            return;
        decision_vec afters = region_decisions(region, AFTER, before->when);
        /* One search can rule out a whole row of pairs. */
        if (afters.count > 1 && !region_has_witness(region, before->when))
            continue;
        VEC_EACH (const struct decision, after, &afters)
            if (number_pair(comparison, before, after, false) == INTERN_ABSENT)
                add_difference(comparison, region, after->when);
    }
}

static bool is_finished(const struct comparison *comparison)
{
    return comparison->first_only && comparison_result(comparison) != PROOF_SAME;
}

static bool compare_region(struct region *region, void *context)
{
    struct comparison *comparison = context;
    if (is_finished(comparison))
        return false;
    formula differ = sides_differ(comparison, region);
    if (differ == NEVER)
        return true;
    /* Any one difference is cheap to find, and settles the answer even if a full list is not. */
    if (comparison->first_only || has_enough_pairs(comparison))
        add_difference(comparison, region, differ);
    else if (comparison->differences.count || add_difference(comparison, region, differ))
        add_new_pairs(comparison, region, differ);
    return !is_finished(comparison);
}

static void record_open_question(const struct region *region, void *context)
{
    struct comparison *comparison = context;
    struct open_question question = {str_copy(comparison->arena, region->key)};
    VEC_EACH (const struct match, match, &region->matches)
        VEC_PUSH(comparison->arena, &question.rules, match->placed);
    VEC_PUSH(comparison->arena, &comparison->open_questions, question);
}

static struct walk comparing_walk(struct comparison *comparison)
{
    comparison->pairs.arena = comparison->arena;
    return (struct walk){compare_region, record_open_question, comparison, .changed_only = true};
}

void compare_keys_under(struct comparison *comparison, struct family *family, struct str prefix)
{
    struct walk walk = comparing_walk(comparison);
    walk_keys_under(family, prefix, &walk);
}

void compare_one_key(struct comparison *comparison, struct family *family, struct str key)
{
    struct walk walk = comparing_walk(comparison);
    walk_one_key(family, key, &walk);
}

enum proof_result comparison_result(const struct comparison *comparison)
{
    if (comparison->differences.count)
        return PROOF_DIFFERENT;
    return comparison->open_questions.count ? PROOF_UNDECIDED : PROOF_SAME;
}
