/* A DFA to tables and shortcuts. A chain of states that accepts one string becomes a literal, which
 * is faster and takes a byte a state; a state that waits for one byte becomes a skip. */
#include "snapshot/automaton.h"
#include "snapshot/image.h"

/* Leaving the table loop costs about as much as this many steps in it. */
#define MIN_LITERAL_LEN 6

#define NO_CLASS SIZE_MAX

_Static_assert(PREFILTER_LEN == PREFILTER_WIDTH, "a prefilter holds prefilters");

enum form { FORM_UNUSED, FORM_DEAD, FORM_TABLE, FORM_SKIP, FORM_LITERAL };

/* How one state is written. One that reports a match gets a shortcut for that as well. */
struct plan {
    enum form form;
    size_t class_id;         /* the one way on from a skip or a literal */
    size_t literal_len;      /* in bytes */
    uint32_t next;           /* after a skip or a literal */
    uint32_t entry_count;    /* the edges that lead here */
    size_t name, entry_name; /* of the form, and of what edges lead to */
};

struct writer {
    struct buf *image;
    const struct dfa_source *source;
    const struct dfa_state *states;
    size_t state_count, class_count;
    struct plan *plans;
    VEC(uint32_t) order; /* the states that are written */
    size_t states_off;   /* in the image */
};

/* The one class that does not lead to usual, if it is a single ASCII character. */
static size_t lone_exit(const struct writer *writer, uint32_t state, uint32_t usual)
{
    size_t found = NO_CLASS;
    for (size_t i = 0; i < writer->class_count; i++) {
        if (writer->states[state].next[i] == usual)
            continue;
        const struct symbol_class *symbols = &writer->source->dfa->alphabet.classes.items[i];
        if (found != NO_CLASS || !symbols->is_single || symbols->example >= 0x80)
            return NO_CLASS;
        found = i;
    }
    return found;
}

static char class_byte(const struct writer *writer, size_t class_id)
{
    return (char)writer->source->dfa->alphabet.classes.items[class_id].example;
}

static size_t literal_exit(const struct writer *writer, uint32_t state)
{
    return writer->states[state].at_end == DFA_NO_PATTERN ? lone_exit(writer, state, DFA_DEAD)
                                                          : NO_CLASS;
}

/* A literal swallows only states that nothing else leads to, so it ends, and is written once. */
static bool plan_literal(const struct writer *writer, uint32_t first, struct plan *plan)
{
    uint32_t state = first;
    for (size_t class_id; (class_id = literal_exit(writer, state)) != NO_CLASS;) {
        plan->literal_len++;
        state = writer->states[state].next[class_id];
        if (writer->plans[state].entry_count > 1 || writer->states[state].matched != DFA_NO_PATTERN)
            break;
    }
    plan->next = state;
    return plan->literal_len >= MIN_LITERAL_LEN;
}

static bool is_dead_end(const struct writer *writer, uint32_t state)
{
    for (size_t i = 0; i < writer->class_count; i++)
        if (writer->states[state].next[i] != DFA_DEAD)
            return false;
    return writer->states[state].at_end == DFA_NO_PATTERN;
}

static enum form choose_form(const struct writer *writer, uint32_t state, struct plan *plan)
{
    if (is_dead_end(writer, state))
        return FORM_DEAD;
    if (writer->source->direction == NFA_BACKWARD)
        return FORM_TABLE;
    plan->class_id = lone_exit(writer, state, state);
    if (plan->class_id != NO_CLASS) {
        plan->next = writer->states[state].next[plan->class_id];
        return FORM_SKIP;
    }
    return plan_literal(writer, state, plan) ? FORM_LITERAL : FORM_TABLE;
}

/* Depth first, so that the states along one key lie close together. */
static void plan_states(struct writer *writer, struct arena *scratch)
{
    uint32_t start = writer->source->dfa->start;
    writer->plans[start].entry_count++;
    for (size_t state = 0; state < writer->state_count; state++)
        for (size_t i = 0; i < writer->class_count; i++)
            writer->plans[writer->states[state].next[i]].entry_count++;

    VEC(uint32_t) stack = {0};
    VEC_PUSH(scratch, &stack, start);
    while (stack.count) {
        uint32_t state = stack.items[--stack.count];
        struct plan *plan = &writer->plans[state];
        if (plan->form != FORM_UNUSED)
            continue;
        plan->form = choose_form(writer, state, plan);
        VEC_PUSH(scratch, &writer->order, state);
        if (plan->form == FORM_SKIP || plan->form == FORM_LITERAL)
            VEC_PUSH(scratch, &stack, plan->next);
        for (size_t i = 0; plan->form == FORM_TABLE && i < writer->class_count; i++)
            if (writer->plans[writer->states[state].next[i]].form == FORM_UNUSED)
                VEC_PUSH(scratch, &stack, writer->states[state].next[i]);
    }
}

static size_t take_name(size_t *unit_count, size_t len)
{
    size_t name = *unit_count;
    *unit_count += round_up(len, STATE_UNIT) / STATE_UNIT;
    return name;
}

/* Returns the units that all states take. */
static size_t name_states(size_t *first_table, struct writer *writer)
{
    size_t unit_count = STATE_DEAD + 1;
    VEC_EACH (const uint32_t, state, &writer->order) {
        struct plan *plan = &writer->plans[*state];
        if (writer->states[*state].matched != DFA_NO_PATTERN)
            plan->entry_name = take_name(&unit_count, SHORTCUT_BYTES);
        if (plan->form == FORM_SKIP || plan->form == FORM_LITERAL)
            plan->name = take_name(&unit_count, SHORTCUT_BYTES + plan->literal_len);
    }
    *first_table = unit_count;
    VEC_EACH (const uint32_t, state, &writer->order) {
        struct plan *plan = &writer->plans[*state];
        if (plan->form == FORM_TABLE)
            plan->name = take_name(&unit_count, TABLE_NEXT + 2 * writer->class_count);
        if (writer->states[*state].matched == DFA_NO_PATTERN)
            plan->entry_name = plan->name;
    }
    return unit_count;
}

static uint32_t rule_of(const struct writer *writer, uint32_t pattern)
{
    return pattern == DFA_NO_PATTERN ? NO_RULE : writer->source->rules[pattern];
}

/* Returns its offset in the image. */
static size_t write_shortcut(const struct writer *writer, size_t name, enum shortcut_op op,
                             size_t operand, size_t next_name)
{
    size_t off = writer->states_off + name * STATE_UNIT;
    writer->image->ptr[off + SHORTCUT_OP] = (char)op;
    image_set16(writer->image, off + SHORTCUT_NEXT, next_name);
    image_set32(writer->image, off + SHORTCUT_OPERAND, operand);
    return off;
}

static void write_state(const struct writer *writer, uint32_t number)
{
    const struct dfa_state *state = &writer->states[number];
    const struct plan *plans = writer->plans, *plan = &plans[number];
    struct buf *image = writer->image;
    if (state->matched != DFA_NO_PATTERN)
        write_shortcut(writer, plan->entry_name, SHORTCUT_MATCH, rule_of(writer, state->matched),
                       plan->name);

    if (plan->form == FORM_TABLE) {
        size_t off = writer->states_off + plan->name * STATE_UNIT;
        image_set32(image, off + TABLE_END_RULE, rule_of(writer, state->at_end));
        for (size_t i = 0; i < writer->class_count; i++)
            image_set16(image, off + TABLE_NEXT + 2 * i, plans[state->next[i]].entry_name);
    } else if (plan->form == FORM_SKIP) {
        size_t off = write_shortcut(writer, plan->name, SHORTCUT_SKIP,
                                    rule_of(writer, state->at_end), plans[plan->next].entry_name);
        image->ptr[off + SHORTCUT_BYTE] = class_byte(writer, plan->class_id);
    } else if (plan->form == FORM_LITERAL) {
        size_t off = write_shortcut(writer, plan->name, SHORTCUT_LITERAL, plan->literal_len,
                                    plans[plan->next].entry_name);
        for (size_t i = 0; i < plan->literal_len; i++) {
            size_t class_id = literal_exit(writer, number);
            image->ptr[off + SHORTCUT_BYTES + i] = class_byte(writer, class_id);
            number = writer->states[number].next[class_id];
        }
    }
}

static void write_classes(struct buf *image, size_t group, const struct alphabet *alphabet)
{
    const struct span *span = alphabet->spans.items, *last = VEC_LAST(&alphabet->spans);
    for (uint32_t symbol = 0; symbol <= 0x80; symbol++) {
        if (span < last && span[1].first == symbol)
            span++;
        if (symbol < 0x80)
            image->ptr[group + DFA_ASCII_CLASSES + symbol] = (char)span->class_id;
    }
    image_set32(image, group + DFA_CLASS_COUNT, alphabet->classes.count);
    image_set32(image, group + DFA_SPAN_COUNT, (size_t)(last - span) + 1);
    for (; span <= last; span++) {
        size_t off = image_add(image, SPAN_SIZE);
        image_set32(image, off + SPAN_FIRST, span->first);
        image_set32(image, off + SPAN_CLASS, span->class_id);
    }
}

static void write_prefilter(struct buf *image, size_t group, const struct dfa_source *source)
{
    size_t off = image_add(image, PREFILTER_SIZE);
    image_set32(image, group + DFA_PREFILTER, off - group);
    uint8_t *by_byte = (uint8_t *)image->ptr + off + PREFILTER_BY_BYTE;
    uint8_t *by_nibble = (uint8_t *)image->ptr + off + PREFILTER_BY_NIBBLE;
    for (size_t pattern = 0; pattern < source->pattern_count; pattern++) {
        uint8_t bucket = (uint8_t)(1U << pattern % 8);
        for (size_t position = 0; position < PREFILTER_WIDTH; position++) {
            for (size_t byte = 0; byte < 0x80; byte++) {
                if (!source->prefilters[pattern]->allows[position][byte])
                    continue;
                by_byte[byte * PREFILTER_WIDTH + position] |= bucket;
                by_nibble[32 * position + byte % 16] |= bucket;
                by_nibble[32 * position + 16 + byte / 16] |= bucket;
            }
        }
    }
}

bool dfa_write(struct buf *image, struct arena *scratch, const struct dfa_source *source)
{
    const struct dfa *dfa = source->dfa;
    struct writer writer = {
        .image = image,
        .source = source,
        .states = dfa->states.items,
        .state_count = dfa->states.count,
        .class_count = dfa->alphabet.classes.count,
        .plans = ARENA_ARRAY(scratch, struct plan, dfa->states.count),
    };
    plan_states(&writer, scratch);
    size_t first_table, unit_count = name_states(&first_table, &writer);
    if (unit_count > STATE_MAX + 1)
        return false;

    size_t group = image_add(image, DFA_SPANS);
    write_classes(image, group, &dfa->alphabet);
    if (source->prefilters)
        write_prefilter(image, group, source);
    image_align(image, STATE_UNIT);
    writer.states_off = image_add(image, unit_count * STATE_UNIT);
    VEC_EACH (const uint32_t, state, &writer.order)
        write_state(&writer, *state);

    image_set32(image, group + GROUP_START, writer.plans[dfa->start].entry_name);
    image_set32(image, group + GROUP_STATES, writer.states_off - group);
    image_set32(image, group + DFA_KEY_OFF, source->key_off);
    image_set32(image, group + DFA_FIRST_TABLE, first_table);
    return true;
}
