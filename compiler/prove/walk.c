#include "prove/walk.h"

#include "prove/logic.h"
#include "prove/pattern_group.h"
#include "prove/substrings.h"

struct walker {
    struct family *family;
    const struct walk *walk;
    struct arena arena;
    VEC(const struct key_node *) path; /* the nodes passed that have literal rules */
    group_state_vec groups;            /* some for each frame */
    match_vec matches;
    struct substrings *substrings;
    size_t undecided_count;
    bool stopped;
};

/* The rules that can match at or below a key: the literals on the path so far, and the patterns of
 * the groups from start to end. */
struct frame {
    size_t path_len, start, end;
    bool patterns_open; /* some pattern still depends on the rest of the key */
    bool covered;       /* an answer so far holds whatever the patterns do */
};

static bool is_changed(const struct walker *walker, const struct family_rule *placed)
{
    return placed->changed && !(walker->walk->done && walker->walk->done[placed->serial]);
}

static bool is_equal_rule(const struct family_rule *placed)
{
    return kinds[placed->rule->kind].match == MATCH_EQUAL;
}

/* Adds a group to the frame as it stands after text, unless all of its patterns have failed. */
static void carry(struct walker *walker, struct frame *frame, group_state state, struct str text)
{
    struct pattern_groups *groups = walker->family->groups;
    walker->groups.count = frame->end;
    VEC_PUSH(&walker->arena, &walker->groups, state);
    group_advance(groups, &walker->groups, text);
    state = *VEC_LAST(&walker->groups);
    frame->patterns_open |= group_is_open(groups, state);
    frame->end += group_members(groups, state).count > 0;
}

/* The frame after `edge`. Node is where the edge ends, or NULL if that is off the trie. */
static struct frame enter(struct walker *walker, struct frame parent, struct str edge,
                          const struct key_node *node)
{
    struct frame frame = {parent.path_len, parent.end, parent.end};
    for (size_t i = parent.start; i < parent.end; i++)
        carry(walker, &frame, walker->groups.items[i], edge);
    if (node && node->patterns.count)
        carry(walker, &frame, group_start(walker->family->groups, node), STR(""));
    if (node && node->literals.count) {
        walker->path.count = frame.path_len++;
        VEC_PUSH(&walker->arena, &walker->path, node);
    }
    return frame;
}

static bool any_is_changed(const struct walker *walker, const placed_vec *rules)
{
    for (size_t i = 0; i < rules->count; i++) {
        const struct family_rule *placed = rules->items[i];
        if (!placed->absent && !is_equal_rule(placed) && is_changed(walker, placed))
            return true;
    }
    return false;
}

/* Can one of the frame's changed rules match a longer key? */
static bool carries_change(const struct walker *walker, struct frame frame)
{
    const struct family *family = walker->family;
    for (size_t i = frame.path_len; i-- > 0;)
        if (any_is_changed(walker, &walker->path.items[i]->literals))
            return true;
    for (size_t i = frame.start; i < frame.end; i++) {
        live_patterns members = group_members(family->groups, walker->groups.items[i]);
        VEC_EACH (const struct live_pattern, member, &members)
            if (any_is_changed(walker, &family->patterns.items[member->pattern].rules))
                return true;
    }
    return false;
}

static void gather_literals(struct walker *walker, const placed_vec *rules, enum event_type event,
                            bool with_equals)
{
    for (size_t i = 0; i < rules->count; i++) {
        const struct family_rule *placed = rules->items[i];
        if (!placed->absent && kinds[placed->rule->kind].applies[event] &&
            (with_equals || !is_equal_rule(placed)))
            VEC_PUSH(&walker->arena, &walker->matches, (struct match){placed});
    }
}

static bool accepts(struct family *family, const struct live_pattern *member)
{
    for (enum glob_sense sense = 0; sense < GLOB_SENSE_COUNT; sense++)
        if (matcher_accepts(family_matcher(family, member->pattern, sense), member->states[sense]))
            return true;
    return false;
}

static void gather_patterns(struct walker *walker, group_state group, bool alone)
{
    struct family *family = walker->family;
    live_patterns members = group_members(family->groups, group);
    VEC_EACH (const struct live_pattern, member, &members) {
        if (alone && !accepts(family, member))
            continue;
        const placed_vec *rules = &family->patterns.items[member->pattern].rules;
        for (size_t i = 0; i < rules->count; i++)
            if (!rules->items[i]->absent)
                VEC_PUSH(
                    &walker->arena, &walker->matches,
                    (struct match){rules->items[i],
                                   {member->states[SENSE_PLAIN], member->states[SENSE_CROSSING]}});
    }
}

/* Asks about the key alone if node is NULL, and otherwise about the longer keys. Returns
 * the region's covers_below. */
static bool ask(struct walker *walker, struct frame frame, struct str key,
                const struct key_node *node, enum event_type event)
{
    walker->matches.count = 0;
    for (size_t i = 0; i < frame.path_len; i++) {
        const struct key_node *passed = walker->path.items[i];
        gather_literals(walker, &passed->literals, event, !node && passed->key.len == key.len);
    }
    for (size_t i = frame.start; i < frame.end && event == EVENT_PUT; i++)
        gather_patterns(walker, walker->groups.items[i], !node);
    bool changed = false;
    for (size_t i = 0; i < walker->matches.count && !changed; i++)
        changed = is_changed(walker, walker->matches.items[i].placed);
    const struct walk *walk = walker->walk;
    if (walker->stopped || (walk->changed_only && !changed))
        return false;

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
    if (!walk->unprepared)
        region_prepare(&region);
    walker->stopped = !budget_exhausted(&family->budget) && !walk->ask(&region, walk->context);
    if (budget_exhausted(&family->budget)) {
        walker->undecided_count++;
        if (walk->give_up)
            walk->give_up(&region, walk->context);
    }
    arena_release(&scratch);
    return region.covers_below && !budget_exhausted(&family->budget);
}

static bool adds_rule(const struct key_node *node, enum event_type event, bool equal)
{
    if (node->patterns.count && event == EVENT_PUT && !equal)
        return true;
    for (size_t i = 0; i < node->literals.count; i++) {
        const struct family_rule *placed = node->literals.items[i];
        if (!placed->absent && kinds[placed->rule->kind].applies[event] &&
            is_equal_rule(placed) == equal)
            return true;
    }
    return false;
}

/* Without a rule of its own or a pattern that matters, a region repeats the one above it. */
static void ask_at_node(struct walker *walker, const struct key_node *node, struct frame *frame,
                        const struct frame *parent)
{
    frame->covered = parent && parent->covered;
    for (enum event_type event = 0; event < EVENT_COUNT; event++) {
        bool patterns_matter = event == EVENT_PUT && !frame->covered;
        if (!parent || (patterns_matter && parent->patterns_open) ||
            adds_rule(node, event, false)) {
            bool covered = ask(walker, *frame, node->key, node, event);
            frame->covered = event == EVENT_PUT ? covered : frame->covered;
        }
        patterns_matter = event == EVENT_PUT && !frame->covered;
        if ((patterns_matter && frame->patterns_open) || adds_rule(node, event, true))
            ask(walker, *frame, node->key, NULL, event);
    }
}

static void visit(struct walker *walker, const struct key_node *node, struct frame frame,
                  const struct frame *parent)
{
    bool children_first =
        node->key.len < USUAL_KEY_START.len && str_starts(USUAL_KEY_START, node->key);
    if (!children_first)
        ask_at_node(walker, node, &frame, parent);
    bool every_child =
        node->children.count && (!walker->walk->changed_only || carries_change(walker, frame));
    for (size_t i = 0; i < node->children.count && !walker->stopped; i++) {
        const struct key_node *child = node->children.items[i];
        if (every_child || child->changed_below)
            visit(walker, child, enter(walker, frame, str_from(child->key, node->key.len), child),
                  &frame);
    }
    if (children_first)
        ask_at_node(walker, node, &frame, parent);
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
        const struct key_node *child = key_trie_next(node, key);
        if (!child)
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

size_t walk_near_key(struct family *family, struct str key, const struct walk *walk)
{
    const struct key_node *node = family->root;
    for (const struct key_node *next = node; next; next = key_trie_next(node, key))
        node = next;
    struct walker walker;
    start(&walker, family, walk);
    ask(&walker, descend(&walker, node->key), node->key, node, EVENT_PUT);
    arena_release(&walker.arena);
    return walker.undecided_count;
}
