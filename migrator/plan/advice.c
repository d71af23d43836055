#include "plan/advice.h"

#include "plan/change.h"
#include "plan/plan.h"
#include "prove/pattern_store.h"

/* In the prover's steps. A trial also costs STEPS_PER_ENTRY for each entry that it has to place. */
enum { MIN_ALLOWANCE = 20000000, STEPS_PER_ENTRY = 1000 };

enum { GUARD_LIMIT_FACTOR = 4, MAX_ADVISED_GUARDS = 256 };

enum obstacle { BY_OTHER, BY_GENERATED, BY_KVS_SYNTAX, BY_SWITCH, BY_GUARD_LIMIT };

/* A reason whose argument "rule" cites another line is about that line. */
static const struct {
    const char *code;
    enum obstacle obstacle;
} obstacles[] = {
    {"conditional", BY_SWITCH},           {"from-values", BY_SWITCH},
    {"copies-conditional", BY_SWITCH},    {"copies-needs-chart", BY_SWITCH},
    {"copies-values", BY_SWITCH},         {"too-many-guards", BY_GUARD_LIMIT},
    {"bypasses-generated", BY_GENERATED}, {"opaque-filter-first", BY_KVS_SYNTAX},
};

struct trial {
    struct plan_change change;
    struct plan_trial plan;
};

struct advisor {
    struct arena *arena; /* scratch */
    const struct migration *migration;
    struct plan_options options, guessing; /* the latter with kvs-guess accepted */
    unsigned acceptable; /* the risks that are not taken yet, and could make a difference */
    uint64_t allowance, spent;
    uint64_t least_cost;        /* of a trial, which is a whole plan */
    struct intern changes;      /* those that were tried, in words */
    VEC(struct trial *) trials; /* by the number of that */
};

static enum obstacle obstacle_of(struct phrase reason)
{
    for (size_t i = 0; i < COUNT_OF(obstacles); i++)
        if (str_is(str_of(reason.code), obstacles[i].code))
            return obstacles[i].obstacle;
    return BY_OTHER;
}

/* The line that is in the way: the one that the reason cites, or else the one that stays. */
static const struct chart_entry *blocker_of(const struct migration *migration, struct phrase reason,
                                            const struct entry *staying)
{
    const struct phrase_argument *cited = phrase_argument(reason, STR("rule"));
    if (!cited || !str_is(str_of(cited->phrase.code), "baseline-rule"))
        return &staying->line;
    int64_t line = phrase_argument(cited->phrase, STR("line"))->number;
    VEC_EACH (const struct entry, entry, &migration->entries)
        if (entry->line.rule.loc.line == line)
            return &entry->line;
    return &staying->line;
}

/* The whole plan after the change; NULL if there is no work left to find out. */
static const struct trial *try_change(struct advisor *advisor, struct plan_change change)
{
    struct arena *arena = advisor->arena;
    const struct migration *migration = advisor->migration;
    struct str words = phrase_text(arena, change_phrase(arena, migration, &change));
    size_t number = intern_find(&advisor->changes, words);
    if (number < advisor->trials.count)
        return advisor->trials.items[number];
    /* A trial cannot be cut short, and each guard more can meet each other one. */
    uint64_t factor = change.max_guards / (advisor->options.max_guards + 1) + 1;
    if (advisor->spent + advisor->least_cost * factor * factor > advisor->allowance)
        return NULL;
    struct migration changed = change_apply(arena, migration, &change);
    struct trial *trial = ARENA_NEW(arena, struct trial);
    trial->plan = plan_try(
        arena, &changed, change.accepted & RISK_KVS_GUESS ? &advisor->guessing : &advisor->options,
        change.max_guards ? change.max_guards : advisor->options.max_guards);
    trial->change = change;
    /* The plan is the same down to the limit that it needed. */
    if (trial->plan.guard_need < change.max_guards)
        trial->change.max_guards =
            trial->plan.guard_need > advisor->options.max_guards ? trial->plan.guard_need : 0;
    advisor->spent += trial->plan.steps + migration->entries.count * STEPS_PER_ENTRY;
    intern_add(&advisor->changes, words, NULL);
    VEC_PUSH(arena, &advisor->trials, trial);
    return trial;
}

/* Only as they are, since turning one changes replication; and not where sites can say otherwise.
 */
static bool assume_switches(struct plan_change *change, const struct advisor *advisor,
                            const struct chart_entry *blocker)
{
    const struct migration *migration = advisor->migration;
    bool added = false;
    VEC_EACH (const struct switch_test, test, &blocker->tests) {
        bool value = migration->switches.items[test->switch_index].value;
        added |= !migration->sites.count &&
                 change_assume(change, advisor->arena, migration,
                               (struct switch_test){test->switch_index, value});
        if (value != test->wanted)
            break; /* the line is off, whatever the later tests say */
    }
    return added;
}

static bool accept(struct plan_change *change, const struct advisor *advisor, enum risk risk)
{
    bool is_new = advisor->acceptable & ~change->accepted & risk;
    change->accepted |= advisor->acceptable & risk;
    return is_new;
}

/* Adds the step that the reason calls for. False if there is none. */
static bool add_step(struct plan_change *change, const struct advisor *advisor,
                     const struct entry *entry, struct phrase reason)
{
    const struct product *product = &advisor->migration->products.items[entry->product];
    size_t limit = change->max_guards ? change->max_guards : advisor->options.max_guards;
    switch (obstacle_of(reason)) {
    case BY_OTHER:
        return false;
    case BY_GENERATED:
        return accept(change, advisor, RISK_AS_RENDERED);
    case BY_KVS_SYNTAX:
        return accept(change, advisor, RISK_KVS_GUESS);
    case BY_GUARD_LIMIT:
        change->max_guards = (limit + 1) * GUARD_LIMIT_FACTOR;
        return limit < MAX_ADVISED_GUARDS;
    case BY_SWITCH:
        break;
    }
    /* A chart of the product's own comes first, since it asks nothing of the sites. */
    const struct chart_entry *blocker = blocker_of(advisor->migration, reason, entry);
    if (blocker->portable && product->ship != SHIP_HELM && !product->deploy.len &&
        change->charted == NO_INDEX) {
        change->charted = entry->product;
        return true;
    }
    return (blocker->portable && entry_is_generated(blocker) &&
            accept(change, advisor, RISK_AS_RENDERED)) ||
           assume_switches(change, advisor, blocker);
}

/* NULL if no change is known to free it. */
static const struct trial *free_entry(struct advisor *advisor, size_t index)
{
    const struct entry *entry = &advisor->migration->entries.items[index];
    VEC_EACH (struct trial *const, known, &advisor->trials)
        if (change_only_accepts(&(*known)->change) && (*known)->plan.entries[index].moved)
            return *known;
    struct plan_change change = {.charted = NO_INDEX};
    for (struct phrase reason = entry->reason; add_step(&change, advisor, entry, reason);) {
        const struct trial *trial = try_change(advisor, change);
        if (!trial || trial->plan.entries[index].moved)
            return trial;
        reason = trial->plan.entries[index].reason;
        VEC_UNSHARE(advisor->arena, &change.assumed); /* the trial keeps its own */
    }
    return NULL;
}

static void try_risks(struct advisor *advisor)
{
    const struct migration *migration = advisor->migration;
    bool has_opaque = false;
    VEC_EACH (const struct entry, entry, &migration->entries)
        has_opaque |= rule_is_opaque(&entry->line.rule);
    advisor->guessing = advisor->options;
    if (has_opaque && options_with_guess(&advisor->guessing, advisor->arena, migration))
        advisor->acceptable |= RISK_KVS_GUESS;
    if (migration->generated.count && !(migration->accepted & RISK_AS_RENDERED))
        advisor->acceptable |= RISK_AS_RENDERED;
    for (unsigned risks = 1; risks <= advisor->acceptable; risks++)
        if (!(risks & ~advisor->acceptable))
            try_change(advisor, (struct plan_change){.charted = NO_INDEX, .accepted = risks});
}

static struct phrase in_words(struct arena *arena, const struct migration *migration,
                              const char *code, const struct trial *trial, size_t freed_count)
{
    return phrase_then(
        arena,
        PHRASE(arena, code, NUMBER_ARGUMENT("count", freed_count),
               PHRASE_ARGUMENT("change", change_phrase(arena, migration, &trial->change))),
        change_caveats(arena, &trial->change));
}

struct phrase advise(struct migration *migration, struct arena *arena,
                     const struct plan_options *options, uint64_t plan_steps)
{
    struct arena scratch = {0};
    struct advisor advisor = {.arena = &scratch,
                              .migration = migration,
                              .options = *options,
                              .allowance = MIN_ALLOWANCE + 2 * plan_steps,
                              .least_cost = plan_steps + migration->entries.count * STEPS_PER_ENTRY,
                              .changes = {&scratch}};
    size_t moved_count = 0;
    advisor.options.patterns = pattern_store_create(&scratch, true);
    try_risks(&advisor);
    for (size_t i = 0; i < migration->entries.count; i++) {
        struct entry *entry = &migration->entries.items[i];
        const struct trial *trial =
            !entry->moved && entry->owner == OWNER_PRODUCT ? free_entry(&advisor, i) : NULL;
        moved_count += entry->moved;
        if (!trial)
            continue;
        entry->reason = phrase_copy(arena, entry->reason);
        VEC_PUSH(arena, &entry->reason.arguments,
                 (struct phrase_argument)PHRASE_ARGUMENT(
                     "advice", in_words(arena, migration, "advice-frees", trial, 1)));
    }
    const struct trial *best = NULL;
    VEC_EACH (struct trial *const, trial, &advisor.trials)
        if ((*trial)->plan.moved_count > (best ? best->plan.moved_count : moved_count))
            best = *trial;
    struct phrase offer = best ? in_words(arena, migration, "advice-frees-most", best,
                                          best->plan.moved_count - moved_count)
                               : (struct phrase){0};
    arena_release(&scratch);
    return offer;
}
