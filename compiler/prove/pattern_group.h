/* The patterns that start at one node of the trie, run together as one automaton.
 *
 * Hundreds of patterns may start at "/registry/", and most keys leave them in the same few states.
 * Each step of a group is worked out once, so a walk does not pay for every pattern on every edge.
 */
#pragma once

#include "prove/key_trie.h"
#include "prove/matcher.h"

/* A pattern that can still match, and where each of its automata stands. */
struct live_pattern {
    uint32_t pattern;
    match_state states[GLOB_SENSE_COUNT];
};

typedef VEC(const struct live_pattern) live_patterns;

/* Does it match, in either sense, if the key ends here? */
bool live_pattern_accepts(struct problem *problem, const struct live_pattern *member);

/* Stands for the live patterns of one group after some key. */
typedef uint32_t group_state;
typedef VEC(group_state) group_state_vec;

/* Lives as long as the problem. */
struct pattern_groups *pattern_groups_create(struct problem *problem);

/* The state of a node's patterns after the node's own key. */
group_state group_start(struct pattern_groups *groups, const struct key_node *node);

/* Feeds text to the last state of in_use. To bound its memory it may forget all states but those
 * in in_use, and renumber them. */
void group_advance(struct pattern_groups *groups, group_state_vec *in_use, struct str text);

/* Valid until the next group_advance(). */
live_patterns group_members(const struct pattern_groups *groups, group_state state);

struct group_facts {
    bool open;         /* some member still depends on the rest of the key */
    bool accepts;      /* some member matches if the key ends here */
    uint64_t quiet_in; /* for cursor.c: the last walk that found no changed member, or 0 */
};

/* Valid until the next group_start() or group_advance(). */
struct group_facts *group_facts(const struct pattern_groups *groups, group_state state);
