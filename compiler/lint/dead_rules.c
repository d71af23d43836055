/* Rules that can never decide: repeats, and rules that others cover, alone or together. */
#include "lint/proving.h"
#include "prove/problem_builder.h"

enum { MAX_NAMED = 3 };

struct cover {
    const struct placed_rule *rule; /* NULL: no layer concludes */
    bool opposite;
};

/* What the walk has learnt of one rule. */
struct standing {
    const struct placed_rule *placed;
    VEC(struct cover) covers;
    bool some_same, some_opposite, covered_elsewhere;
    bool has_copy; /* the same line is asked before it, as with a moved line before its clean-up */
    struct str witness;
};

struct search {
    struct lint *lint;
    struct standing *standings; /* by serial */
    bool *excused;              /* likewise: it decides some key, or nothing can be said of it */
    const bool *is_guard;       /* likewise */
};

static void report_repeats(struct search *search)
{
    struct lint *lint = search->lint;
    const struct ruleset *set = lint->input->set;
    bool *excused = search->excused;
    for (size_t i = 0; i < set->layers.count; i++) {
        for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++) {
            const rule_vec *rules = &set->layers.items[i]->rules[kind];
            struct intern texts = {lint->scratch};
            index_vec firsts = {0};
            for (size_t j = 0; j < rules->count; j++, excused++) {
                size_t number = intern_add(&texts, rules->items[j].text, NULL);
                if (number >= firsts.count) {
                    VEC_PUSH(lint->scratch, &firsts, j);
                    continue;
                }
                *excused = true;
                lint_report(lint, LINT_DUPLICATE, rules->items[j].loc,
                            "'%.*s' is already in %s, on line %u", STR_ARG(rules->items[j].text),
                            kinds[kind].data_key, rules->items[firsts.items[number]].loc.line);
                diag_set_fix(lint->diags, "delete this line");
            }
        }
    }
}

static struct cover cover_of(const struct placed_rule *placed, const struct decision *decision)
{
    /* A filter that overrules an earlier candidate of the same layer would overrule this one too.
     * So the rule is dead because of that candidate, not because of the filter. */
    if (decision->candidate && decision->candidate != placed &&
        decision->rule->home == placed->home && kinds[placed->rule->kind].role == ROLE_CANDIDATE)
        return (struct cover){decision->candidate, false};
    bool ignores = kinds[placed->rule->kind].role != ROLE_CANDIDATE;
    return (struct cover){decision->rule, ignores != (decision->action == ACTION_IGNORE)};
}

static bool is_news(const struct standing *standing, struct cover cover)
{
    VEC_EACH (const struct cover, known, &standing->covers)
        if (known->rule == cover.rule)
            return false;
    return standing->covers.count <= MAX_NAMED ||
           !(cover.opposite ? standing->some_opposite : standing->some_same);
}

static void note_covers(struct search *search, struct region *region, const struct match *match)
{
    struct standing *standing = &search->standings[match->placed->serial];
    decision_vec decisions = region_decisions(region, AFTER, match->when);
    VEC_EACH (const struct decision, decision, &decisions) {
        struct cover cover = cover_of(match->placed, decision);
        struct witness witness;
        /* A guard disappears when its product is removed, and this rule is then needed again. */
        if (cover.rule && !cover.opposite && search->is_guard[cover.rule->serial] &&
            region_has_witness(region, decision->when)) {
            search->excused[match->placed->serial] = true;
            return;
        }
        standing->has_copy |= cover.rule && cover.rule->rule->kind == match->placed->rule->kind &&
                              str_eq(cover.rule->rule->text, match->placed->rule->text);
        /* Only the first cover's witness is shown. */
        bool first = !standing->covers.count;
        if (!is_news(standing, cover) ||
            !(first ? region_witness(&witness, search->lint->scratch, region, decision->when)
                    : region_has_witness(region, decision->when)))
            continue;
        if (first)
            standing->witness = witness.event.key;
        standing->placed = match->placed;
        VEC_PUSH(search->lint->scratch, &standing->covers, cover);
        *(cover.opposite ? &standing->some_opposite : &standing->some_same) = true;
        standing->covered_elsewhere |= cover.rule && cover.rule->home != match->placed->home;
    }
}

static bool has_suspect(const struct search *search, const struct region *region)
{
    VEC_EACH (const struct match, match, &region->matches)
        if (!search->excused[match->placed->serial])
            return true;
    return false;
}

static bool suspect_may_decide(struct region *region, void *context)
{
    struct search *search = context;
    region_drop_unreached(region, NULL);
    const struct placed_rule *certain = region_first_certain(region, AFTER);
    if (certain && !search->excused[certain->serial])
        search->excused[certain->serial] = region_plainly_decided_by(region, certain);
    return has_suspect(search, region);
}

static bool excuse_deciders(struct region *region, void *context)
{
    struct search *search = context;
    decision_vec decisions = region_decisions(region, AFTER, ALWAYS);
    VEC_EACH (const struct decision, decision, &decisions)
        if (decision->rule && !search->excused[decision->rule->serial])
            search->excused[decision->rule->serial] = region_has_witness(region, decision->when);
    return true;
}

static bool is_dead(const struct placed_rule *placed, const void *context)
{
    return !((const struct search *)context)->excused[placed->serial];
}

static bool dead_rule_may_match(struct region *region, void *context)
{
    struct search *search = context;
    region_drop_unreached(region, search->excused);
    return has_suspect(search, region);
}

static bool find_covers(struct region *region, void *context)
{
    struct search *search = context;
    VEC_EACH (const struct match, match, &region->matches)
        if (!search->excused[match->placed->serial])
            note_covers(search, region, match);
    return true;
}

static void excuse_region(const struct region *region, void *context)
{
    struct search *search = context;
    VEC_EACH (const struct match, match, &region->matches)
        search->excused[match->placed->serial] = true;
}

static const char *name_cover(struct lint *lint, const struct placed_rule *cover,
                              const struct placed_rule *covered)
{
    if (!cover || cover->home != covered->home)
        return cover ? lint_name_rule(lint, cover) : "no rule";
    return str_printf(lint->scratch, "%s '%.*s' (line %u)", kinds[cover->rule->kind].data_key,
                      STR_ARG(cover->rule->text), cover->rule->loc.line)
        .ptr;
}

static const char *name_covers(struct lint *lint, const struct standing *standing)
{
    str_vec names = {0};
    VEC_EACH (const struct cover, cover, &standing->covers)
        if (names.count < MAX_NAMED)
            VEC_PUSH(lint->scratch, &names,
                     str_of(name_cover(lint, cover->rule, standing->placed)));
    return str_printf(lint->scratch, "%s%s", str_join(lint->scratch, &names, ", or ").ptr,
                      standing->covers.count > MAX_NAMED ? ", or others" : "")
        .ptr;
}

static void report_dead(struct lint *lint, const struct standing *standing)
{
    const struct rule *rule = standing->placed->rule;
    bool is_filter = kinds[rule->kind].role == ROLE_FILTER, opposite = !standing->some_same;
    /* A line that is meant to hold keys back has failed if any of them is replicated. */
    bool holds_back = is_filter || (kinds[rule->kind].role == ROLE_IGNORE &&
                                    standing->covered_elsewhere && !standing->has_copy);
    enum lint_id id = opposite || (holds_back && standing->some_opposite) ? LINT_SHADOWED
                      : standing->covered_elsewhere                       ? LINT_COVERED
                                                                          : LINT_REDUNDANT;
    const char *effect = opposite ? "the opposite effect"
                         : standing->some_opposite
                             ? "the same effect on some and the opposite on others"
                             : "the same effect";
    lint_report(lint, id, rule->loc, "'%.*s' can never decide: its keys go to %s, with %s",
                STR_ARG(rule->text), name_covers(lint, standing), effect);
    lint_set_witness(lint, standing->witness);
    if (id == LINT_SHADOWED && is_filter)
        diag_set_fix(lint->diags,
                     "a filter acts only on its own layer's candidates: put a sync rule "
                     "beside it, in a layer that is asked first");
    else if (id == LINT_SHADOWED)
        diag_set_fix(
            lint->diags, "%s, or delete this line",
            standing->covered_elsewhere
                ? "move it to a ConfigMap that is asked earlier, such as NAME-override at weight 10"
                : "narrow what covers it");
    else
        diag_set_fix(lint->diags, "delete this line%s",
                     id == LINT_COVERED ? ", unless it is to take over from the other layer" : "");
}

int lint_dead_rules(struct lint *lint)
{
    size_t count = ruleset_rule_count(lint->input->set);
    const bool *is_guard = lint_guard_flags(lint);
    struct search search = {.lint = lint,
                            .standings = ARENA_ARRAY(lint->scratch, struct standing, count),
                            .excused = arena_copy(lint->scratch, is_guard, count, sizeof *is_guard),
                            .is_guard = is_guard};
    const bool *disabled = lint->input->disabled;
    lint_flag_spared(search.excused, lint);
    report_repeats(&search);
    if (disabled[LINT_SHADOWED] && disabled[LINT_COVERED] && disabled[LINT_REDUNDANT])
        return 0;

    struct problem *problem = lint_problem(lint, lint->input->reading, ~0U);
    struct lint_question question = {.subject = "dead rules",
                                     .is_open = suspect_may_decide,
                                     .ask = excuse_deciders,
                                     .give_up = excuse_region,
                                     .context = &search,
                                     .done = search.excused};
    int status = lint_walk(lint, problem, &question);
    /* Covers are costly to find, so they wait until the dead rules are known. */
    problem_mark_changed(problem, is_dead, &search);
    question.subject = "what covers dead rules";
    question.is_open = dead_rule_may_match;
    question.ask = find_covers;
    if (status == 0)
        status = lint_walk(lint, problem, &question);
    if (status != 0)
        return status; /* a rule may decide among the keys that were not reached */
    /* A pattern that matches nothing has no cover, and a lint of its own. */
    for (size_t i = 0; i < count; i++)
        if (!search.excused[i] && search.standings[i].covers.count)
            report_dead(lint, &search.standings[i]);
    return 0;
}
