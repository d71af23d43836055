#include "prove/compare.h"

#include "prove/sample.h"
#include "prove/walk.h"

/* Fewer matches than this are quicker to prove than to sample. */
enum { MIN_SAMPLED_COUNT = 32 };

/* A region is costly if its sample has more matches than this. That happens when many products have
 * wide rules that act on each other. To list its pairs could take the whole budget, and the other
 * regions are no cheaper. So a comparison with max_effort takes one difference from each costly
 * region, and stops after a few of them. */
enum { MAX_CHEAP_SAMPLE_COUNT = 128, MAX_COSTLY_REGIONS = 32 };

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
    const struct placed_rule *pair[] = {before->rule, after->rule};
    struct str key = INTERN_KEY(pair, COUNT_OF(pair));
    return add ? intern_add(&comparison->pairs, key, NULL) : intern_find(&comparison->pairs, key);
}

static bool shows_difference(const struct comparison *comparison, const struct witness *witness)
{
    const struct decision *before = &witness->decisions[BEFORE],
                          *after = &witness->decisions[AFTER];
    return before->action != after->action ||
           (comparison->silence_differs && !before->rule != !after->rule);
}

/* Differ is a formula of `searched`, which is the region or its sample. */
static bool add_difference(struct comparison *comparison, struct region *region,
                           struct region *searched, formula differ)
{
    struct witness witness;
    if (differ == NEVER || !witness_find(&witness, comparison->arena, searched, differ) ||
        !witness_decide(&witness, region))
        return false;
    /* A match that the sample left out may spoil its witness. Nothing else can, short of a bug. */
    if (!shows_difference(comparison, &witness)) {
        if (searched == region)
            witness_dispute(&witness, region, "itself");
        return false;
    }
    if (!comparison->skip_replay && !witness_replay(&witness, region))
        return false;
    number_pair(comparison, &witness.decisions[BEFORE], &witness.decisions[AFTER], true);
    VEC_PUSH(comparison->arena, &comparison->differences, witness);
    comparison->effort += 1 + region->matches.count / MIN_SAMPLED_COUNT;
    return true;
}

bool comparison_is_cut(const struct comparison *comparison)
{
    return comparison->max_effort &&
           (comparison->effort >= comparison->max_effort || comparison->costly_count);
}

static void add_new_pairs(struct comparison *comparison, struct region *region, formula differ)
{
    decision_vec befores = region_decisions(region, BEFORE, differ);
    VEC_EACH (const struct decision, before, &befores) {
        if (comparison_is_cut(comparison))
            return;
        decision_vec afters = region_decisions(region, AFTER, before->when);
        /* One search can rule out a whole row of pairs. */
        if (afters.count > 1 && !region_has_witness(region, before->when))
            continue;
        VEC_EACH (const struct decision, after, &afters)
            if (number_pair(comparison, before, after, false) == INTERN_ABSENT)
                add_difference(comparison, region, region, after->when);
    }
}

static bool is_finished(const struct comparison *comparison)
{
    return (comparison->first_only && comparison_result(comparison) != PROOF_SAME) ||
           comparison->costly_count >= MAX_COSTLY_REGIONS;
}

/* True if that settles the region. That the sample has no witness says nothing of the keys that
 * the sample's missing patterns match. */
static bool compare_sample(struct comparison *comparison, struct region *region,
                           struct region *sample, bool one_will_do)
{
    if (2 * sample->matches.count > region->matches.count)
        return false;
    region_prepare(sample);
    formula differ = sides_differ(comparison, sample);
    region->covers_below = differ == NEVER;
    return differ == NEVER || (one_will_do && add_difference(comparison, region, sample, differ));
}

static void compare_whole(struct comparison *comparison, struct region *region, bool one_will_do)
{
    region_prepare(region);
    formula differ = sides_differ(comparison, region);
    region->covers_below = differ == NEVER;
    if (differ == NEVER)
        return;
    /* Any one difference is cheap to find, and settles the answer even if a full list is not. */
    if (one_will_do)
        add_difference(comparison, region, region, differ);
    else if (comparison->differences.count || add_difference(comparison, region, region, differ))
        add_new_pairs(comparison, region, differ);
}

static bool compare_region(struct region *region, void *context)
{
    struct comparison *comparison = context;
    if (is_finished(comparison))
        return false;
    struct region sample =
        region->matches.count < MIN_SAMPLED_COUNT ? *region : region_sample(region);
    bool costly = comparison->max_effort && sample.matches.count > MAX_CHEAP_SAMPLE_COUNT;
    bool one_will_do = comparison->first_only || comparison_is_cut(comparison) || costly;
    size_t count = comparison->differences.count;
    if (region->matches.count < MIN_SAMPLED_COUNT ||
        !compare_sample(comparison, region, &sample, one_will_do))
        compare_whole(comparison, region, one_will_do);
    if (!region->covers_below)
        VEC_PUSH(comparison->arena, &comparison->doubtful,
                 str_copy(comparison->arena, region->key));
    comparison->costly_count += costly && comparison->differences.count > count;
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
    return (struct walk){.ask = compare_region,
                         .give_up = record_open_question,
                         .context = comparison,
                         .changed_only = true,
                         .unprepared = true};
}

void compare_keys_under(struct comparison *comparison, struct problem *problem, struct str prefix)
{
    struct walk walk = comparing_walk(comparison);
    walk_keys_under(problem, prefix, &walk);
}

void compare_one_key(struct comparison *comparison, struct problem *problem, struct str key)
{
    struct walk walk = comparing_walk(comparison);
    walk_one_key(problem, key, &walk);
}

void compare_near_key(struct comparison *comparison, struct problem *problem, struct str key)
{
    struct walk walk = comparing_walk(comparison);
    walk_near_key(problem, key, &walk);
}

enum proof_result comparison_result(const struct comparison *comparison)
{
    if (comparison->differences.count)
        return PROOF_DIFFERENT;
    return comparison->open_questions.count ? PROOF_UNDECIDED : PROOF_SAME;
}
