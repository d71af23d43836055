#include "prove/cursor.h"

#include <assert.h>

/* Adds a group to the frame as it stands after text, unless all of its patterns have failed. */
static void carry(struct cursor *cursor, struct frame *frame, group_state state, struct str text)
{
    struct pattern_groups *groups = cursor->problem->groups;
    cursor->groups.count = frame->end;
    VEC_PUSH(cursor->arena, &cursor->groups, state);
    group_advance(groups, &cursor->groups, text);
    state = *VEC_LAST(&cursor->groups);
    frame->patterns_open |= group_facts(groups, state)->open;
    frame->end += group_members(groups, state).count > 0;
}

/* The frame after `edge`. Node is where the edge ends, or NULL if that is off the trie. */
static struct frame enter(struct cursor *cursor, struct frame parent, struct str edge,
                          const struct key_node *node)
{
    struct frame frame = {.path_len = parent.path_len, .start = parent.end, .end = parent.end};
    for (size_t i = parent.start; i < parent.end; i++)
        carry(cursor, &frame, cursor->groups.items[i], edge);
    if (node && node->patterns.count)
        carry(cursor, &frame, group_start(cursor->problem->groups, node), STR(""));
    if (node && node->literals.count) {
        cursor->path.count = frame.path_len++;
        VEC_PUSH(cursor->arena, &cursor->path, node);
    }
    return frame;
}

struct frame cursor_enter(struct cursor *cursor, struct frame frame, const struct key_node *node,
                          const struct key_node *child)
{
    assert(child->key.len > node->key.len);
    return enter(cursor, frame, str_from(child->key, node->key.len), child);
}

struct frame cursor_descend(struct cursor *cursor, struct str key)
{
    const struct key_node *node = cursor->problem->root;
    struct frame frame = enter(cursor, (struct frame){0}, STR(""), node);
    for (const struct key_node *child; (child = key_trie_next(node, key)); node = child)
        frame = cursor_enter(cursor, frame, node, child);
    return node->key.len < key.len ? enter(cursor, frame, str_from(key, node->key.len), NULL)
                                   : frame;
}

static void add_patterns(match_vec *matches, const struct cursor *cursor, group_state group,
                         bool alone)
{
    struct problem *problem = cursor->problem;
    if (alone && !group_facts(problem->groups, group)->accepts)
        return;
    live_patterns members = group_members(problem->groups, group);
    VEC_EACH (const struct live_pattern, member, &members) {
        if (alone && !live_pattern_accepts(problem, member))
            continue;
        struct match match = {
            .states = {member->states[SENSE_IN_SEGMENT], member->states[SENSE_CROSSING]}};
        const placed_vec *rules = &problem->patterns.items[member->pattern].rules;
        for (size_t i = 0; i < rules->count; i++) {
            match.placed = rules->items[i];
            if (!match.placed->absent)
                VEC_PUSH(cursor->arena, matches, match);
        }
    }
}

void cursor_matches(match_vec *matches, const struct cursor *cursor, struct frame frame,
                    struct str key, bool alone, enum event_type event)
{
    matches->count = 0;
    for (size_t i = 0; i < frame.path_len; i++) {
        const struct key_node *node = cursor->path.items[i];
        bool with_equals = alone && node->key.len == key.len;
        for (size_t j = 0; j < node->literals.count; j++) {
            const struct placed_rule *placed = node->literals.items[j];
            if (!placed->absent && kinds[placed->rule->kind].applies[event] &&
                (with_equals || !placed_is_equal(placed)))
                VEC_PUSH(cursor->arena, matches, (struct match){placed});
        }
    }
    for (size_t i = frame.start; i < frame.end && event == EVENT_PUT; i++)
        add_patterns(matches, cursor, cursor->groups.items[i], alone);
}

static bool any_is_changed(const placed_vec *rules, const bool *done, bool with_equals)
{
    for (size_t i = 0; i < rules->count; i++) {
        const struct placed_rule *placed = rules->items[i];
        if (placed_is_changed(placed, done) && !placed->absent &&
            (with_equals || !placed_is_equal(placed)))
            return true;
    }
    return false;
}

/* No rule becomes changed during a walk, so a group without a changed rule is searched only once.
 */
static bool group_has_change(const struct problem *problem, group_state group, const bool *done)
{
    struct group_facts *facts = group_facts(problem->groups, group);
    if (facts->quiet_in == problem->walk_count)
        return false;
    live_patterns members = group_members(problem->groups, group);
    VEC_EACH (const struct live_pattern, member, &members)
        if (any_is_changed(&problem->patterns.items[member->pattern].rules, done, false))
            return true;
    facts->quiet_in = problem->walk_count;
    return false;
}

bool cursor_carries_change(const struct cursor *cursor, struct frame frame, const bool *done,
                           bool alone)
{
    const struct problem *problem = cursor->problem;
    for (size_t i = frame.path_len; i-- > 0;)
        if (any_is_changed(&cursor->path.items[i]->literals, done,
                           alone && i + 1 == frame.path_len))
            return true;
    for (size_t i = frame.start; i < frame.end; i++)
        if ((!alone || group_facts(problem->groups, cursor->groups.items[i])->accepts) &&
            group_has_change(problem, cursor->groups.items[i], done))
            return true;
    return false;
}
