#include "support/random_rules.h"

#include "rules/configmap.h"

#include <inttypes.h>

/* Some contain others, and one holds a space. */
static const char *const substrings[] = {"x", "y", "xy", "yx", "x z"};

static struct str kind_name(enum rule_kind kind)
{
    struct str name = str_of(kinds[kind].data_key);
    name.len -= str_ends(name, STR("-file.txt")) ? strlen("-file.txt") : strlen(".txt");
    return name;
}

static struct layer *add_layer(struct ruleset *set, struct arena *arena, struct str id,
                               int64_t weight)
{
    struct str ns = {0}, name = id;
    str_next(&ns, &name, '/');
    struct layer *layer = layer_create(arena, ns, name, weight);
    layer->is_baseline = str_is(id, BASELINE_NAMESPACE "/" BASELINE_NAME);
    ruleset_put(set, arena, layer);
    return layer;
}

static struct layer *add_baseline(struct ruleset *set, struct arena *arena)
{
    return add_layer(set, arena, STR(BASELINE_NAMESPACE "/" BASELINE_NAME), 0);
}

static void add_rule(struct layer *layer, struct arena *arena, enum rule_kind kind, struct str text,
                     uint32_t line)
{
    struct location loc = {"rules", line, 1};
    assert_ok(layer_add_rule(layer, arena, kind, text, loc, STR(""), test_diags));
}

struct ruleset ruleset_from_text(struct arena *arena, const char *text)
{
    struct ruleset set = {0};
    struct layer *layer = NULL;
    struct str rest = str_copy(arena, str_of(text)), line, word;
    for (uint32_t number = 1; str_next(&line, &rest, '\n'); number++) {
        line = str_trim(line);
        if (!str_next(&word, &line, ' '))
            continue;
        if (word.ptr[0] == '@') {
            int64_t weight = 0;
            require(!line.len || str_to_int64(&weight, line));
            layer = add_layer(&set, arena, str_from(word, 1), weight);
            continue;
        }
        enum rule_kind kind = 0;
        while (kind < KIND_COUNT && !str_eq(word, kind_name(kind)))
            kind++;
        if (kind == KIND_COUNT)
            test_fail("no kind is named '%.*s'", STR_ARG(word));
        layer = layer ? layer : add_baseline(&set, arena);
        add_rule(layer, arena, kind, str_trim(line), number);
    }
    return set;
}

struct str ruleset_to_text(struct arena *arena, const struct ruleset *set)
{
    struct buf text = {arena};
    VEC_EACH (const struct layer *const, layer, &set->layers) {
        buf_printf(&text, "@%s %" PRId64 "\n", (*layer)->id.ptr, (*layer)->weight);
        for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++)
            VEC_EACH (const struct rule, rule, &(*layer)->rules[kind])
                buf_printf(&text, "%.*s %.*s\n", STR_ARG(kind_name(kind)), STR_ARG(rule->text));
    }
    return buf_str(&text);
}

static void add_pieces(struct buf *out, struct rng *rng, const char *const *pieces, size_t count,
                       size_t max_pieces)
{
    for (size_t left = rng_below(rng, max_pieces + 1); left; left--)
        buf_puts(out, pieces[rng_below(rng, count)]);
}

static void add_literal(struct buf *out, struct rng *rng, size_t max_letters)
{
    static const char *const letters[] = {"a", "a", "a", "b", "b", "b", "/", "/", "é"};
    buf_putc(out, '/');
    add_pieces(out, rng, letters, COUNT_OF(letters), max_letters);
}

static void add_glob(struct buf *out, struct rng *rng)
{
    static const char *const pieces[] = {"a", "b", "/", "*", "*", "?", "[ab]", "[^a]", "é"};
    buf_puts(out, rng_below(rng, 8) ? "/" : "*");
    add_pieces(out, rng, pieces, COUNT_OF(pieces), 4);
}

static void add_regexp(struct buf *out, struct rng *rng)
{
    static const char *const starts[] = {"^/", "^/", "^/a", "/", "a", "(?i)B", "(?m)^b"};
    static const char *const pieces[] = {
        "a",  "b",     "/",      "é",     ".",       ".*",  "a+",
        "b?", "[^/]+", "(a|b/)", "(ab)*", "[ab]{2}", "\\b", "\\B",
    };
    static const char *const ends[] = {"", "", "", "$", "$", "|^/bb"};
    buf_puts(out, RNG_PICK(rng, starts));
    add_pieces(out, rng, pieces, COUNT_OF(pieces), 3);
    buf_puts(out, RNG_PICK(rng, ends));
}

struct str random_rule_text(struct arena *arena, struct rng *rng, enum rule_kind kind)
{
    struct buf text = {arena};
    switch (kinds[kind].match) {
    case MATCH_GLOB:
        add_glob(&text, rng);
        break;
    case MATCH_REGEXP:
        add_regexp(&text, rng);
        break;
    case MATCH_KVS:
        add_literal(&text, rng, 2);
        buf_printf(&text, " %s", RNG_PICK(rng, substrings));
        break;
    default:
        add_literal(&text, rng, 2);
        /* A bare "/" matches every key, and would leave the other rules little to decide. */
        if (rng_below(rng, 8))
            buf_putc(&text, "ab/"[rng_below(rng, 3)]);
    }
    return buf_str(&text);
}

void random_rules_add(struct layer *layer, struct arena *arena, struct rng *rng, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        enum rule_kind kind = (enum rule_kind)rng_below(rng, KIND_COUNT);
        uint32_t line = (uint32_t)layer_rule_count(layer) + 1;
        add_rule(layer, arena, kind, random_rule_text(arena, rng, kind), line);
    }
}

struct ruleset random_ruleset(struct arena *arena, struct rng *rng, size_t max_layers,
                              size_t max_rules)
{
    static const char *const namespaces[] = {"argocd", "cpaas-system", "cpaas-system-b", "tekton"};
    static const int64_t weights[] = {0, 0, 0, 9, 10, INT64_MAX};
    struct ruleset set = {0};
    random_rules_add(add_baseline(&set, arena), arena, rng, 1 + rng_below(rng, max_rules));
    for (size_t left = rng_below(rng, max_layers); left; left--) {
        struct str id = str_printf(arena, "%s/rules-%zu", RNG_PICK(rng, namespaces), left);
        struct layer *layer = add_layer(&set, arena, id, RNG_PICK(rng, weights));
        random_rules_add(layer, arena, rng, 1 + rng_below(rng, max_rules));
    }
    return set;
}

struct str random_key(struct arena *arena, struct rng *rng)
{
    static const char odd_bytes[] = {'\n', '\0', '\xFF', '\xC3', '\xA9', 'B', '-'};
    struct buf key = {arena};
    if (rng_below(rng, 32))
        add_literal(&key, rng, 5);
    if (!rng_below(rng, 6)) {
        buf_putc(&key, RNG_PICK(rng, odd_bytes));
        if (rng_below(rng, 2))
            buf_putc(&key, "ab/"[rng_below(rng, 3)]);
    }
    return buf_str(&key);
}

struct event random_event(struct arena *arena, struct rng *rng)
{
    static const char *const pieces[] = {"x", "y", "x", "y", " z", "-", "\xFF"};
    struct event event = {rng_below(rng, 3) ? EVENT_PUT : EVENT_DELETE};
    event.key = random_key(arena, rng);
    struct buf value = {arena};
    if (event.type == EVENT_PUT)
        add_pieces(&value, rng, pieces, COUNT_OF(pieces), 4);
    event.value = buf_str(&value);
    return event;
}

str_vec random_rules_all_values(struct arena *arena)
{
    str_vec values = {0};
    for (unsigned chosen = 0; chosen < 1U << COUNT_OF(substrings); chosen++) {
        struct buf value = {arena};
        for (size_t i = 0; i < COUNT_OF(substrings); i++)
            if (chosen & 1U << i)
                buf_printf(&value, "%s;", substrings[i]);
        VEC_PUSH(arena, &values, buf_str(&value));
    }
    return values;
}
