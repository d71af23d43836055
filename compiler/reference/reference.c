#include "reference/reference.h"

#include "reference/pcre_matcher.h"
#include "reference/tree_matcher.h"

struct reference {
    struct pcre_matcher *matcher;
    struct diags *diags;
};

struct reference *reference_create(struct arena *arena, struct diags *diags)
{
    struct reference *reference = ARENA_NEW(arena, struct reference);
    *reference = (struct reference){pcre_matcher_create(arena), diags};
    return reference;
}

static int pattern_matches(struct reference *reference, const struct rule *rule, struct str key,
                           unsigned reading)
{
    const struct pattern *pattern = rule_pattern(rule, reading);
    enum pcre_result result = pcre_matcher_run(reference->matcher, pattern, key);
    if (result == PCRE_FAILED)
        return diag_error(reference->diags, rule->loc, "pattern-engine", "PCRE2 failed on '%.*s'",
                          STR_ARG(rule->text));
    return result == PCRE_TOO_LARGE ? tree_matches(pattern, key) : result == PCRE_MATCH;
}

int reference_rule_matches(struct reference *reference, const struct rule *rule,
                           const struct event *event, unsigned reading)
{
    switch (rule_match(rule)) {
    case MATCH_EQUAL:
        return str_eq(event->key, rule->key);
    case MATCH_PREFIX:
        return str_starts(event->key, rule->key);
    case MATCH_KVS:
        return str_starts(event->key, rule->key) && str_contains(event->value, rule->substring);
    default:
        return pattern_matches(reference, rule, event->key, reading);
    }
}

/* Sets *found to the first rule that matches, and leaves it alone if none does. */
static int find_match(const struct rule **found, struct reference *reference, const rule_vec *rules,
                      const struct event *event, unsigned reading)
{
    VEC_EACH (const struct rule, rule, rules) {
        int matches = reference_rule_matches(reference, rule, event, reading);
        if (matches < 0)
            return -1;
        if (matches) {
            *found = rule;
            break;
        }
    }
    return 0;
}

/* Would a matching filter conclude, in a layer where this ignore or candidate (or none) matched? */
static bool filter_counts(const struct rule *first, enum event_type type, unsigned reading)
{
    if (!first)
        return reading & READING_FILTER_CONCLUDES;
    if (kinds[first->kind].role == ROLE_IGNORE)
        return false;
    if (reading & READING_EQUAL_IS_FINAL && first->kind == KIND_SYNC_EQUAL)
        return false;
    if (reading & READING_NARROW_EXEMPTION && type == EVENT_DELETE)
        return first->kind == KIND_DELETE_PREFIX;
    return true;
}

int reference_ask_layer(struct layer_answer *answer, struct reference *reference,
                        const struct layer *layer, const struct event *event, unsigned reading)
{
    const struct rule *first = NULL, *filter = NULL;
    *answer = (struct layer_answer){0};
    for (enum rule_kind kind = 0; kind < KIND_COUNT && !first; kind++)
        if (kinds[kind].applies[event->type] && kinds[kind].role != ROLE_FILTER &&
            find_match(&first, reference, &layer->rules[kind], event, reading))
            return -1;
    if (filter_counts(first, event->type, reading) &&
        find_match(&filter, reference, &layer->rules[kind_filter(event->type)], event, reading))
        return -1;

    const struct rule *rule = filter ? filter : first;
    bool replicates = rule && kinds[rule->kind].role == ROLE_CANDIDATE;
    answer->first = first;
    answer->verdict =
        (struct verdict){.action = replicates ? action_replicating(event->type) : ACTION_IGNORE,
                         .layer = rule ? layer : NULL,
                         .rule = rule};
    return 0;
}

static int decide_known(struct verdict *verdict, struct reference *reference,
                        const struct ruleset *set, const struct event *event, unsigned reading)
{
    struct layer_answer answer = {.verdict.action = ACTION_IGNORE};
    int status = 0;
    for (size_t i = 0; i < set->layers.count && !status && !answer.verdict.layer; i++)
        status = reference_ask_layer(&answer, reference, set->layers.items[i], event, reading);
    *verdict = answer.verdict;
    return status;
}

/* The empty string, and the substrings of the kvs rules that apply to the key. */
static str_vec substrings_for(struct arena *arena, const rule_vec *rules, struct str key)
{
    str_vec substrings = {0};
    VEC_PUSH(arena, &substrings, STR(""));
    VEC_EACH (const struct rule, rule, rules)
        if (str_starts(key, rule->key))
            VEC_PUSH(arena, &substrings, rule->substring);
    return substrings;
}

/* For a layer to conclude, a value must hold at most two substrings, a candidate's and a filter's;
 * all else that it takes is that other substrings are absent. So whatever action some value gets,
 * a value made of just those two gets as well. They are joined by a byte that no rule holds. */
static int forget_if_value_matters(struct verdict *verdict, struct reference *reference,
                                   const struct ruleset *set, struct event event, unsigned reading,
                                   struct arena *scratch)
{
    struct buf value = {scratch};
    VEC_EACH (const struct layer *const, layer, &set->layers) {
        str_vec candidates = substrings_for(scratch, &(*layer)->rules[KIND_SYNC_KVS], event.key);
        str_vec filters = substrings_for(scratch, &(*layer)->rules[KIND_IGNORE_KVS], event.key);
        /* Pair 0 is the empty value, which has been tried. */
        for (size_t pair = 1; pair < candidates.count * filters.count; pair++) {
            value.len = 0;
            buf_add(&value, candidates.items[pair % candidates.count]);
            utf8_add(&value, UTF8_BAD_BYTE);
            buf_add(&value, filters.items[pair / candidates.count]);
            event.value = buf_str(&value);
            struct verdict other;
            int status = decide_known(&other, reference, set, &event, reading);
            if (other.action != verdict->action) {
                *verdict = (struct verdict){ACTION_UNKNOWN};
                return status;
            }
        }
    }
    return 0;
}

int reference_decide(struct verdict *verdict, struct reference *reference,
                     const struct ruleset *set, const struct event *event, unsigned reading)
{
    if (!event->value_unknown || event->type != EVENT_PUT)
        return decide_known(verdict, reference, set, event, reading);
    struct event empty = {EVENT_PUT, event->key};
    if (decide_known(verdict, reference, set, &empty, reading))
        return -1;
    struct arena scratch = {0};
    int status = forget_if_value_matters(verdict, reference, set, empty, reading, &scratch);
    arena_release(&scratch);
    return status;
}
