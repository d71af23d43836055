#include "history/difference.h"

#include "base/intern.h"

static bool is_same(const struct rule *a, const struct rule *b)
{
    return a->kind == b->kind && str_eq(a->text, b->text);
}

struct tally {
    struct rule rule;
    ptrdiff_t balance;
};

struct tallies {
    struct intern keys;
    struct buf key;
    VEC(struct tally) list;
};

static struct tally *tally_of(struct tallies *tallies, const struct rule *rule)
{
    bool added;
    tallies->key.len = 0;
    buf_putc(&tallies->key, (char)rule->kind);
    buf_add(&tallies->key, rule->text);
    size_t number = intern_add(&tallies->keys, buf_str(&tallies->key), &added);
    if (added)
        VEC_PUSH(tallies->keys.arena, &tallies->list, (struct tally){*rule});
    return &tallies->list.items[number];
}

rule_vec rules_differing(struct arena *arena, rule_vec a, rule_vec b)
{
    /* Most commits touch a few lines, and comparing is much cheaper than hashing. */
    while (a.count && b.count && is_same(VEC_LAST(&a), VEC_LAST(&b))) {
        a.count--;
        b.count--;
    }
    size_t start = 0;
    while (start < a.count && start < b.count && is_same(&a.items[start], &b.items[start]))
        start++;

    struct tallies tallies = {{arena}, {arena}};
    for (size_t i = start; i < a.count; i++)
        tally_of(&tallies, &a.items[i])->balance++;
    for (size_t i = start; i < b.count; i++)
        tally_of(&tallies, &b.items[i])->balance--;
    rule_vec different = {0};
    VEC_EACH (const struct tally, tally, &tallies.list)
        if (tally->balance)
            VEC_PUSH(arena, &different, tally->rule);
    return different;
}

rule_vec rules_in_both(struct arena *arena, rule_vec a, rule_vec b)
{
    struct tallies tallies = {{arena}, {arena}};
    rule_vec common = {0};
    VEC_EACH (const struct rule, rule, &b)
        tally_of(&tallies, rule)->balance++;
    VEC_EACH (const struct rule, rule, &a)
        if (tally_of(&tallies, rule)->balance)
            VEC_PUSH(arena, &common, *rule);
    return common;
}
