#include "lint/proving.h"

#include "lint/parts.h"
#include "prove/problem_builder.h"
#include "prove/walk.h"

#include <assert.h>

/* Patterns that can match anywhere make a walk cost more than linear time, so it has an end. */
enum { MAX_WALK_STEPS = 500000000 };

static bool is_of_kinds(const struct placed_rule *placed, const void *kind_bits)
{
    return *(const unsigned *)kind_bits >> placed->rule->kind & 1;
}

struct problem *lint_problem(struct lint *lint, unsigned reading, unsigned changed_kinds)
{
    const struct ruleset *set = lint->input->set;
    if (!lint->problem) {
        lint->problem = problem_create(lint->lasting, reading, LINT_BUDGET, lint->diags);
        problem_share_patterns(lint->problem, lint->input->patterns);
        for (size_t i = 0; i < set->layers.count; i++)
            problem_place_layer(lint->problem, set->layers.items[i], AFTER, (condition){0}, false);
        lint->families = families_create(lint->problem);
    }
    assert(lint->problem->layers.count == set->layers.count);
    lint->problem->reading = reading;
    problem_renew_budget(lint->problem);
    problem_mark_changed(lint->problem, is_of_kinds, &changed_kinds);
    return lint->problem;
}

bool *lint_flag_spared(bool *flags, const struct lint *lint)
{
    bool *flag = flags;
    VEC_EACH (const struct layer *const, layer, &lint->input->set->layers)
        for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++)
            for (size_t i = 0; i < (*layer)->rules[kind].count; i++)
                *flag++ |= lint_spares(lint, *layer);
    return flags;
}

struct bounded_walk {
    const struct lint_question *question;
    struct families *families;
    bool stopped;
};

static bool ask_within_bounds(struct region *region, void *context)
{
    struct bounded_walk *bounded = context;
    region->problem->budget.spent += region->matches.count;
    bounded->stopped = region->problem->budget.spent > MAX_WALK_STEPS;
    return !bounded->stopped && region_ask_in_parts(region, bounded->question, bounded->families);
}

static void pass_on_give_up(const struct region *region, void *context)
{
    const struct lint_question *question = ((struct bounded_walk *)context)->question;
    if (question->give_up)
        question->give_up(region, question->context);
}

int lint_walk(struct lint *lint, struct problem *problem, const struct lint_question *question)
{
    const char *subject = question->subject;
    size_t errors = diag_count(lint->diags, SEVERITY_ERROR);
    struct bounded_walk bounded = {question, lint->families};
    size_t undecided = walk_keys_under(problem, STR(""),
                                       &(struct walk){.ask = ask_within_bounds,
                                                      .give_up = pass_on_give_up,
                                                      .context = &bounded,
                                                      .changed_only = true,
                                                      .done = question->done,
                                                      .unprepared = true});
    if (bounded.stopped) {
        lint_report(lint, LINT_UNFINISHED, NO_LOCATION,
                    "the search for %s stopped early: there are too many rules", subject);
        diag_set_fix(lint->diags, "check a few layers at a time, with the baseline");
    } else if (undecided) {
        lint_report(lint, LINT_UNFINISHED, NO_LOCATION,
                    "the search for %s ran out of budget on some keys, so it may have missed some",
                    subject);
        diag_set_fix(lint->diags,
                     "simplify the patterns that count many characters, such as .*-.{40}$");
    }
    return diag_count(lint->diags, SEVERITY_ERROR) > errors ? -1 : bounded.stopped;
}

const char *lint_name_rule(struct lint *lint, const struct placed_rule *placed)
{
    const struct rule *rule = placed->rule;
    struct str place = location_text(lint->scratch, rule->loc);
    return str_printf(lint->scratch, "%s '%.*s' (%s%s%.*s)", kinds[rule->kind].data_key,
                      STR_ARG(rule->text), placed->home->layer->id.ptr, place.len ? ", " : "",
                      STR_ARG(place))
        .ptr;
}

const char *lint_name_event(struct lint *lint, const struct event *event)
{
    if (holds_opaque_tokens(event->value))
        return str_printf(lint->scratch, "a PUT that matches %s",
                          opaque_lines_text(lint->scratch, event->value).ptr)
            .ptr;
    if (event->value.len)
        return str_printf(lint->scratch, "a PUT whose value holds '%.*s'", STR_ARG(event->value))
            .ptr;
    return event->type == EVENT_PUT ? "a PUT" : "a DELETE";
}
