#include "plan/chart_comparison.h"

#include "chart/fingerprint.h"
#include "plan/states.h"
#include "prove/logic.h"
#include "prove/problem_builder.h"

#include <assert.h>

/* The question is asked twice. First switches of one name are one, and generated text is as it was
 * rendered: a difference is then a real one. Then whatever an edit may have changed is unknown on
 * each side by itself: only without a difference there are the charts the same. */
struct question {
    struct arena *arena;
    const struct chart *charts;
    bool is_strict;
    struct problem *problem;
    struct intern unknowns; /* numbered as the problem's variables */
    str_vec names;          /* of those */
    VEC(bool) given;        /* the truth that each has while its variable is false */
};

static struct variable_test ask(struct question *question, struct str identity, struct str name,
                                bool given, bool wanted)
{
    bool added;
    size_t variable = intern_add(&question->unknowns, identity, &added);
    if (added) {
        problem_add_variable(question->problem, 0);
        VEC_PUSH(question->arena, &question->names, name);
        VEC_PUSH(question->arena, &question->given, given);
    }
    return (struct variable_test){variable, wanted != question->given.items[variable]};
}

static struct str switch_identity(const struct question *question, const struct chart *chart,
                                  const struct chart_switch *tested)
{
    struct arena *arena = question->arena;
    if (!question->is_strict)
        return tested->name;
    struct str test = tested->test.len ? tested->test : tested->name;
    return fingerprint_of_text(arena, chart,
                               str_printf(arena, "{{ if %.*s }}{{ end }}", STR_ARG(test)));
}

/* False if an assumption turns the line off. */
static bool find_condition(condition *when, struct question *question, const struct chart *chart,
                           const struct chart_entry *line)
{
    *when = (condition){0};
    for (size_t i = 0; i < chart->switches.count; i++) {
        const struct chart_switch *tested = &chart->switches.items[i];
        if (tested->wraps)
            VEC_PUSH(question->arena, when,
                     ask(question, switch_identity(question, chart, tested), tested->name,
                         tested->value, tested->value));
    }
    VEC_EACH (const struct switch_test, test, &line->tests) {
        const struct chart_switch *tested = &chart->switches.items[test->switch_index];
        if (tested->assumed && tested->value != test->wanted)
            return false;
        if (!tested->assumed)
            VEC_PUSH(question->arena, when,
                     ask(question, switch_identity(question, chart, tested), tested->name,
                         tested->value, test->wanted));
    }
    return true;
}

static void place_chart(struct question *question, enum side side)
{
    struct arena *arena = question->arena;
    struct chart chart = question->charts[side];
    chart.as_rendered = !question->is_strict;
    const struct placed_layer *home =
        problem_add_layer(question->problem, chart_layer(arena, &chart), side);
    const struct generated_text *text = chart.generated.items;
    proof_line_vec lines = chart_proof_lines(arena, &chart);
    VEC_EACH (const struct proof_line, each, &lines) {
        struct rule *rule = arena_copy(arena, &each->line->rule, 1, sizeof *rule);
        condition when;
        bool is_possible = find_condition(&when, question, &chart, each->line);
        if (rule->is_stand_in) {
            struct str identity = fingerprint_of_text(arena, &chart, text++->origin);
            struct str name = str_printf(arena, "'%.*s'", STR_ARG(each->line->source));
            struct buf placed = {arena};
            buf_putc(&placed, (char)rule->kind);
            buf_add(&placed, identity);
            VEC_PUSH(arena, &when, ask(question, buf_str(&placed), name, false, true));
            rule->text = str_printf(arena, "%s\n%zu", name.ptr, VEC_LAST(&when)->variable);
        }
        if (is_possible)
            problem_place(question->problem, home, rule, when, true);
    }
}

static struct ruleset set_under(const struct question *question, enum side side,
                                const struct ruleset *others, const index_vec *setting)
{
    const struct chart *chart = &question->charts[side];
    struct layer *baseline = layer_create(question->arena, chart->ns, chart->name, chart->weight);
    struct ruleset set = ruleset_merge(question->arena, others, &(struct ruleset){0});
    baseline->is_baseline = true;
    VEC_EACH (struct placed_rule *const, placed, &question->problem->rules)
        if ((*placed)->home->side == side && (*placed)->home->layer->is_baseline &&
            condition_holds((*placed)->when, setting))
            VEC_PUSH(question->arena, &baseline->rules[(*placed)->rule->kind], *(*placed)->rule);
    ruleset_put(&set, question->arena, baseline);
    return set;
}

struct chart_comparison charts_compare(struct arena *arena, const struct chart charts[SIDE_COUNT],
                                       const struct ruleset others[SIDE_COUNT], unsigned reading,
                                       uint64_t budget, struct diags *diags)
{
    struct chart_comparison out = {PROOF_SAME};
    for (int is_strict = 0; is_strict <= !charts[AFTER].as_rendered && out.result == PROOF_SAME;
         is_strict++) {
        struct question question = {.arena = arena,
                                    .charts = charts,
                                    .is_strict = is_strict,
                                    .problem = problem_create(arena, reading, budget, diags),
                                    .unknowns = {arena}};
        for (enum side side = 0; side < SIDE_COUNT; side++) {
            place_chart(&question, side);
            VEC_EACH (const struct layer *const, layer, &others[side].layers)
                if (!(*layer)->is_baseline)
                    problem_place_layer(question.problem, *layer, side, (condition){0}, true);
        }
        index_vec setting;
        str_vec names = {0};
        out.result = problem_find_difference(&setting, arena, question.problem);
        VEC_EACH (const size_t, variable, &setting) {
            assert(*variable < question.names.count && *variable < question.given.count);
            VEC_PUSH(arena, &names,
                     is_strict
                         ? question.names.items[*variable]
                         : str_printf(arena, "%.*s=%s", STR_ARG(question.names.items[*variable]),
                                      question.given.items[*variable] ? "false" : "true"));
        }
        out.cause = out.result == PROOF_UNDECIDED ? STR("the budget ran out")
                                                  : str_join(arena, &names, ", ");
        for (enum side side = 0; side < SIDE_COUNT && !is_strict; side++)
            out.sets[side] = set_under(&question, side, &others[side], &setting);
        if (is_strict && out.result == PROOF_DIFFERENT) {
            out.result = PROOF_UNDECIDED;
            out.cause = str_printf(arena, "the edit may change what %s comes to",
                                   names.count ? out.cause.ptr : "a test");
        }
    }
    const struct diag *doubt = charts[AFTER].doubt ? charts[AFTER].doubt : charts[BEFORE].doubt;
    if (out.result == PROOF_SAME && doubt && !charts[AFTER].as_rendered &&
        !str_eq(fingerprint_of_chart(arena, &charts[BEFORE]),
                fingerprint_of_chart(arena, &charts[AFTER])))
        return (struct chart_comparison){PROOF_UNDECIDED, doubt->message};
    return out;
}
