#include "prove/diff.h"

#include "prove/problem_builder.h"

/* What a rule means, as bytes. Its text is not enough: the sides may split kvs lines differently.
 */
static struct str meaning(struct buf *buf, const struct rule *rule)
{
    buf->len = 0;
    buf_putc(buf, (char)rule->kind);
    buf_add(buf, rule->pattern ? rule->text : rule->key);
    buf_putc(buf, '\n');
    buf_add(buf, rule->substring);
    return buf_str(buf);
}

/* A rule that the other side has too, in the same layer, cannot be the cause of a difference:
 * among lines of one kind, order picks the deciding rule but never the action. */
static void place_layer(struct problem *problem, const struct layer *layer, enum side side,
                        const struct layer *other)
{
    struct arena scratch = {0};
    struct intern shared = {&scratch};
    struct buf buf = {&scratch};
    for (enum rule_kind kind = 0; other && other->weight == layer->weight && kind < KIND_COUNT;
         kind++)
        VEC_EACH (const struct rule, rule, &other->rules[kind])
            intern_add(&shared, meaning(&buf, rule), NULL);

    const struct placed_layer *home = problem_add_layer(problem, layer, side);
    for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++)
        VEC_EACH (const struct rule, rule, &layer->rules[kind])
            problem_place(problem, home, rule, (condition){0},
                          intern_find(&shared, meaning(&buf, rule)) == INTERN_ABSENT);
    arena_release(&scratch);
}

/* Silence lies between the two: it leaves the key to layers that were not given. */
static int readiness(const struct verdict *verdict)
{
    return verdict->action != ACTION_IGNORE ? 2 : verdict->rule ? 0 : 1;
}

static struct change change_of(const struct witness *witness)
{
    struct change change = {witness->event, witness->reading};
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        const struct placed_rule *placed = witness->decisions[side].rule;
        change.verdicts[side] = (struct verdict){.action = witness->decisions[side].action,
                                                 .layer = placed ? placed->home->layer : NULL,
                                                 .rule = placed ? placed->rule : NULL};
    }
    bool more = readiness(&change.verdicts[AFTER]) > readiness(&change.verdicts[BEFORE]);
    change.direction = more ? REPLICATES_MORE : REPLICATES_LESS;
    return change;
}

static bool lists_differ(const str_vec *a, const str_vec *b)
{
    bool differ = a->count != b->count;
    for (size_t i = 0; i < a->count && !differ; i++)
        differ = !str_eq(a->items[i], b->items[i]);
    return differ;
}

struct diff diff_rulesets(struct arena *arena, const struct ruleset *before,
                          const struct ruleset *after, unsigned reading, uint64_t budget,
                          struct diags *diags)
{
    const struct ruleset *sets[SIDE_COUNT] = {before, after};
    struct diff diff = {.silence_differs = !ruleset_baseline(before) && !ruleset_baseline(after)};
    struct arena scratch = {0};
    struct problem *problem = problem_create(&scratch, reading, budget, diags);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        for (size_t i = 0; i < sets[side]->layers.count; i++) {
            const struct layer *layer = sets[side]->layers.items[i];
            place_layer(problem, layer, side, ruleset_find(sets[!side], layer->id));
        }
        diff.pre_sync[side] = ruleset_pre_sync(arena, sets[side]);
    }
    diff.pre_sync_differs = lists_differ(&diff.pre_sync[BEFORE], &diff.pre_sync[AFTER]);

    struct comparison comparison = {.silence_differs = diff.silence_differs, .arena = arena};
    compare_keys_under(&comparison, problem, STR(""));
    VEC_EACH (const struct witness, witness, &comparison.differences) {
        VEC_PUSH(arena, &diff.changes, change_of(witness));
        diff.direction |= VEC_LAST(&diff.changes)->direction;
    }
    VEC_EACH (const struct open_question, question, &comparison.open_questions)
        VEC_PUSH(arena, &diff.open_prefixes, question->prefix);
    diff.result = diff.pre_sync_differs ? PROOF_DIFFERENT : comparison_result(&comparison);
    arena_release(&scratch);
    return diff;
}
