#include "prove/walk.h"

#include "prove/cursor.h"
#include "prove/logic.h"
#include "prove/substrings.h"

#include <assert.h>

struct walker {
    struct problem *problem;
    const struct walk *walk;
    struct arena arena;
    struct cursor cursor;
    match_vec matches;
    struct substrings *substrings;
    size_t undecided_count;
    bool stopped;
};

/* A node on the way down. */
struct stop {
    const struct key_node *node;
    struct frame frame;
    bool covered; /* an answer so far holds whatever the patterns do */
};

/* Asks about the key alone if node is NULL, and otherwise about the longer keys. True if the answer
 * also covers the node's own key and the regions below, until a node adds a rule. */
static bool ask(struct walker *walker, struct frame frame, struct str key,
                const struct key_node *node, enum event_type event)
{
    const struct walk *walk = walker->walk;
    if (walk->changed_only && !cursor_carries_change(&walker->cursor, frame, walk->done, !node))
        return false;
    cursor_matches(&walker->matches, &walker->cursor, frame, key, !node, event);
    bool wanted = !walk->changed_only;
    for (size_t i = 0; i < walker->matches.count && !wanted; i++)
        wanted = placed_is_changed(walker->matches.items[i].placed, walk->done);
    if (walker->stopped || !wanted)
        return false;

    struct problem *problem = walker->problem;
    struct arena scratch = {0};
    problem_begin_question(problem, walker->matches.count);
    struct region region = {.problem = problem,
                            .bdd = problem->logic->bdd,
                            .scratch = &scratch,
                            .event = event,
                            .key = key,
                            .node = node,
                            .matches = walker->matches,
                            .substrings = walker->substrings};
    if (!walk->unprepared)
        region_prepare(&region);
    walker->stopped = !budget_exhausted(&problem->budget) && !walk->ask(&region, walk->context);
    if (budget_exhausted(&problem->budget)) {
        walker->undecided_count++;
        if (walk->give_up)
            walk->give_up(&region, walk->context);
    }
    arena_release(&scratch);
    return region.covers_below && !budget_exhausted(&problem->budget);
}

static bool adds_rule(const struct key_node *node, enum event_type event, bool equal)
{
    if (node->patterns.count && event == EVENT_PUT && !equal)
        return true;
    for (size_t i = 0; i < node->literals.count; i++) {
        const struct placed_rule *placed = node->literals.items[i];
        if (!placed->absent && kinds[placed->rule->kind].applies[event] &&
            placed_is_equal(placed) == equal)
            return true;
    }
    return false;
}

/* A region is skipped if its node adds no rule and no pattern is undecided there: its answer would
 * be that of the region above it. */
static void ask_at_node(struct walker *walker, struct stop *stop, const struct stop *parent)
{
    const struct key_node *node = stop->node;
    stop->covered = parent && parent->covered;
    if (!parent || (parent->frame.patterns_open && !stop->covered) ||
        adds_rule(node, EVENT_PUT, false))
        stop->covered = ask(walker, stop->frame, node->key, node, EVENT_PUT);
    if ((stop->frame.patterns_open && !stop->covered) || adds_rule(node, EVENT_PUT, true))
        ask(walker, stop->frame, node->key, NULL, EVENT_PUT);

    if (!parent || adds_rule(node, EVENT_DELETE, false))
        ask(walker, stop->frame, node->key, node, EVENT_DELETE);
    if (adds_rule(node, EVENT_DELETE, true))
        ask(walker, stop->frame, node->key, NULL, EVENT_DELETE);
}

static void visit(struct walker *walker, struct stop stop, const struct stop *parent)
{
    const struct walk *walk = walker->walk;
    const struct key_node *node = stop.node;
    bool children_first =
        node->key.len < USUAL_KEY_START.len && str_starts(USUAL_KEY_START, node->key);
    if (!children_first)
        ask_at_node(walker, &stop, parent);
    bool every_child = node->children.count &&
                       (!walk->changed_only ||
                        cursor_carries_change(&walker->cursor, stop.frame, walk->done, false));
    for (size_t i = 0; i < node->children.count && !walker->stopped; i++) {
        const struct key_node *child = node->children.items[i];
        if (every_child || child->marking == walker->problem->marking)
            visit(walker,
                  (struct stop){child, cursor_enter(&walker->cursor, stop.frame, node, child)},
                  &stop);
    }
    if (children_first)
        ask_at_node(walker, &stop, parent);
}

static void start(struct walker *walker, struct problem *problem, const struct walk *walk)
{
    *walker =
        (struct walker){.problem = problem, .walk = walk, .cursor = {problem, &walker->arena}};
    walker->substrings = substrings_create(&walker->arena, problem);
    problem_rank(problem);
    problem->walk_count++;
}

size_t walk_keys_under(struct problem *problem, struct str prefix, const struct walk *walk)
{
    assert(utf8_valid(prefix)); /* the trie branches only between whole characters */
    struct walker walker;
    start(&walker, problem, walk);
    /* These regions come up again below, but the first witness is the one that people see. */
    for (size_t i = 0; !prefix.len && i < problem->likely_starts.keys.count; i++) {
        struct str key = problem->likely_starts.keys.items[i];
        const struct key_node *likely = key_trie_node(problem->root, problem->arena, key);
        ask(&walker, cursor_descend(&walker.cursor, key), key, likely, EVENT_PUT);
    }
    const struct key_node *node = key_trie_node(problem->root, problem->arena, prefix);
    visit(&walker, (struct stop){node, cursor_descend(&walker.cursor, prefix)}, NULL);
    arena_release(&walker.arena);
    return walker.undecided_count;
}

size_t walk_one_key(struct problem *problem, struct str key, const struct walk *walk)
{
    struct walker walker;
    start(&walker, problem, walk);
    struct frame frame = cursor_descend(&walker.cursor, key);
    for (enum event_type event = 0; event < EVENT_COUNT; event++)
        ask(&walker, frame, key, NULL, event);
    arena_release(&walker.arena);
    return walker.undecided_count;
}

size_t walk_near_key(struct problem *problem, struct str key, const struct walk *walk)
{
    const struct key_node *node = problem->root;
    for (const struct key_node *next; (next = key_trie_next(node, key));)
        node = next;
    struct walker walker;
    start(&walker, problem, walk);
    ask(&walker, cursor_descend(&walker.cursor, node->key), node->key, node, EVENT_PUT);
    arena_release(&walker.arena);
    return walker.undecided_count;
}
