/* Patterns that match every key, or none. */
#include "lint/proving.h"

#include "prove/compare.h"
#include "prove/key_trie.h"
#include "prove/problem_builder.h"

/* Real names hardly ever hold a line break, and ".*" is meant to be everything. */
#define USUAL_KEYS "^/registry/.+$"

/* Does adding `extra` to `base`, which may be NULL, provably sync no further key? */
static bool adds_nothing(struct lint *lint, const struct rule *base, const struct rule *extra)
{
    struct arena arena = {0};
    struct problem *problem =
        problem_create(&arena, lint->input->reading, LINT_BUDGET, lint->diags);
    problem_share_patterns(problem, lint->input->patterns);
    const struct layer *layer = layer_create(&arena, STR(""), STR(""), 0);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        const struct placed_layer *home = problem_add_layer(problem, layer, side);
        if (base)
            problem_place(problem, home, base, (condition){0}, false);
        if (side == AFTER)
            problem_place(problem, home, extra, (condition){0}, true);
    }
    struct comparison comparison = {.first_only = true, .skip_replay = true, .arena = &arena};
    compare_keys_under(&comparison, problem, STR(""));
    bool same = comparison_result(&comparison) == PROOF_SAME;
    arena_release(&arena);
    return same;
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
