/* Patterns that match every key, or none. */
#include "lint/proving.h"

#include "prove/diff.h"
#include "prove/key_trie.h"

/* Real names hardly ever hold a line break, and ".*" is meant to be everything. */
#define USUAL_KEYS "^/registry/.+$"

/* Does adding `extra` to `base`, which may be NULL, provably sync no further key? */
static bool adds_nothing(struct lint *lint, const struct rule *base, const struct rule *extra)
{
    struct arena arena = {0};
    struct ruleset sets[SIDE_COUNT] = {0};
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        struct layer *layer = layer_create(&arena, STR(""), STR(""), 0);
        if (base)
            VEC_PUSH(&arena, &layer->rules[base->kind], *base);
        if (side == AFTER)
            VEC_PUSH(&arena, &layer->rules[extra->kind], *extra);
        ruleset_put(&sets[side], &arena, layer);
    }
    struct diff diff = diff_rulesets(&arena, &sets[BEFORE], &sets[AFTER], lint->input->reading,
                                     LINT_BUDGET, lint->diags);
    arena_release(&arena);
    return diff.result == PROOF_SAME;
}

bool lint_pattern_reach(struct lint *lint, const struct lint_line *line)
{
    const struct rule *rule = &line->rule;
    if (!rule->pattern)
        return false;
    if (adds_nothing(lint, NULL, rule)) {
        lint_report(lint, LINT_MATCHES_NOTHING, rule->loc, "'%.*s' matches no key at all",
                    STR_ARG(rule->text));
        return lint_fix(
            lint, "look for an empty class, or a ^ or $ in the middle; else delete this line");
    }
    struct rule usual;
    if (!str_starts(USUAL_KEY_START, pattern_literal_start(lint->scratch, rule->pattern)) ||
        rule_parse(&usual, lint->scratch, KIND_SYNC_REGEXP, STR(USUAL_KEYS), NO_LOCATION, STR(""),
                   lint->diags) < 0 ||
        !adds_nothing(lint, rule, &usual))
        return false;
    lint_report(lint, LINT_MATCHES_EVERYTHING, rule->loc,
                "'%.*s' matches every key under /registry/", STR_ARG(rule->text));
    lint_set_witness(lint, STR("/registry/secrets/kube-system/x"));
    return lint_fix(
        lint,
        "look for a stray |, or a part that may be empty; a regexp needs only to occur in the key");
}
