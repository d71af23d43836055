/* Runs the checks. */
#include "lint/lint.h"

#include "base/suggest.h"
#include "lint/checks.h"

/* Each row has one function. */
static const struct {
    source_check *of_source;
    line_check *of_line;
    set_check *of_set;
} checks[] = {
#define LINT(type, function, ...) {.of_##type = (function)},
#define ALSO(...)
#include "lint/table.inc"
};

int lint_disable(struct lint_input *input, struct str codes, struct diags *diags)
{
    for (struct str code; str_next(&code, &codes, ',');) {
        struct suggestion suggestion = {str_trim(code)};
        enum lint_id id = lint_of_code(suggestion.typed);
        if (id < LINT_COUNT) {
            input->disabled[id] = true;
            continue;
        }
        for (id = 0; id < LINT_COUNT; id++)
            suggestion_offer(&suggestion, str_of(lints[id].code));
        diag_error(diags, NO_LOCATION, "usage", "no lint has the code '%.*s'", STR_ARG(code));
        if (suggestion.best.len)
            return diag_fix(diags, "did you mean '%.*s'?", STR_ARG(suggestion.best));
        return diag_fix(diags, "see 'syncrules check --list-codes'");
    }
    return 0;
}

/* Drops the findings from the given one on whose codes are switched off. True if any remain. */
static bool keep_enabled(struct lint *lint, size_t first)
{
    size_t kept = first;
    for (size_t i = first; i < lint->diags->list.count; i++) {
        enum lint_id id = lint_of_code(str_of(lint->diags->list.items[i].code));
        if (id == LINT_COUNT || !lint->input->disabled[id])
            lint->diags->list.items[kept++] = lint->diags->list.items[i];
    }
    lint->diags->list.count = kept;
    return kept > first;
}

static void check_rule(struct lint *lint, struct lint_line *line)
{
    struct rule *rule = &line->rule;
    struct diags reported_before = {lint->scratch};
    if (rule_parse(rule, lint->scratch, rule->kind, rule->text, rule->loc,
                   lint->input->kvs_separator, &reported_before))
        return;
    /* The other checks of a line rest on its syntax. */
    if (rule_is_opaque(rule)) {
        lint_odd_character(lint, line);
        return;
    }
    size_t first = lint->diags->list.count;
    for (size_t i = 0; i < COUNT_OF(checks); i++)
        if (checks[i].of_line && checks[i].of_line(lint, line) && keep_enabled(lint, first))
            return;
}

/* Reads the data and not the layer, so that a rejected source's good lines are checked too. */
static void check_lines(struct lint *lint, const struct member *member)
{
    enum rule_kind kind = kind_of_data_key(member->key);
    struct str rest = member->value, text;
    for (size_t i = 0; kind < KIND_COUNT && str_next(&text, &rest, '\n'); i++) {
        bool is_rule = rule_line_trim(&text);
        struct location loc = member->line_locs ? member->line_locs[i] : member->loc;
        struct lint_line line = {{.kind = kind, .text = text, .loc = loc}, member->style};
        if (is_rule)
            check_rule(lint, &line);
        else
            lint_swallowed_rule(lint, &line);
    }
}

static void check_source(struct lint *lint, const struct source *source)
{
    for (size_t i = 0; i < COUNT_OF(checks); i++)
        if (checks[i].of_source)
            checks[i].of_source(lint, source);
    if (source->status != SOURCE_UNSELECTED)
        VEC_EACH (const struct member, member, &source->configmap->data)
            check_lines(lint, member);
}

int lint_run(const struct lint_input *input, struct diags *diags)
{
    struct arena scratch = {0}, lasting = {0};
    struct lint lint = {.input = input, .scratch = &scratch, .diags = diags, .lasting = &lasting};
    int status = 0;
    VEC_EACH (const struct source, source, input->sources) {
        check_source(&lint, source);
        arena_release(&scratch);
    }
    for (size_t i = 0; i < COUNT_OF(checks) && status >= 0; i++) {
        status = checks[i].of_set ? checks[i].of_set(&lint) : 0;
        arena_release(&scratch);
    }
    if (status >= 0)
        lint_drop_known(&lint);
    arena_release(&scratch);
    arena_release(&lasting);
    keep_enabled(&lint, 0);
    return status < 0 ? -1 : 0;
}

void lint_hint_for_key(struct str key, struct diags *diags)
{
    struct arena scratch = {0};
    struct lint lint = {.input = &(struct lint_input){0}, .scratch = &scratch, .diags = diags};
    struct lint_line line = {.rule = {.kind = KIND_SYNC_EQUAL, .text = key, .key = key}};
    if (lint_path(&lint, &line))
        VEC_LAST(&diags->list)->severity = SEVERITY_NOTE;
    arena_release(&scratch);
}
