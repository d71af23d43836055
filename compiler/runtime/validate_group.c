/* The checks on one automaton: every edge leads to a state, and every cycle reads a byte. */
#include "validate.h"

#include <string.h>

struct dfa {
    const uint8_t *states;
    size_t unit_count, first_table, class_count;
    uint32_t rule_count;
    uint64_t starts[(STATE_MAX + 1) / 64];
};

static bool is_state(const struct dfa *dfa, size_t state)
{
    return state < dfa->unit_count && bit_test(dfa->starts, state);
}

/* In units. The state's first unit must lie inside the group. */
static uint64_t state_size(const struct dfa *dfa, size_t state)
{
    const uint8_t *at = dfa->states + state * STATE_UNIT;
    uint64_t len = SHORTCUT_BYTES;
    if (state >= dfa->first_table)
        len = TABLE_NEXT + 2 * dfa->class_count;
    else if (at[SHORTCUT_OP] == SHORTCUT_LITERAL)
        len += load32(at + SHORTCUT_OPERAND);
    return round_up(len, STATE_UNIT) / STATE_UNIT;
}

static bool table_is_valid(const struct dfa *dfa, const uint8_t *table)
{
    for (size_t i = 0; i < dfa->class_count; i++)
        if (!is_state(dfa, load16(table + TABLE_NEXT + 2 * i)))
            return false;
    return rule_is_valid(load32(table + TABLE_END_RULE), dfa->rule_count);
}

static bool shortcut_is_valid(const struct dfa *dfa, const uint8_t *shortcut)
{
    size_t next = load16(shortcut + SHORTCUT_NEXT);
    uint32_t operand = load32(shortcut + SHORTCUT_OPERAND);
    if (!is_state(dfa, next))
        return false;
    switch (shortcut[SHORTCUT_OP]) {
    case SHORTCUT_DEAD:
        return shortcut == dfa->states;
    case SHORTCUT_MATCH:
        return operand < dfa->rule_count &&
               (next >= dfa->first_table ||
                dfa->states[next * STATE_UNIT + SHORTCUT_OP] != SHORTCUT_MATCH);
    case SHORTCUT_SKIP:
        return rule_is_valid(operand, dfa->rule_count);
    case SHORTCUT_LITERAL:
        return operand > 0;
    default:
        return false;
    }
}

static bool states_are_valid(struct dfa *dfa, uint32_t start)
{
    memset(dfa->starts, 0, bit_word_count(dfa->unit_count) * sizeof *dfa->starts);
    uint64_t end = 0;
    for (; end < dfa->unit_count; end += state_size(dfa, (size_t)end))
        bit_set(dfa->starts, (size_t)end);
    if (end != dfa->unit_count)
        return false;

    for (size_t state = 0; state < end; state += (size_t)state_size(dfa, state)) {
        const uint8_t *at = dfa->states + state * STATE_UNIT;
        if (!(state < dfa->first_table ? shortcut_is_valid(dfa, at) : table_is_valid(dfa, at)))
            return false;
    }
    return is_state(dfa, start);
}

static bool classes_are_valid(const uint8_t *group, size_t states_off)
{
    uint32_t class_count = load32(group + DFA_CLASS_COUNT);
    uint32_t span_count = load32(group + DFA_SPAN_COUNT);
    if (class_count > 256 || !span_count ||
        !span_fits(states_off, DFA_SPANS, span_count, SPAN_SIZE))
        return false;
    uint8_t highest = 0;
    for (size_t i = DFA_ASCII_CLASSES; i < DFA_SPANS; i++)
        highest = group[i] > highest ? group[i] : highest;
    for (size_t i = 0; i < span_count; i++)
        if (load32(group + DFA_SPANS + i * SPAN_SIZE + SPAN_CLASS) >= class_count)
            return false;
    return highest < class_count;
}

static bool dfa_is_valid(const uint8_t *group, struct bytes states, uint32_t rule_count)
{
    size_t states_off = (size_t)(states.ptr - group);
    if (states_off < DFA_SPANS || states.len / STATE_UNIT > STATE_MAX + 1)
        return false;
    uint32_t prefilter = load32(group + DFA_PREFILTER);
    if (prefilter && !span_fits(states_off, prefilter, 1, PREFILTER_SIZE))
        return false;

    /* Field by field: most groups are far smaller than the bitmap that an initialiser would clear.
     */
    struct dfa dfa;
    dfa.states = states.ptr;
    dfa.unit_count = states.len / STATE_UNIT;
    dfa.first_table = load32(group + DFA_FIRST_TABLE);
    dfa.class_count = load32(group + DFA_CLASS_COUNT);
    dfa.rule_count = rule_count;
    return classes_are_valid(group, states_off) &&
           states_are_valid(&dfa, load32(group + GROUP_START));
}

static bool nfa_is_valid(const uint8_t *group, struct bytes states)
{
    size_t count = states.len / NODE_SIZE;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *node = states.ptr + i * NODE_SIZE;
        uint32_t op = load32(node + NODE_OP), operand = load32(node + NODE_OPERAND);
        if (op > NODE_ASSERT || load32(node + NODE_NEXT) >= count ||
            (op == NODE_SPLIT && operand >= count))
            return false;
        if (op == NODE_SYMBOL && !span_fits((size_t)(states.ptr - group), operand,
                                            load32(node + NODE_RANGE_COUNT), RANGE_SIZE))
            return false;
    }
    return count <= NODE_MAX_COUNT && load32(group + GROUP_START) < count;
}

bool sr_group_is_valid(const uint8_t *group, uint32_t rule_count)
{
    size_t len = load32(group + GROUP_LEN), states_off = load32(group + GROUP_STATES);
    uint32_t type = load32(group + GROUP_TYPE);
    if (states_off > len || type >= GROUP_TYPE_COUNT ||
        load32(group + GROUP_FIRST_RULE) >= rule_count)
        return false;
    struct bytes states = {group + states_off, len - states_off};
    return type == GROUP_NFA ? nfa_is_valid(group, states)
                             : dfa_is_valid(group, states, rule_count);
}
