/* A position in the trie of literals, with the rules that can still match the keys below it. */
#pragma once

#include "prove/pattern_group.h"
#include "prove/region.h"

/* Start with {problem, arena}. */
struct cursor {
    struct problem *problem;
    struct arena *arena;
    VEC(const struct key_node *) path; /* the nodes passed that have literal rules */
    group_state_vec groups;            /* some for each frame */
};

/* One step: the literals on the path so far, and the patterns of the groups from start to end. It
 * is valid until the cursor goes on from an earlier frame. */
struct frame {
    size_t path_len, start, end;
    bool patterns_open; /* some pattern still depends on the rest of the key */
};

/* Starts again at the root, and follows the key to its end, on the trie or off it. */
struct frame cursor_descend(struct cursor *cursor, struct str key);

/* Goes on from a node, whose frame is given, to one of its children. */
struct frame cursor_enter(struct cursor *cursor, struct frame frame, const struct key_node *node,
                          const struct key_node *child);

/* Replaces *matches, in the cursor's arena, with the rules that can match. With `alone` they are
 * those for the frame's key itself; without it, those for the longer keys that start with it. */
void cursor_matches(match_vec *matches, const struct cursor *cursor, struct frame frame,
                    struct str key, bool alone, enum event_type event);

/* Might a changed rule be among those? Done is as for placed_is_changed(), and must be the same
 * array throughout a walk. */
bool cursor_carries_change(const struct cursor *cursor, struct frame frame, const bool *done,
                           bool alone);
