#include "lint/proving.h"

#include "prove/problem_builder.h"

/* Patterns that can match anywhere make a walk cost more than linear time, so it has an end. */
enum { MAX_WALK_STEPS = 500000000, MAX_WALK_FINDINGS = 1000 };

struct problem *lint_problem(struct lint *lint, unsigned reading, unsigned changed_kinds)
{
    const struct ruleset *set = lint->input->set;
    struct problem *problem = problem_create(lint->scratch, reading, LINT_BUDGET, lint->diags);
    for (size_t i = 0; i < set->layers.count; i++) {
        const struct placed_layer *home = problem_add_layer(problem, set->layers.items[i], AFTER);
        for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++)
            VEC_EACH (const struct rule, rule, &home->layer->rules[kind])
                problem_place(problem, home, rule, (condition){0}, changed_kinds >> kind & 1);
    }
    return problem;
}

struct bounded_walk {
    const struct walk *walk;
    const struct diags *diags;
    size_t max_diag_count;
    bool stopped;
};

static bool ask_within_bounds(struct region *region, void *context)
{
    struct bounded_walk *bounded = context;
    bounded->stopped = region->problem->budget.spent > MAX_WALK_STEPS ||
                       bounded->diags->list.count >= bounded->max_diag_count;
    return !bounded->stopped && bounded->walk->ask(region, bounded->walk->context);
}

static void pass_on_give_up(const struct region *region, void *context)
{
    const struct walk *walk = ((struct bounded_walk *)context)->walk;
    if (walk->give_up)
        walk->give_up(region, walk->context);
}

int lint_walk(struct lint *lint, struct problem *problem, const struct walk *walk,
              const char *subject)
{
    size_t errors = diag_count(lint->diags, SEVERITY_ERROR);
    struct bounded_walk bounded = {.walk = walk,
                                   .diags = lint->diags,
                                   .max_diag_count = lint->diags->list.count + MAX_WALK_FINDINGS};
    size_t undecided = walk_keys_under(problem, STR(""),
                                       &(struct walk){.ask = ask_within_bounds,
                                                      .give_up = pass_on_give_up,
                                                      .context = &bounded,
                                                      .changed_only = walk->changed_only,
                                                      .done = walk->done});
    if (bounded.stopped) {
        lint_report(lint, LINT_UNFINISHED, NO_LOCATION,
                    "the search for %s stopped early: there are too many rules or findings",
                    subject);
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
