#include "lint/proving.h"

struct family *lint_family(struct lint *lint, unsigned reading, unsigned changed_kinds)
{
    const struct ruleset *set = lint->input->set;
    struct family *family = family_create(lint->scratch, reading, LINT_BUDGET, lint->diags);
    for (size_t i = 0; i < set->layers.count; i++) {
        const struct family_layer *home = family_add_layer(family, set->layers.items[i], AFTER);
        for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++)
            VEC_EACH (const struct rule, rule, &home->layer->rules[kind])
                family_place(family, home, rule, (condition){0}, changed_kinds >> kind & 1);
    }
    return family;
}

int lint_walk(struct lint *lint, struct family *family, const struct walk *walk,
              const char *subject)
{
    size_t errors = diag_count(lint->diags, SEVERITY_ERROR);
    if (walk_keys_under(family, STR(""), walk)) {
        lint_report(lint, LINT_UNFINISHED, NO_LOCATION,
                    "the search for %s ran out of budget on some keys, so it may have missed some",
                    subject);
        diag_set_fix(lint->diags,
                     "simplify the patterns that count many characters, such as .*-.{40}$");
    }
    return diag_count(lint->diags, SEVERITY_ERROR) > errors ? -1 : 0;
}

const char *lint_name_rule(struct lint *lint, const struct family_rule *placed)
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
    if (event->value.len)
        return str_printf(lint->scratch, "a PUT whose value holds '%.*s'", STR_ARG(event->value))
            .ptr;
    return event->type == EVENT_PUT ? "a PUT" : "a DELETE";
}
