/* Regions with so many rules that the lints take them in parts. The rules are drawn so that a short
 * list of events shows all that they can do. A finding must be there just if an event shows it. */
#include "lint/lint.h"
#include "reference/reference.h"
#include "support/random_rules.h"

enum { NUMBER_COUNT = 48, MAX_LINES = 400 };

static const char *const layers[] = {"@a/a 5", "@m/m 0", "@z/z 0"};

enum fact { DECIDES = 1, OVERRIDES = 2, NEVER_DELETED = 4 };

/* A layer that has few of its own must lean on the others, or on a rule for all keys. */
static size_t draw_line_count(struct rng *rng)
{
    return rng_below(rng, 4) ? 30 + rng_below(rng, 40) : rng_below(rng, 3);
}

static void add_kvs_rules(struct buf *text, struct rng *rng, str_vec *substrings)
{
    size_t candidates_in_8 = rng_below(rng, 9), twins_in_4 = rng_below(rng, 5);
    for (size_t left = draw_line_count(rng); left > 0; left--) {
        const char *substring = substrings->items[rng_below(rng, substrings->count)].ptr;
        bool candidate = rng_below(rng, 8) < candidates_in_8;
        if (candidate)
            buf_printf(text, "sync-kvs /k/ %s\n", substring);
        if (!candidate || rng_below(rng, 4) < twins_in_4)
            buf_printf(text, "ignore-kvs /k/ %s\n", substring);
    }
}

static void add_patterns(struct buf *text, struct rng *rng)
{
    static const char *const shapes[] = {"sync-regexp ^/k/[ab]+-", "sync-regexp ^/k/(a|b/b)-",
                                         "sync-regexp ^/k/[bc]-", "sync-glob /k/?-"};
    for (size_t left = draw_line_count(rng); left > 0; left--) {
        const char *shape = RNG_PICK(rng, shapes);
        buf_printf(text, "%s%zu%s\n", shape, 10 + rng_below(rng, NUMBER_COUNT),
                   strchr(shape, '^') ? "$" : "");
    }
    if (!rng_below(rng, 4))
        buf_puts(text, "sync-regexp ^/k/[ab]-[0-9]+$\n"); /* it meets nearly all of them */
}

static void add_literals(struct buf *text, struct rng *rng)
{
    static const char *const lines[] = {"sync-prefix /k/", "ignore-prefix /k/a",
                                        "sync-delete-prefix /k/b", "ignore-prefix /k/"};
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        if (!rng_below(rng, 3 + 2 * i))
            buf_printf(text, "%s\n", lines[i]);
}

static void note_event(uint8_t *facts, struct reference *reference, const struct ruleset *set,
                       struct event event)
{
    struct verdict verdict, deletion;
    assert_ok(reference_decide(&verdict, reference, set, &event, 0));
    if (!verdict.rule)
        return;
    uint8_t *fact = &facts[verdict.rule->loc.line];
    *fact |= DECIDES;
    VEC_EACH (const struct layer *const, layer, &set->layers) {
        struct layer_answer answer;
        if (*fact & OVERRIDES || layer_compare(*layer, verdict.layer) <= 0)
            continue;
        assert_ok(reference_ask_layer(&answer, reference, *layer, &event, 0));
        if (answer.verdict.rule && answer.verdict.action != verdict.action)
            *fact |= OVERRIDES;
    }
    event.type = EVENT_DELETE;
    assert_ok(reference_decide(&deletion, reference, set, &event, 0));
    if (verdict.action == ACTION_SYNC && deletion.action == ACTION_IGNORE &&
        !kinds[verdict.rule->kind].applies[EVENT_DELETE])
        *fact |= NEVER_DELETED;
}

/* What the findings say of each line. */
static uint8_t *linted_facts(const struct ruleset *set)
{
    source_vec sources = {0};
    uint8_t *facts = memset(arena_alloc(test_arena, MAX_LINES, 1), DECIDES, MAX_LINES);
    test_diags->list.count = 0;
    assert_ok(lint_run(&(struct lint_input){&sources, set}, test_diags));
    VEC_EACH (const struct diag, diag, &test_diags->list) {
        enum lint_id id = lint_of_code(str_of(diag->code));
        require(id != LINT_UNFINISHED);
        if (id == LINT_DUPLICATE || id == LINT_REDUNDANT || id == LINT_COVERED ||
            id == LINT_SHADOWED)
            facts[diag->loc.line] &= (uint8_t)~DECIDES;
        facts[diag->loc.line] |= id == LINT_LAYER_OVERRIDE  ? OVERRIDES
                                 : id == LINT_NEVER_DELETED ? NEVER_DELETED
                                                            : 0;
    }
    return facts;
}

/* Of the facts in `may_miss`, the events need not show all. */
static void compare(const char *text, const str_vec *keys, const str_vec *values, unsigned may_miss)
{
    struct ruleset set = ruleset_from_text(test_arena, text);
    struct reference *reference = reference_create(test_arena, test_diags);
    uint8_t facts[MAX_LINES] = {0};
    VEC_EACH (const struct str, key, keys) {
        note_event(facts, reference, &set, (struct event){EVENT_DELETE, *key});
        VEC_EACH (const struct str, value, values)
            note_event(facts, reference, &set,
                       (struct event){.type = EVENT_PUT, .key = *key, .value = *value});
    }
    const uint8_t *linted = linted_facts(&set);
    VEC_EACH (const struct layer *const, layer, &set.layers)
        for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++)
            VEC_EACH (const struct rule, rule, &(*layer)->rules[kind])
                if (linted[rule->loc.line] !=
                    (facts[rule->loc.line] | (linted[rule->loc.line] & may_miss)))
                    test_fail("line %u: the lints say %d, the events %d:\n%s", rule->loc.line,
                              linted[rule->loc.line], facts[rule->loc.line], text);
}

static void many_substrings(void **state)
{
    (void)state;
    struct str some_keys[] = {STR("/k/a"), STR("/k/b"), STR("/k/c")};
    str_vec substrings = {0}, values = {0};
    for (size_t i = 0; i < 80; i++)
        VEC_PUSH(test_arena, &substrings,
                 i < 76 ? str_printf(test_arena, "<%zu>", i)
                        : str_printf(test_arena, "<%zu><%zu>", i - 76, i - 20));
    VEC_PUSH(test_arena, &values, STR(""));
    for (size_t i = 0; i < substrings.count; i++)
        for (size_t j = 0; j <= i; j++)
            VEC_PUSH(
                test_arena, &values,
                str_printf(test_arena, "%s %s", substrings.items[i].ptr, substrings.items[j].ptr));
    for (uint64_t seed = 0; seed < 24; seed++) {
        struct rng rng = {seed};
        struct buf text = {test_arena};
        for (size_t i = 0; i < 2; i++) {
            buf_printf(&text, "%s\n", layers[i]);
            add_literals(&text, &rng);
            add_kvs_rules(&text, &rng, &substrings);
        }
        /* An override can take three substrings to show. */
        compare(buf_str(&text).ptr, &(str_vec){some_keys, COUNT_OF(some_keys)}, &values, OVERRIDES);
    }
}

/* Each candidate has a filter of the same text, so only a late one lets a lone filter decide. */
static void a_filter_among_twins_is_not_called_dead(void **state)
{
    (void)state;
    struct buf text = {test_arena};
    for (size_t i = 0; i < 60; i++) {
        buf_printf(&text, "sync-kvs /k/ <%zu>\nignore-kvs /k/ <%zu>\n", i, i);
        for (size_t lone = 0; i == 49 && lone < 30; lone++)
            buf_printf(&text, "ignore-kvs /k/ (%zu)\n", lone);
    }
    struct ruleset set = ruleset_from_text(test_arena, buf_str(&text).ptr);
    const uint8_t *facts = linted_facts(&set);
    for (size_t line = 101; line <= 130; line++)
        assert_true(facts[line] & DECIDES);
}

static void many_patterns(void **state)
{
    (void)state;
    static const char *const stems[] = {"a", "b", "c", "d", "aa", "bb", "b/b"};
    struct str no_value = STR("");
    str_vec keys = {0};
    for (size_t i = 0; i < COUNT_OF(stems); i++)
        for (size_t number = 9; number < 10 + NUMBER_COUNT; number++)
            VEC_PUSH(test_arena, &keys, str_printf(test_arena, "/k/%s-%zu", stems[i], number));
    for (uint64_t seed = 0; seed < 30; seed++) {
        struct rng rng = {seed};
        struct buf text = {test_arena};
        for (size_t i = 0; i < COUNT_OF(layers); i++) {
            buf_printf(&text, "%s\n", layers[i]);
            add_literals(&text, &rng);
            add_patterns(&text, &rng);
        }
        compare(buf_str(&text).ptr, &keys, &(str_vec){&no_value, 1}, 0);
    }
}

/* Patterns that may match anywhere, so that one key can match any two of them. With the filters,
 * some overrides take such a key. */
static void many_overlapping_patterns(void **state)
{
    (void)state;
    enum { WORD_COUNT = 16 };
    static const char *const shapes[][2] = {{"sync-regexp <", ">"},
                                            {"sync-regexp <", ">$"},
                                            {"sync-regexp (?i)(<|<N)", ">"},
                                            {"sync-glob /k/*<", ">*"}};
    static const char *const stems[] = {"/", "/k/a", "/k/b", "/k/c", "/k/b/"};
    struct str values[] = {STR(""), STR("f0"), STR("f1"), STR("f2")};
    str_vec words = {0}, keys = {0};
    VEC_PUSH(test_arena, &words, STR("x"));
    for (size_t i = 0; i < (size_t)2 * WORD_COUNT; i++)
        VEC_PUSH(test_arena, &words, str_printf(test_arena, "<%s%zu>", i % 2 ? "n" : "", i / 2));
    for (size_t i = 0; i < COUNT_OF(stems); i++)
        VEC_EACH (const struct str, first, &words)
            VEC_EACH (const struct str, second, &words)
                VEC_PUSH(test_arena, &keys,
                         str_printf(test_arena, "%s%s%s", stems[i], first->ptr, second->ptr));
    for (uint64_t seed = 0; seed < 8; seed++) {
        struct rng rng = {seed};
        struct buf text = {test_arena};
        for (size_t i = 0; i < COUNT_OF(layers); i++) {
            buf_printf(&text, "%s\n", layers[i]);
            if (seed % 2)
                add_literals(&text, &rng);
            if (rng_below(&rng, 2))
                buf_printf(&text, "ignore-kvs /k/ f%zu\n", rng_below(&rng, 3));
            for (size_t line = 0; line < 10; line++) {
                const char *const *shape = RNG_PICK(&rng, shapes);
                buf_printf(&text, "%s%zu%s\n", shape[0], rng_below(&rng, WORD_COUNT), shape[1]);
            }
        }
        compare(buf_str(&text).ptr, &keys, &(str_vec){values, COUNT_OF(values)}, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(many_substrings),
        TEST(a_filter_among_twins_is_not_called_dead),
        TEST(many_patterns),
        TEST(many_overlapping_patterns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
