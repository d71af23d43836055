#include "plan/advice.h"

#include "base/task.h"
#include "plan/change.h"
#include "plan/plan.h"
#include "prove/pattern_store.h"

/* In the prover's steps. A trial also costs STEPS_PER_ENTRY for each entry that it has to place. */
enum { MIN_ALLOWANCE = 20000000, STEPS_PER_ENTRY = 1000 };

/* A trial that may turn out useless is made only while this many are left. */
enum { TRIALS_TO_SPARE = 32 };

enum { GUARD_LIMIT_FACTOR = 4, MAX_ADVISED_GUARDS = 256 };

enum obstacle {
    BY_GENERATED,
    BY_KVS_SYNTAX,
    BY_OVERLAP,
    BY_SWITCH,
    BY_VALUES,
    BY_GUARD_LIMIT,
    BY_OTHERS_KEYS,
    BY_PRE_SYNC_ORDER
};

/* A reason whose argument "rule" cites another line is about that line. */
static const struct {
    const char *code;
    enum obstacle obstacle;
} obstacles[] = {
    {"conditional", BY_SWITCH},           {"from-values", BY_VALUES},
    {"copies-conditional", BY_SWITCH},    {"copies-needs-chart", BY_SWITCH},
    {"copies-values", BY_VALUES},         {"too-many-guards", BY_GUARD_LIMIT},
    {"guard-too-wide", BY_OTHERS_KEYS},   {"pre-sync-order", BY_PRE_SYNC_ORDER},
    {"bypasses-generated", BY_GENERATED}, {"opaque-filter-first", BY_KVS_SYNTAX},
    {"no-guard-fits", BY_OVERLAP},        {"no-repair", BY_OVERLAP},
};

struct advisor {
    struct task *task;
    struct arena *arena; /* scratch */
    struct migration *migration;
    struct plan_options options, guessing; /* the latter with kvs-guess accepted */
    unsigned acceptable; /* the risks that are not taken yet, and could make a difference */
    phrase_vec offers;
    uint64_t allowance, spent;
    uint64_t least_cost;           /* of a trial, which is a whole plan */
    struct intern cited;           /* each entry's line and rule, in one text */
    index_vec entries;             /* by the number of that */
    struct intern changes;         /* those that were tried */
    VEC(struct plan_trial) trials; /* by the number of that */
};

static bool can_afford_trials(const struct advisor *advisor, uint64_t count)
{
    return advisor->spent + count * advisor->least_cost <= advisor->allowance;
}

static bool find_obstacle(enum obstacle *out, struct phrase reason)
{
    for (size_t i = 0; i < COUNT_OF(obstacles); i++) {
        *out = obstacles[i].obstacle;
        if (str_is(str_of(reason.code), obstacles[i].code))
            return true;
    }
    return false;
}

static struct str citation(struct arena *arena, int64_t line, struct str rule)
{
    return str_printf(arena, "%lld %.*s", (long long)line, STR_ARG(rule));
}

/* The entry that is in the way: the one that the reason cites, or else the one that stays. */
static size_t blocker_of(struct advisor *advisor, struct phrase reason, size_t entry)
{
    const struct phrase_argument *cited = phrase_argument(reason, STR("rule"));
    if (!cited || !str_is(str_of(cited->phrase.code), "baseline-rule"))
        return entry;
    const struct migration *migration = advisor->migration;
    for (size_t i = advisor->entries.count ? migration->entries.count : 0;
         i < migration->entries.count; i++) {
        const struct rule *rule = &migration->entries.items[i].line.rule;
        if (intern_add(&advisor->cited, citation(advisor->arena, rule->loc.line, rule->text),
                       NULL) == advisor->entries.count)
            VEC_PUSH(advisor->arena, &advisor->entries, i);
    }
    size_t number =
        intern_find(&advisor->cited,
                    citation(advisor->arena, phrase_argument(cited->phrase, STR("line"))->number,
                             phrase_argument(cited->phrase, STR("rule"))->text));
    return number < advisor->entries.count ? advisor->entries.items[number] : entry;
}

static size_t guard_limit(const struct advisor *advisor, const struct change *change)
{
    return change->max_guards ? change->max_guards : advisor->options.max_guards;
}

/* The product's plan after the change; NULL if there is no work left to find out. It is valid until
 * the next trial. */
static const struct plan_trial *try_change(struct advisor *advisor, const struct change *change)
{
    const struct migration *migration = advisor->migration;
    struct str words =
        phrase_text(advisor->arena, change_phrase(advisor->arena, migration, change));
    struct str key = str_printf(advisor->arena, "%zu %.*s", change->product, STR_ARG(words));
    size_t number = intern_find(&advisor->changes, key);
    if (number == INTERN_ABSENT) {
        if (!can_afford_trials(advisor, 1))
            return NULL;
        struct migration changed = change_apply(advisor->arena, migration, change);
        struct plan_trial trial =
            plan_try(advisor->arena, &changed,
                     change->accepted & RISK_KVS_GUESS ? &advisor->guessing : &advisor->options,
                     guard_limit(advisor, change));
        advisor->spent += trial.steps + migration->entries.count * STEPS_PER_ENTRY;
        number = intern_add(&advisor->changes, key, NULL);
        VEC_PUSH(advisor->arena, &advisor->trials, trial);
    }
    return &advisor->trials.items[number];
}

static const struct tried_entry *entry_after(struct advisor *advisor, const struct change *change,
                                             size_t entry)
{
    const struct plan_trial *trial = try_change(advisor, change);
    return trial ? &trial->entries[change_place_of(advisor->migration, change, entry)] : NULL;
}

/* An entry's own switches must let it through. Another line's need only be fixed, as they are. */
static bool assume_switches(struct change *change, struct advisor *advisor, size_t blocker,
                            bool is_own)
{
    const struct migration *migration = advisor->migration;
    bool added = false;
    VEC_EACH (const struct switch_test, test, &migration->entries.items[blocker].line.tests) {
        bool wanted = is_own ? test->wanted : migration->switches.items[test->switch_index].value;
        added |= change_assume(change, advisor->arena, migration,
                               (struct switch_test){test->switch_index, wanted});
        if (wanted != test->wanted)
            break; /* the line is off, whatever the later tests say */
    }
    return added;
}

static bool write_out(struct change *change, struct arena *arena, size_t blocker)
{
    VEC_EACH (const size_t, earlier, &change->written_out)
        if (*earlier == blocker)
            return false;
    VEC_PUSH(arena, &change->written_out, blocker);
    return true;
}

/* Only single keys, since a wider claim would take whole prefixes from their owners. To save
 * trials, all that lie under the entry are claimed at once; make_smallest() drops the needless. */
static bool claim_keys(struct change *change, struct advisor *advisor, const struct rule *wide,
                       const struct rule *needed)
{
    VEC_EACH (const struct str, key, &change->claims)
        if (str_eq(*key, needed->key))
            return false;
    bool is_first = !change->claims.count;
    VEC_PUSH(advisor->arena, &change->claims, needed->key);
    VEC_EACH (const struct entry, entry, &advisor->migration->entries) {
        const struct rule *rule = &entry->line.rule;
        if (is_first && !wide->pattern && rule != needed && rule->kind == KIND_SYNC_EQUAL &&
            entry->product != change->product && str_starts(rule->key, wide->key))
            VEC_PUSH(advisor->arena, &change->claims, rule->key);
    }
    return true;
}

static bool raise_guard_limit(struct change *change, const struct advisor *advisor)
{
    size_t limit = guard_limit(advisor, change);
    if (limit >= MAX_ADVISED_GUARDS)
        return false;
    change->max_guards = (limit + 1) * GUARD_LIMIT_FACTOR;
    return true;
}

static bool accept(struct change *change, const struct advisor *advisor, enum risk risk)
{
    bool is_new = advisor->acceptable & ~change->accepted & risk;
    change->accepted |= advisor->acceptable & risk;
    return is_new;
}

/* Adds the step that the reason calls for. False if there is none. */
static bool add_step(struct change *change, struct advisor *advisor, size_t entry,
                     struct phrase reason, bool may_ship_helm)
{
    enum obstacle obstacle;
    if (!find_obstacle(&obstacle, reason))
        return false;
    const struct migration *migration = advisor->migration;
    const struct product *product = &migration->products.items[change->product];
    size_t blocker = blocker_of(advisor, reason, entry);
    const struct chart_entry *line = &migration->entries.items[blocker].line;
    switch (obstacle) {
    case BY_GENERATED:
        return accept(change, advisor, RISK_AS_RENDERED);
    case BY_KVS_SYNTAX:
        return accept(change, advisor, RISK_KVS_GUESS);
    case BY_OVERLAP:
        return false;
    case BY_SWITCH:
    case BY_VALUES:
        if (may_ship_helm && line->portable && product->ship != SHIP_HELM && !change->ship_helm) {
            change->ship_helm = true;
            return true;
        }
        if (may_ship_helm && line->portable && entry_is_generated(line) &&
            accept(change, advisor, RISK_AS_RENDERED))
            return true;
        return (obstacle == BY_SWITCH &&
                assume_switches(change, advisor, blocker, blocker == entry)) ||
               (obstacle == BY_VALUES && write_out(change, advisor->arena, blocker));
    case BY_GUARD_LIMIT:
        return raise_guard_limit(change, advisor);
    case BY_OTHERS_KEYS:
        return line->rule.kind == KIND_SYNC_EQUAL &&
               claim_keys(change, advisor, &migration->entries.items[entry].line.rule, &line->rule);
    case BY_PRE_SYNC_ORDER:
        if (change->reorder)
            return false;
        struct str id =
            layer_id(advisor->arena, product->ns,
                     str_printf(advisor->arena, "%.*s-rules", STR_ARG(product_stem(product))));
        bool asked_first = !migration->baseline_weight &&
                           str_compare(id, migration_baseline_id(advisor->arena, migration)) < 0;
        change->reorder = asked_first ? TO_HEAD : TO_END;
        change->reordered = entry;
        return true;
    }
    return false;
}

/* The claims that some guard rested on: each guard's own key, or else a shorter one. */
static str_vec used_claims(struct arena *arena, const str_vec *claims, const str_vec *guard_starts)
{
    struct intern claimed = {arena};
    VEC_EACH (const struct str, key, claims)
        intern_add(&claimed, *key, NULL);
    bool *is_used = ARENA_ARRAY(arena, bool, claimed.keys.count);
    VEC_EACH (const struct str, start, guard_starts) {
        size_t number = INTERN_ABSENT;
        for (size_t len = start->len; len > 0 && number == INTERN_ABSENT; len--)
            number = intern_find(&claimed, str_slice(*start, 0, len));
        if (number != INTERN_ABSENT)
            is_used[number] = true;
    }
    str_vec used = {0};
    for (size_t i = 0; i < claimed.keys.count; i++)
        if (is_used[i])
            VEC_PUSH(arena, &used, claimed.keys.items[i]);
    return used;
}

static void limit_guards(struct change *change, const struct advisor *advisor, size_t limit)
{
    change->max_guards = limit > advisor->options.max_guards ? limit : 0;
}

/* The change must have been tried. */
static void drop_unused_limit(struct change *change, struct advisor *advisor)
{
    const struct plan_trial *trial = try_change(advisor, change);
    if (trial->guard_need < change->max_guards)
        limit_guards(change, advisor, trial->guard_need);
}

/* Drops the claims and the part of the limit that the trial did not use, which leaves its plan as
 * it is. If another entry needed a higher limit, one more trial has just this entry's. */
static void make_smallest(struct change *change, struct advisor *advisor, size_t entry)
{
    const struct plan_trial *trial = try_change(advisor, change);
    size_t own_need = entry_after(advisor, change, entry)->guard_need;
    drop_unused_limit(change, advisor);
    change->claims = used_claims(advisor->arena, &change->claims, &trial->guard_starts);
    if (own_need >= change->max_guards)
        return;
    struct change lower = *change;
    limit_guards(&lower, advisor, own_need);
    const struct tried_entry *after = entry_after(advisor, &lower, entry);
    if (after && after->moved)
        *change = lower;
}

/* Each claimed key takes guards, so a trial under the usual limit would mostly be wasted. One under
 * a higher limit takes its place, unless that limit serves only another entry. */
static void raise_limit_early(struct change *change, struct advisor *advisor, size_t entry)
{
    struct change raised = *change;
    if (!change->claims.count || change->max_guards ||
        !can_afford_trials(advisor, TRIALS_TO_SPARE) || !raise_guard_limit(&raised, advisor))
        return;
    size_t usual = advisor->options.max_guards;
    if (try_change(advisor, &raised)->guard_need <= usual ||
        entry_after(advisor, &raised, entry)->guard_need > usual)
        *change = raised;
}

struct attempt {
    enum { NO_STEP, UNTRIED, STUCK, FREED } outcome;
    struct change change;
    struct phrase reason; /* why it is stuck */
};

static struct attempt attempt_to_free(struct advisor *advisor, size_t index, bool may_ship_helm)
{
    const struct entry *entry = &advisor->migration->entries.items[index];
    struct attempt attempt = {.change = {entry->product}, .reason = entry->reason};
    while (add_step(&attempt.change, advisor, index, attempt.reason, may_ship_helm)) {
        raise_limit_early(&attempt.change, advisor, index);
        const struct tried_entry *tried = entry_after(advisor, &attempt.change, index);
        attempt.outcome = !tried ? UNTRIED : tried->moved ? FREED : STUCK;
        if (attempt.outcome == FREED)
            make_smallest(&attempt.change, advisor, index);
        if (attempt.outcome != STUCK)
            break;
        attempt.reason = tried->reason;
        if (attempt.change.claims.count)
            drop_unused_limit(&attempt.change, advisor);
    }
    return attempt;
}

static struct phrase with_advice(struct arena *arena, struct phrase reason, struct phrase advice)
{
    enum obstacle obstacle;
    reason = phrase_copy(arena, reason);
    if (find_obstacle(&obstacle, reason))
        VEC_PUSH(arena, &reason.arguments,
                 (struct phrase_argument)PHRASE_ARGUMENT("advice", phrase_copy(arena, advice)));
    return reason;
}

static struct phrase attempt_phrase(struct advisor *advisor, const struct attempt *attempt,
                                    const char *if_freed)
{
    struct arena *arena = advisor->arena;
    struct phrase change = change_phrase(arena, advisor->migration, &attempt->change);
    if (attempt->outcome == NO_STEP)
        return PLAIN_PHRASE("advice-narrow");
    if (attempt->outcome == STUCK)
        return PHRASE(arena, "advice-stuck", PHRASE_ARGUMENT("change", change),
                      PHRASE_ARGUMENT("reason", with_advice(arena, attempt->reason,
                                                            PLAIN_PHRASE("advice-narrow"))));
    return phrase_then(arena,
                       PHRASE(arena, attempt->outcome == FREED ? if_freed : "advice-untried",
                              PHRASE_ARGUMENT("change", change)),
                       change_caveats(arena, &attempt->change));
}

/* A chart of the product's own comes first, since it asks nothing of the sites. */
static struct phrase steps_for(struct advisor *advisor, size_t entry)
{
    if (!can_afford_trials(advisor, 1) &&
        str_is(str_of(advisor->migration->entries.items[entry].reason.code), "guard-too-wide"))
        return PLAIN_PHRASE(
            "advice-claim-or-narrow"); /* even listing the keys takes a pass over all */
    struct attempt with_chart = attempt_to_free(advisor, entry, true);
    struct phrase advice = attempt_phrase(advisor, &with_chart, "advice-frees");
    /* Where a chart is not enough, the way without one is longer still. */
    const struct change *change = &with_chart.change;
    if (!change->ship_helm || change->claims.count || change->reorder)
        return advice;
    struct attempt plain = attempt_to_free(advisor, entry, false);
    if (with_chart.outcome != FREED)
        return attempt_phrase(advisor, &plain, "advice-frees");
    return plain.outcome == FREED
               ? phrase_then(advisor->arena, advice,
                             attempt_phrase(advisor, &plain, "advice-also-frees"))
               : advice;
}

/* The whole plan with more risks accepted, from the fewest to the most; NULL if they make no
 * difference, or there is no work left. */
static const struct plan_trial *try_accepting(struct advisor *advisor, unsigned risks)
{
    return risks & ~advisor->acceptable ? NULL
                                        : try_change(advisor, &(struct change){NO_INDEX, risks});
}

static struct phrase advice_for(struct advisor *advisor, size_t entry)
{
    for (unsigned risks = 1; risks <= advisor->acceptable; risks++) {
        const struct plan_trial *trial = try_accepting(advisor, risks);
        if (trial && trial->entries[entry].moved)
            return attempt_phrase(advisor, &(struct attempt){FREED, {NO_INDEX, risks}},
                                  "advice-frees");
    }
    return steps_for(advisor, entry);
}

static void find_offers(struct advisor *advisor, struct arena *arena)
{
    const struct migration *migration = advisor->migration;
    size_t moved_count = 0, most = 0;
    bool has_opaque = false;
    VEC_EACH (const struct entry, entry, &migration->entries) {
        moved_count += entry->moved;
        has_opaque |= rule_is_opaque(&entry->line.rule);
    }
    advisor->guessing = advisor->options;
    if (has_opaque && options_with_guess(&advisor->guessing, advisor->arena, migration))
        advisor->acceptable |= RISK_KVS_GUESS;
    if (migration->generated.count && !(migration->accepted & RISK_AS_RENDERED))
        advisor->acceptable |= RISK_AS_RENDERED;

    for (unsigned risks = 1; risks <= advisor->acceptable; risks++) {
        const struct plan_trial *trial = try_accepting(advisor, risks);
        bool is_several = risks & (risks - 1);
        if (!trial || trial->moved_count <= moved_count + (is_several ? most : 0))
            continue;
        size_t freed = trial->moved_count - moved_count;
        most = freed > most ? freed : most;
        VEC_PUSH(arena, &advisor->offers,
                 PHRASE(arena, "accepting-frees", NUMBER_ARGUMENT("count", freed),
                        TEXT_ARGUMENT("codes", risks_text(arena, risks))));
    }
}

static void advise(struct arena *arena, void *context)
{
    struct advisor *advisor = context;
    struct arena scratch = {0};
    advisor->arena = advisor->cited.arena = advisor->changes.arena = &scratch;
    advisor->options.patterns = pattern_store_create(&scratch, true);
    find_offers(advisor, arena);
    for (size_t i = 0; i < advisor->migration->entries.count; i++) {
        struct entry *entry = &advisor->migration->entries.items[i];
        enum obstacle obstacle;
        if (!entry->moved && find_obstacle(&obstacle, entry->reason))
            entry->reason = with_advice(arena, entry->reason, advice_for(advisor, i));
    }
    arena_release(&scratch);
}

struct advisor *advice_start(struct arena *arena, const struct migration *migration,
                             const struct plan_options *options, uint64_t plan_steps)
{
    struct migration *copy = arena_copy(arena, migration, 1, sizeof *migration);
    copy->entries.items =
        arena_copy(arena, copy->entries.items, copy->entries.count, sizeof *copy->entries.items);
    copy->products.items =
        arena_copy(arena, copy->products.items, copy->products.count, sizeof *copy->products.items);
    struct advisor *advisor = ARENA_NEW(arena, struct advisor);
    *advisor = (struct advisor){.migration = copy,
                                .options = *options,
                                .allowance = MIN_ALLOWANCE + plan_steps / 4,
                                .least_cost = plan_steps + copy->entries.count * STEPS_PER_ENTRY};
    advisor->task = task_start(arena, advise, advisor);
    return advisor;
}

phrase_vec advice_finish(struct migration *migration, struct advisor *advisor)
{
    task_wait(advisor->task);
    for (size_t i = 0; i < migration->entries.count; i++)
        migration->entries.items[i].reason = advisor->migration->entries.items[i].reason;
    return advisor->offers;
}
