/* One automaton to the bytes of one group, all but the fields that groups have in common. Each
 * function appends the group and fills in GROUP_START and GROUP_STATES. */
#pragma once

#include "automata/dfa.h"
#include "automata/prefilter.h"
#include "base/buf.h"

struct dfa_source {
    const struct dfa *dfa;
    enum nfa_direction direction;
    size_t key_off;
    size_t pattern_count;
    const uint32_t *rules;                     /* by pattern */
    const struct prefilter *const *prefilters; /* by pattern; NULL for no prefilter */
};

/* False, with the image unchanged, if the states do not fit their 16-bit names. */
bool dfa_write(struct buf *image, struct arena *scratch, const struct dfa_source *source);

void nfa_write(struct buf *image, struct arena *scratch, const struct nfa *nfa);
