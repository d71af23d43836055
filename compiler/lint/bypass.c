/* A migrated layer should act as its lines did in the baseline. It stops doing so when the baseline
 * gains a line that the layer has no guard for.
 *
 * The side BEFORE is the unsplit baseline, with the migrated layers' lines put back, other than
 * guards. AFTER is the layers as they are. */
#include "lint/proving.h"

#include "prove/compare.h"
#include "prove/problem_builder.h"
#include "rules/guard_notes.h"
#include "rules/marks.h"

#include <assert.h>

enum { MAX_EFFORT = 1000 };

struct search {
    struct lint *lint;
    struct problem *problem;
    struct intern teams;
    VEC(const struct layer *) homes; /* by serial: the layer that the rule really stands in */
    struct intern reported;          /* pairs of a baseline rule and a layer */
    struct intern places;            /* of the baseline rules among them */
};

static void place_layer(struct search *search, const struct layer *layer,
                        const struct placed_layer *baseline)
{
    struct lint *lint = search->lint;
    bool migrated = layer_is_migrated(layer, &search->teams);
    guard_note_vec notes = guard_notes_read(lint->scratch, layer->guard_notes);
    const struct placed_layer *homes[SIDE_COUNT] = {
        migrated || layer->is_baseline ? baseline
                                       : problem_add_layer(search->problem, layer, BEFORE),
        problem_add_layer(search->problem, layer, AFTER)};
    for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++) {
        VEC_EACH (const struct rule, rule, &layer->rules[kind]) {
            /* A guard whose original's layer was not given has to stand in for that original. */
            const struct guard_note *note = guard_note_find(&notes, kind, rule->text);
            bool is_copy = note && ruleset_find(lint->input->set, note->home);
            for (enum side side = is_copy ? AFTER : BEFORE; side < SIDE_COUNT; side++) {
                problem_place(search->problem, homes[side], rule, (condition){0}, migrated);
                VEC_PUSH(lint->scratch, &search->homes, layer);
            }
        }
    }
}

static const struct layer *home_of(const struct search *search, const struct placed_rule *placed)
{
    assert(!placed || (search->homes.items && placed->serial < search->homes.count));
    return placed ? search->homes.items[placed->serial] : NULL;
}

static bool is_baseline_rule(const struct search *search, const struct placed_rule *placed)
{
    return placed && home_of(search, placed)->is_baseline;
}

/* The rule that decides, or else the candidate that it overrules, if that is a migrated one. */
static const struct placed_rule *migrated_rule(const struct search *search,
                                               const struct decision *decision)
{
    if (decision->rule && layer_is_migrated(home_of(search, decision->rule), &search->teams))
        return decision->rule;
    if (decision->candidate &&
        layer_is_migrated(home_of(search, decision->candidate), &search->teams))
        return decision->candidate;
    return NULL;
}

static struct str place_of(struct arena *arena, struct location loc)
{
    return str_printf(arena, "%s:%u:%u", loc.file ? loc.file : "", loc.line, loc.column);
}

static void report(struct search *search, const struct witness *witness)
{
    struct lint *lint = search->lint;
    const struct decision *unsplit = &witness->decisions[BEFORE],
                          *actual = &witness->decisions[AFTER];
    bool bypassed = is_baseline_rule(search, unsplit->rule);
    const struct placed_rule *theirs = bypassed ? unsplit->rule : actual->rule;
    const struct placed_rule *ours = migrated_rule(search, bypassed ? actual : unsplit);
    if (!ours || !is_baseline_rule(search, theirs))
        return;
    const struct layer *layer = home_of(search, ours);
    const void *pair[] = {theirs->rule, layer};
    bool added;
    intern_add(&search->reported, INTERN_KEY(pair, COUNT_OF(pair)), &added);
    intern_add(&search->places,
               place_of(lint->scratch, bypassed ? theirs->rule->loc : ours->rule->loc), NULL);
    struct str line = known_line(lint->scratch, lints[LINT_BYPASSED_BASELINE].code, theirs->rule);
    struct intern known = known_lines(lint->scratch, layer->known);
    if (!added || intern_find(&known, line) != INTERN_ABSENT)
        return;
    lint_report(lint, LINT_BYPASSED_BASELINE, ours->rule->loc,
                "'%.*s' %s %s: %s gets %s, where one unsplit baseline would give %s",
                STR_ARG(ours->rule->text), bypassed ? "bypasses" : "is bypassed by",
                lint_name_rule(lint, theirs), lint_name_event(lint, &witness->event),
                action_name(actual->action), action_name(unsplit->action));
    lint_set_witness(lint, witness->event.key);
    diag_set_fix(
        lint->diags,
        "run 'syncrules refresh' with the baseline from before that line; if this is meant, "
        "add '%s' to the annotation " ANNOTATION_KNOWN,
        line.ptr);
}

static bool calls_dead(const struct diag *diag)
{
    enum lint_id id = lint_of_code(str_of(diag->code));
    return id == LINT_SHADOWED || id == LINT_COVERED || id == LINT_REDUNDANT;
}

static bool is_wanted(const struct lint *lint)
{
    bool wanted = !lint->input->disabled[LINT_BYPASSED_BASELINE];
    VEC_EACH (const struct diag, diag, &lint->diags->list)
        wanted |= calls_dead(diag) && !lint->input->disabled[lint_of_code(str_of(diag->code))];
    return wanted;
}

/* A bypassed line may look dead, but deleting it would give up what it was written for. */
static void withdraw_advice(struct search *search)
{
    struct diags *diags = search->lint->diags;
    size_t kept = 0;
    VEC_EACH (const struct diag, diag, &diags->list) {
        if (!calls_dead(diag) || intern_find(&search->places, place_of(search->lint->scratch,
                                                                       diag->loc)) == INTERN_ABSENT)
            diags->list.items[kept++] = *diag;
    }
    diags->list.count = kept;
}

int lint_bypasses(struct lint *lint)
{
    const struct lint_input *input = lint->input;
    struct search search = {.lint = lint,
                            .teams = migrated_teams(lint->scratch, input->set),
                            .reported = {lint->scratch},
                            .places = {lint->scratch}};
    if (!search.teams.keys.count || !ruleset_baseline(input->set) || !is_wanted(lint))
        return 0;
    size_t errors = diag_count(lint->diags, SEVERITY_ERROR);
    search.problem = problem_create(lint->scratch, input->reading, LINT_BUDGET, lint->diags);
    problem_share_patterns(search.problem, input->patterns);
    const struct placed_layer *baseline =
        problem_add_layer(search.problem, ruleset_baseline(input->set), BEFORE);
    VEC_EACH (const struct layer *const, layer, &input->set->layers)
        place_layer(&search, *layer, baseline);

    struct comparison comparison = {.max_effort = MAX_EFFORT, .arena = lint->scratch};
    compare_keys_under(&comparison, search.problem, STR(""));
    int status = diag_count(lint->diags, SEVERITY_ERROR) > errors ? -1 : 0;
    VEC_EACH (const struct witness, witness, &comparison.differences)
        report(&search, witness);
    withdraw_advice(&search);
    if (!input->disabled[LINT_BYPASSED_BASELINE] &&
        (comparison.open_questions.count || comparison_is_cut(&comparison))) {
        diag_risk(lint->diags, NO_LOCATION, "bypass-unknown",
                  "the search for bypassed lines did not finish, so it may have missed some");
        diag_set_fix(lint->diags, "check a few layers at a time, with the baseline");
    }
    return status;
}
