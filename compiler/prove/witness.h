/* A witness is an event, a reading and a state in which a formula really holds. */
#pragma once

#include "prove/region.h"

struct witness {
    struct event event;
    unsigned reading;
    index_vec true_variables;
    struct decision decisions[SIDE_COUNT];
};

/* Prefers a short, plausible key, the default reading, an empty value and false variables. The
 * witness lives in the arena. False means that there is none, unless the budget is exhausted; an
 * error, or a witness that the reference interpreter disputes, exhausts it too. */
bool region_witness(struct witness *witness, struct arena *arena, struct region *region,
                    formula wanted);

/* Its three steps. The first fills in all but the decisions. The second works those out from the
 * region's matches alone, so that region need not be the one searched, nor be prepared. The third
 * has the reference interpreter confirm them. */
bool witness_find(struct witness *witness, struct arena *arena, struct region *region,
                  formula wanted);
bool witness_decide(struct witness *witness, struct region *region);
bool witness_replay(const struct witness *witness, const struct region *region);

/* The reference interpreter's verdicts on the witness's event, reading and state. They point into
 * the arena. The decisions may be empty. Gives -1 if the pattern engine failed. */
int witness_ask_reference(struct verdict verdicts[SIDE_COUNT], struct arena *arena,
                          struct problem *problem, const struct witness *witness);

/* Reports a witness that shows a bug, and leaves the question undecided. */
void witness_dispute(const struct witness *witness, const struct region *region, const char *with);

/* When only its existence matters: nothing is replayed. */
bool region_has_witness(struct region *region, formula wanted);

/* Does the key have a second "/registry/" inside it? That makes an unanchored pattern meet almost
 * any other rule, which is true but of no use as advice. */
bool witness_is_contrived(const struct witness *witness);
