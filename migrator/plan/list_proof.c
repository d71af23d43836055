#include "plan/list_proof.h"

#include "plan/site_view.h"
#include "prove/pre_sync.h"

struct trial {
    struct list_proof proof;
    struct arena *arena, *scratch;
    const struct rollout *rollout;
    const struct chart_list *list;
    uint64_t budget;
    struct diags *diags;
};

/* What every key starts with that a line of the list can match. */
static struct str reach_of(const struct chart_list *list)
{
    enum kind_match match = kinds[list->kind].match;
    struct str stops = match == MATCH_GLOB ? STR("*?[\\") : STR("");
    size_t len = 0;
    /* A regexp's end can undo its start, and a kvs line may have any separator. */
    while (match != MATCH_REGEXP && match != MATCH_KVS && len < list->head.len &&
           str_find_byte(stops, list->head.ptr[len]) == STR_NOT_FOUND)
        len++;
    return str_slice(list->head, 0, len);
}

/* No equal line matches every key, so a prefix stands in, and displaces() settles its rank. */
static struct rule stand_in(const struct trial *trial)
{
    const struct chart_list *list = trial->list;
    struct rule rule = {.kind = list->kind, .text = list->name, .key = STR(""), .loc = list->loc};
    enum kind_match match = kinds[list->kind].match;
    if (list->kind == KIND_PRE_SYNC)
        rule.text = rule.key = str_printf(trial->scratch, "(%.*s)", STR_ARG(list->name));
    else if (match == MATCH_EQUAL)
        rule.kind = list->kind == KIND_SYNC_EQUAL ? KIND_SYNC_PREFIX : KIND_IGNORE_PREFIX;
    else if (match != MATCH_PREFIX && list->kind != KIND_IGNORE_KVS)
        rule_parse(&rule, trial->scratch, KIND_SYNC_REGEXP, STR("^"), list->loc, STR(""),
                   trial->diags);
    return rule;
}

/* Would a matching line of the list silence a line of this kind, where its stand-in does not? */
static bool displaces(enum rule_kind listed, enum rule_kind kind, unsigned reading)
{
    if (listed == KIND_IGNORE_EQUAL)
        return kind == KIND_SYNC_EQUAL;
    return listed == KIND_SYNC_EQUAL &&
           (kind == KIND_IGNORE_PREFIX ||
            (kinds[kind].role == ROLE_FILTER && (reading & READING_EQUAL_IS_FINAL)));
}

/* The rollout of a chart that has the stand-in in the list's place. */
static struct rollout with_stand_in(const struct trial *trial, unsigned reading)
{
    struct arena *arena = trial->scratch;
    const struct chart *original = trial->rollout->chart;
    struct site_chart *variant = ARENA_NEW(arena, struct site_chart);
    variant->chart = *original;
    memset(&variant->chart.entries, 0, sizeof variant->chart.entries);
    for (size_t i = 0; i <= original->entries.count; i++) {
        if (i == trial->list->first_entry) {
            VEC_PUSH(arena, &variant->chart.entries,
                     (struct chart_entry){stand_in(trial), .active = true});
            VEC_PUSH(arena, &variant->originals, NO_INDEX);
        }
        if (i < original->entries.count &&
            !displaces(trial->list->kind, original->entries.items[i].rule.kind, reading)) {
            VEC_PUSH(arena, &variant->chart.entries, original->entries.items[i]);
            VEC_PUSH(arena, &variant->originals, i);
        }
    }
    struct site_view view = {.baseline = variant,
                             .layers = trial->rollout->others,
                             .unsettled = trial->rollout->unsettled};
    return site_view_rollout(arena, &view, trial->rollout);
}

static const struct layer *own_layer(const struct rollout_product *product,
                                     const struct placed_rule *decider)
{
    return decider ? ruleset_find(&product->configmaps, decider->home->layer->id) : NULL;
}

/* A witness leaves variables false where it can, so a product that has begun is at fault. */
static void add_escapes(struct trial *trial, const struct rollout_states *placed,
                        const index_vec *true_variables, struct str key,
                        const struct placed_rule *decider)
{
    trial->proof.result = PROOF_DIFFERENT;
    VEC_EACH (const size_t, variable, true_variables) {
        size_t product = rollout_product_of(placed, *variable);
        bool is_new = product != NO_INDEX;
        VEC_EACH (const struct list_escape, known, &trial->proof.escapes)
            is_new &= known->product != product;
        if (is_new)
            VEC_PUSH(trial->arena, &trial->proof.escapes,
                     (struct list_escape){
                         .product = product,
                         .key = str_copy(trial->arena, key),
                         .layer = own_layer(&trial->rollout->products.items[product], decider)});
    }
}

static void note_open_question(struct trial *trial)
{
    if (trial->proof.result == PROOF_SAME)
        trial->proof.result = PROOF_UNDECIDED;
}

static void compare_verdicts(struct trial *trial, unsigned reading)
{
    struct rollout rollout = with_stand_in(trial, reading);
    struct rollout_states placed =
        rollout_place(trial->scratch, &rollout, trial->budget, trial->diags);
    struct comparison comparison = {.arena = trial->scratch};
    placed.states.problem->reading = reading;
    compare_keys_under(&comparison, placed.states.problem, reach_of(trial->list));
    VEC_EACH (const struct witness, witness, &comparison.differences)
        add_escapes(trial, &placed, &witness->true_variables, witness->event.key,
                    witness->decisions[AFTER].rule);
    if (comparison.open_questions.count)
        note_open_question(trial);
}

/* A comparison shows one difference, so each product is tried alone. */
static void compare_order(struct trial *trial)
{
    struct rollout all = with_stand_in(trial, 0);
    for (size_t i = 0; i < all.products.count; i++) {
        struct arena scratch = {0};
        struct rollout one = all;
        one.products.items += i;
        one.products.count = 1;
        struct rollout_states placed = rollout_place(&scratch, &one, trial->budget, trial->diags);
        struct pre_sync_difference difference;
        enum proof_result result = compare_pre_sync(&difference, &scratch, placed.states.problem);
        if (result == PROOF_UNDECIDED)
            note_open_question(trial);
        if (result == PROOF_DIFFERENT) {
            trial->proof.result = PROOF_DIFFERENT;
            VEC_PUSH(trial->arena, &trial->proof.escapes,
                     (struct list_escape){i, str_copy(trial->arena, difference.prefix)});
        }
        arena_release(&scratch);
    }
}

struct list_proof list_prove(struct arena *arena, const struct rollout *rollout,
                             const struct chart_list *list, uint64_t budget, struct diags *diags)
{
    struct arena scratch = {0};
    struct trial trial = {.proof = {PROOF_SAME},
                          .arena = arena,
                          .scratch = &scratch,
                          .rollout = rollout,
                          .list = list,
                          .budget = budget,
                          .diags = diags};
    if (list->kind == KIND_PRE_SYNC)
        compare_order(&trial);
    else if (list->kind != KIND_SYNC_EQUAL)
        compare_verdicts(&trial, EVERY_READING);
    else
        for (unsigned reading = 0; reading < READING_COUNT; reading++)
            compare_verdicts(&trial, reading);
    arena_release(&scratch);
    return trial.proof;
}
