#include "support/all_keys.h"

#include "base/intern.h"
#include "support/random_rules.h"

str_vec all_short_keys(struct arena *arena, size_t max_len)
{
    static const char *const letters[] = {"a", "b", "/", "é"};
    static const char *const odd[] = {"",     "a",     "b",     "B",      "ab",     "\nb",  "/-",
                                      "/a-b", "/\xFF", "/\xC3", "/a\xFF", "/a\n/b", "/a\nb"};
    str_vec keys = {0};
    VEC_PUSH(arena, &keys, STR("/"));
    for (size_t len = 0, start = 0; len < max_len; len++)
        for (size_t end = keys.count; start < end; start++)
            for (size_t i = 0; i < COUNT_OF(letters); i++)
                VEC_PUSH(arena, &keys,
                         str_printf(arena, "%s%s", keys.items[start].ptr, letters[i]));
    for (size_t i = 0; i < COUNT_OF(odd); i++)
        VEC_PUSH(arena, &keys, str_of(odd[i]));
    return keys;
}

static void add_matches(struct buf *signature, const struct ruleset *set, struct str value)
{
    for (size_t i = 0; i < set->layers.count; i++)
        for (enum rule_kind kind = KIND_SYNC_KVS; kind <= KIND_IGNORE_KVS; kind++)
            VEC_EACH (const struct rule, rule, &set->layers.items[i]->rules[kind])
                buf_putc(signature, str_contains(value, rule->substring) ? 'y' : 'n');
}

str_vec all_distinct_values(struct arena *arena, const struct ruleset *const *sets,
                            size_t set_count)
{
    str_vec all = random_rules_all_values(arena), distinct = {0};
    struct intern seen = {arena};
    VEC_EACH (const struct str, value, &all) {
        struct buf signature = {arena};
        for (size_t i = 0; i < set_count; i++)
            add_matches(&signature, sets[i], *value);
        if (intern_add(&seen, buf_str(&signature), NULL) == distinct.count)
            VEC_PUSH(arena, &distinct, *value);
    }
    return distinct;
}
