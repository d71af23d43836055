/* Two lists without repeats are equal if they have the same members, and every two neighbours in
 * one are in the same order in the other. Each such claim involves few variables. */
#include "prove/pre_sync.h"

#include "prove/logic.h"

struct line {
    const struct placed_rule *placed;
    size_t prefix;
};

struct lists {
    struct problem *problem;
    VEC(struct line) lines; /* by side, layer and line */
    struct intern prefixes;
    index_vec *lines_of; /* by prefix, ascending */
};

#define NO_PREFIX SIZE_MAX

static int compare_lines(const void *a, const void *b)
{
    return placed_compare(((const struct line *)a)->placed, ((const struct line *)b)->placed);
}

static struct lists gather(struct arena *arena, struct problem *problem)
{
    struct lists lists = {problem, .prefixes = {arena}};
    for (size_t i = 0; i < problem->pre_sync.count; i++) {
        const struct placed_rule *placed = problem->pre_sync.items[i];
        if (!placed->absent)
            VEC_PUSH(arena, &lists.lines,
                     (struct line){placed, intern_add(&lists.prefixes, placed->rule->text, NULL)});
    }
    problem_rank(problem);
    VEC_SORT(&lists.lines, compare_lines);
    lists.lines_of = ARENA_ARRAY(arena, index_vec, lists.prefixes.keys.count);
    for (size_t i = 0; i < lists.lines.count; i++)
        VEC_PUSH(arena, &lists.lines_of[lists.lines.items[i].prefix], i);
    return lists;
}

/* When is `first` in the list, with no `second` before it? Second may be NO_PREFIX. */
static formula comes_first(const struct lists *lists, enum side side, size_t first, size_t second)
{
    struct logic *logic = lists->problem->logic;
    index_vec firsts = lists->lines_of[first];
    index_vec seconds = second == NO_PREFIX ? (index_vec){0} : lists->lines_of[second];
    formula result = NEVER;
    while (firsts.count || seconds.count) {
        bool is_first =
            !seconds.count || (firsts.count && *VEC_LAST(&firsts) > *VEC_LAST(&seconds));
        index_vec *lines = is_first ? &firsts : &seconds;
        const struct placed_rule *placed = lists->lines.items[lines->items[--lines->count]].placed;
        if (placed->home->side == side)
            result = bdd_if(logic->bdd, logic_condition(logic, placed->when),
                            is_first ? ALWAYS : NEVER, result);
    }
    return result;
}

static enum proof_result check(struct pre_sync_difference *difference, struct arena *arena,
                               const struct lists *lists, size_t first, size_t second)
{
    struct problem *problem = lists->problem;
    struct logic *logic = problem->logic;
    problem_begin_question(problem, lists->lines_of[first].count);
    logic_reset(logic);
    formula before = comes_first(lists, BEFORE, first, second);
    formula differ = bdd_differ(logic->bdd, before, comes_first(lists, AFTER, first, second));
    if (budget_exhausted(&problem->budget))
        return PROOF_UNDECIDED;
    if (differ == NEVER)
        return PROOF_SAME;

    uint8_t *values = logic_open_values(arena, logic);
    bdd_satisfy(logic->bdd, differ, values, NULL);
    *difference = (struct pre_sync_difference){str_copy(arena, lists->prefixes.keys.items[first]),
                                               logic_read_variables(arena, logic, values)};
    return PROOF_DIFFERENT;
}

/* Is this line in the list in every state, so that no two lines around it are ever neighbours? */
static bool always_listed(const struct lists *lists, size_t index)
{
    const struct line *line = &lists->lines.items[index];
    return !line->placed->when.count && lists->lines_of[line->prefix].items[0] == index;
}

static enum proof_result compare_lists(struct pre_sync_difference *difference, struct arena *arena,
                                       const struct lists *lists)
{
    enum proof_result result = PROOF_SAME;
    for (size_t i = 0; i < lists->prefixes.keys.count && result == PROOF_SAME; i++)
        result = check(difference, arena, lists, i, NO_PREFIX);

    const struct line *lines = lists->lines.items;
    size_t count = 0;
    while (count < lists->lines.count && lines[count].placed->home->side == BEFORE)
        count++;
    for (size_t i = 0; i < count; i++) {
        for (size_t next = i + 1; next < count && result == PROOF_SAME; next++) {
            if (lines[i].prefix != lines[next].prefix)
                result = check(difference, arena, lists, lines[i].prefix, lines[next].prefix);
            if (always_listed(lists, next))
                break;
        }
    }
    return result;
}

enum proof_result compare_pre_sync(struct pre_sync_difference *difference, struct arena *arena,
                                   struct problem *problem)
{
    struct arena scratch = {0};
    struct lists lists = gather(&scratch, problem);
    enum proof_result result = compare_lists(difference, arena, &lists);
    arena_release(&scratch);
    return result;
}
