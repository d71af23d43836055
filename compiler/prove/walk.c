#include "prove/walk.h"

#include "prove/key_trie.h"
#include "prove/logic.h"
#include "prove/substrings.h"

struct walker {
    struct family *family;
    const struct walk *walk;
    struct arena arena;
    match_vec stack; /* a frame for each node on the path */
    match_vec matches;
    struct substrings *substrings;
    size_t undecided_count;
    bool stopped;
};

/* The rules that can match at or below a node: stack items start to end. */
struct frame {
    size_t start, end;
    bool patterns_open; /* some pattern still depends on the rest of the key */
    bool changed;
};

static bool is_changed(const struct walker *walker, const struct family_rule *placed)
{
    return placed->changed && !(walker->walk->done && walker->walk->done[placed->serial]);
}

static bool is_equal_rule(const struct family_rule *placed)
{
    return kinds[placed->rule->kind].match == MATCH_EQUAL;
}

/* Feeds text to a rule's patterns, and adds the rule to the frame unless they have failed. */
static void advance(struct walker *walker, struct frame *frame, struct match match, struct str text)
{
    const struct family_rule *placed = match.placed;
    if (placed->rule->pattern) {
        for (size_t i = 0; i < 2; i++) {
            if (i && placed->operands[1] == placed->operands[0])
                match.states[1] = match.states[0];
            else
                match.states[i] = matcher_run(family_matcher(walker->family, placed->operands[i]),
                                              match.states[i], text);
            frame->patterns_open |= !state_is_settled(match.states[i]);
        }
        if (match.states[0] == STATE_FAILED && match.states[1] == STATE_FAILED)
            return;
    }
    frame->changed |= is_changed(walker, placed);
    VEC_PUSH(&walker->arena, &walker->stack, match);
    frame->end++;
}

/* The frame after `edge`. Node is where the edge ends, or NULL if that is off the trie. */
static struct frame enter(struct walker *walker, struct frame parent, struct str edge,
                          const struct key_node *node)
{
    struct frame frame = {parent.end, parent.end};
    walker->stack.count = parent.end;
    for (size_t i = parent.start; i < parent.end; i++)
        if (!is_equal_rule(walker->stack.items[i].placed))
            advance(walker, &frame, walker->stack.items[i], edge);

    for (size_t i = 0; node && i < node->rules.count; i++) {
        struct match match = {node->rules.items[i]};
        if (match.placed->absent)
            continue;
        for (size_t j = 0; j < 2 && match.placed->rule->pattern; j++)
            match.states[j] =
                matcher_start(family_matcher(walker->family, match.placed->operands[j]));
        advance(walker, &frame, match, node->key);
    }
    return frame;
}

/* Can the rule match the key alone, or else the longer keys? */
static bool can_match(struct walker *walker, const struct match *match, bool alone)
{
    const struct family_rule *placed = match->placed;
    if (!alone || !placed->rule->pattern)
        return alone || !is_equal_rule(placed);
    for (size_t i = 0; i < 2; i++)
        if (matcher_accepts(family_matcher(walker->family, placed->operands[i]), match->states[i]))
            return true;
    return false;
}

/* Asks about the key alone if node is NULL, and otherwise about the longer keys. */
static void ask(struct walker *walker, struct frame frame, struct str key,
                const struct key_node *node, enum event_type event)
{
    bool changed = false;
    walker->matches.count = 0;
    for (size_t i = frame.start; i < frame.end; i++) {
        const struct match *match = &walker->stack.items[i];
        if (kinds[match->placed->rule->kind].applies[event] && can_match(walker, match, !node)) {
            VEC_PUSH(&walker->arena, &walker->matches, *match);
            changed |= is_changed(walker, match->placed);
        }
    }
    const struct walk *walk = walker->walk;
    if (walker->stopped || (walk->changed_only && !changed))
        return;

    struct family *family = walker->family;
    struct arena scratch = {0};
    family_begin_question(family, walker->matches.count);
    struct region region = {family,
                            family->logic->bdd,
                            &scratch,
                            event,
                            key,
                            node,
                            walker->matches,
                            .substrings = walker->substrings};
    region_prepare(&region);
    walker->stopped = !budget_exhausted(&family->budget) && !walk->ask(&region, walk->context);
    if (budget_exhausted(&family->budget)) {
        walker->undecided_count++;
        if (walk->give_up)
            walk->give_up(&region, walk->context);
    }
    arena_release(&scratch);
}

static bool adds_rule(const struct key_node *node, enum event_type event, bool equal)
{
    for (size_t i = 0; i < node->rules.count; i++) {
        const struct family_rule *placed = node->rules.items[i];
        if (!placed->absent && kinds[placed->rule->kind].applies[event] &&
            is_equal_rule(placed) == equal)
            return true;
    }
    return false;
}

/* Without a rule of its own or a pattern in play, a region repeats the one above it. */
static void ask_at_node(struct walker *walker, const struct key_node *node, struct frame frame,
                        const struct frame *parent)
{
    for (enum event_type event = 0; event < EVENT_COUNT; event++) {
        bool patterns_apply = event == EVENT_PUT;
        if (!parent || (patterns_apply && parent->patterns_open) || adds_rule(node, event, false))
            ask(walker, frame, node->key, node, event);
        if ((patterns_apply && frame.patterns_open) || adds_rule(node, event, true))
            ask(walker, frame, node->key, NULL, event);
    }
}

static void visit(struct walker *walker, const struct key_node *node, struct frame frame,
                  const struct frame *parent)
{
    bool children_first =
        node->key.len < USUAL_KEY_START.len && str_starts(USUAL_KEY_START, node->key);
    if (!children_first)
        ask_at_node(walker, node, frame, parent);
    for (size_t i = 0; i < node->children.count && !walker->stopped; i++) {
        const struct key_node *child = node->children.items[i];
        if (!walker->walk->changed_only || frame.changed || child->changed_below)
            visit(walker, child, enter(walker, frame, str_from(child->key, node->key.len), child),
                  &frame);
    }
    if (children_first)
        ask_at_node(walker, node, frame, parent);
}

static void start(struct walker *walker, struct family *family, const struct walk *walk)
{
    *walker = (struct walker){family, walk};
    walker->substrings = substrings_create(&walker->arena, family);
    family_rank(family);
}

/* Follows the key from the root to its end, on the trie or off it. */
static struct frame descend(struct walker *walker, struct str key)
{
    const struct key_node *node = walker->family->root;
    struct frame frame = enter(walker, (struct frame){0}, STR(""), node);
    while (node->key.len < key.len) {
        const struct key_node *child = key_trie_child(node, symbol_at(key, node->key.len));
        if (!child || !str_starts(key, child->key))
            return enter(walker, frame, str_from(key, node->key.len), NULL);
        frame = enter(walker, frame, str_from(child->key, node->key.len), child);
        node = child;
    }
    return frame;
}

size_t walk_keys_under(struct family *family, struct str prefix, const struct walk *walk)
{
    struct walker walker;
    start(&walker, family, walk);
    /* These regions come up again below, but the first witness is the one that people see. */
    for (size_t i = 0; !prefix.len && i < family->likely_starts.keys.count; i++) {
        struct str key = family->likely_starts.keys.items[i];
        const struct key_node *likely = key_trie_node(family->root, family->arena, key);
        ask(&walker, descend(&walker, key), key, likely, EVENT_PUT);
    }
    const struct key_node *node = key_trie_node(family->root, family->arena, prefix);
    visit(&walker, node, descend(&walker, prefix), NULL);
    arena_release(&walker.arena);
    return walker.undecided_count;
}

size_t walk_one_key(struct family *family, struct str key, const struct walk *walk)
{
    struct walker walker;
    start(&walker, family, walk);
    struct frame frame = descend(&walker, key);
    for (enum event_type event = 0; event < EVENT_COUNT; event++)
        ask(&walker, frame, key, NULL, event);
    arena_release(&walker.arena);
    return walker.undecided_count;
}
