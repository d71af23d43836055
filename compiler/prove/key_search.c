#include "prove/key_search.h"

#include "prove/logic.h"
#include "prove/pattern_pairs.h"
#include "prove/symbol_choices.h"

#include <ctype.h>

enum {
    MAX_SEARCH_LEN = 96 << 20, /* bytes */
    MAX_AUTOMATA_LEN = 160 << 20,
    MAX_SHORT_SEARCH_PLACES = 2000,
    VISIT_STEPS = 8,
    FAR = 1 << 20,
};

/* Where a key stands in the trie: at the region's node, on the edge to a child, or off it. */
enum { AT_NODE = 0, OFF_TRIE = 1, FIRST_EDGE = 2 };

/* A place is an array: these words, then the state of each pattern that is followed. */
enum { PLACE_EDGE, PLACE_LEN, PLACE_AFTER_WORD, PLACE_STATES };

struct followed {
    struct open_pattern *pattern;
    bool wanted; /* the formula seemed to need a match, so the search heads for one */
};

typedef VEC(struct followed) followed_vec;

struct arrival {
    uint32_t from, symbol, depth;
};

struct search {
    struct arena arena;
    struct region *region;
    const struct key_node *node; /* whose children's keys are to be avoided */
    formula wanted;
    followed_vec followed;
    bool plausible;    /* only keys that look like Kubernetes' own; this may miss some */
    size_t max_places; /* 0 for no limit */
    symbol_choices classes;
    uint8_t *values;
    uint32_t *next;
    struct intern places;
    VEC(struct arrival) arrivals; /* by place */
    VEC(uint64_t) queue;          /* a binary heap of cost << 32 | place */
};

static void enqueue(struct search *search, uint64_t item)
{
    VEC_PUSH(&search->arena, &search->queue, item);
    uint64_t *heap = search->queue.items;
    size_t hole = search->queue.count - 1;
    for (; hole > 0 && heap[(hole - 1) / 2] > item; hole = (hole - 1) / 2)
        heap[hole] = heap[(hole - 1) / 2];
    heap[hole] = item;
}

static uint32_t dequeue(struct search *search)
{
    uint64_t *heap = search->queue.items, top = heap[0], last = heap[--search->queue.count];
    size_t hole = 0, count = search->queue.count;
    for (size_t child; (child = 2 * hole + 1) < count; hole = child) {
        child += child + 1 < count && heap[child + 1] < heap[child];
        if (last <= heap[child])
            break;
        heap[hole] = heap[child];
    }
    heap[hole] = last;
    return (uint32_t)top;
}

/* Can the formula hold if the key ends at this place, or else anywhere beyond it? */
static bool can_hold(struct search *search, const uint32_t *place, bool ends_here)
{
    for (size_t i = 0; i < search->followed.count; i++) {
        const struct open_pattern *pattern = search->followed.items[i].pattern;
        match_state state = place[PLACE_STATES + i];
        bool known = ends_here || state_is_settled(state);
        search->values[pattern->level] =
            known ? matcher_accepts(pattern->matcher, state) : TRUTH_OPEN;
    }
    return bdd_possible(search->region->bdd, search->wanted, search->values);
}

/* Distance counts double, so the search dives for a match instead of spreading out. */
static uint64_t cost(const struct search *search, const uint32_t *place, uint32_t depth)
{
    uint64_t total = depth;
    for (size_t i = 0; i < search->followed.count; i++) {
        const struct followed *followed = &search->followed.items[i];
        uint32_t distance = matcher_distance(followed->pattern->matcher, place[PLACE_STATES + i]);
        total += followed->wanted ? 2 * (distance < FAR ? distance : FAR) : 0;
    }
    return total < UINT32_MAX ? total : UINT32_MAX;
}

static void arrive(struct search *search, struct arrival arrival)
{
    search->region->problem->budget.spent += VISIT_STEPS + search->followed.count;
    bool added;
    size_t place = intern_add(
        &search->places, INTERN_KEY(search->next, PLACE_STATES + search->followed.count), &added);
    if (!added)
        return;
    VEC_PUSH(&search->arena, &search->arrivals, arrival);
    if (can_hold(search, search->next, false))
        enqueue(search, cost(search, search->next, arrival.depth) << 32 | place);
}

static const uint32_t *place_at(const struct search *search, uint32_t place)
{
    return (const void *)search->places.keys.items[place].ptr;
}

static bool is_word_symbol(uint32_t symbol)
{
    return symbol >= 0x80 || isalnum((int)symbol);
}

/* Tries one more symbol, which leaves the key at the given edge and length. */
static void try_symbol(struct search *search, uint32_t from, uint32_t symbol, size_t edge,
                       size_t len)
{
    const uint32_t *place = place_at(search, from);
    if (search->plausible) {
        bool printable =
            symbol > ' ' && (symbol < 0x7F || symbol > 0xA0) && symbol != UTF8_BAD_BYTE;
        if (!printable || (!place[PLACE_AFTER_WORD] && !is_word_symbol(symbol)))
            return;
    }
    search->next[PLACE_EDGE] = (uint32_t)edge;
    search->next[PLACE_LEN] = (uint32_t)len;
    search->next[PLACE_AFTER_WORD] = !search->plausible || is_word_symbol(symbol);
    for (size_t i = 0; i < search->followed.count; i++)
        search->next[PLACE_STATES + i] = matcher_step(search->followed.items[i].pattern->matcher,
                                                      place[PLACE_STATES + i], symbol);
    arrive(search, (struct arrival){.from = from,
                                    .symbol = symbol,
                                    .depth = search->arrivals.items[from].depth + 1});
}

/* Takes the next symbol of a child's key, unless that completes it and so leaves the region. */
static void follow_edge(struct search *search, uint32_t from, size_t child, size_t len)
{
    struct str key = search->node->children.items[child]->key, rest = str_from(key, len);
    uint32_t symbol = utf8_next(&rest);
    if (rest.len)
        try_symbol(search, from, symbol, FIRST_EDGE + child, key.len - rest.len);
}

static bool stays_on_trie(const struct key_node *node, const uint32_t *place, uint32_t symbol)
{
    if (place[PLACE_EDGE] < FIRST_EDGE)
        return place[PLACE_EDGE] == AT_NODE && key_trie_child(node, symbol);
    return symbol ==
           symbol_at(node->children.items[place[PLACE_EDGE] - FIRST_EDGE]->key, place[PLACE_LEN]);
}

static void expand(struct search *search, uint32_t from)
{
    const struct key_node *node = search->node;
    const uint32_t *place = place_at(search, from);
    VEC_EACH (const index_vec, members, &search->classes) {
        VEC_EACH (const size_t, symbol, members) {
            if (!stays_on_trie(node, place, (uint32_t)*symbol)) {
                try_symbol(search, from, (uint32_t)*symbol, OFF_TRIE, 0);
                break;
            }
        }
    }
    if (place[PLACE_EDGE] >= FIRST_EDGE)
        follow_edge(search, from, place[PLACE_EDGE] - FIRST_EDGE, place[PLACE_LEN]);
    for (size_t i = 0; place[PLACE_EDGE] == AT_NODE && i < node->children.count; i++)
        follow_edge(search, from, i, node->key.len);
}

/* The symbols from the region's node to a place. */
static struct str spell(const struct search *search, uint32_t place)
{
    struct arena *arena = search->region->scratch;
    size_t depth = search->arrivals.items[place].depth;
    uint32_t *symbols = ARENA_ARRAY(arena, uint32_t, depth);
    for (size_t i = depth; i-- > 0; place = search->arrivals.items[place].from)
        symbols[i] = search->arrivals.items[place].symbol;
    struct buf ending = {arena};
    for (size_t i = 0; i < depth; i++)
        utf8_add(&ending, symbols[i]);
    return buf_str(&ending);
}

/* Every unknown is open, but for patterns that are known not to match in the region. */
static uint8_t *known_values(struct arena *arena, const struct region *region)
{
    uint8_t *values = logic_open_values(arena, region->problem->logic);
    VEC_EACH (const struct open_pattern, pattern, &region->open_patterns)
        if (pattern->hopeless)
            values[pattern->level] = TRUTH_FALSE;
    return values;
}

static bool starts_after_word(const struct region *region)
{
    return !region->key.len || is_word_symbol((unsigned char)region->key.ptr[region->key.len - 1]);
}

static void begin(struct search *search)
{
    struct arena *arena = &search->arena;
    const struct region *region = search->region;
    size_t count = search->followed.count;
    struct matcher **matchers = ARENA_ARRAY(arena, struct matcher *, count);
    search->next = ARENA_ARRAY(arena, uint32_t, PLACE_STATES + count);
    for (size_t i = 0; i < count; i++) {
        matchers[i] = search->followed.items[i].pattern->matcher;
        search->next[PLACE_STATES + i] = search->followed.items[i].pattern->state;
    }
    search->next[PLACE_AFTER_WORD] = starts_after_word(region);
    search->classes = symbol_choices_build(arena, matchers, count, search->node);
    search->values = known_values(arena, region);
    search->places.arena = arena;
    arrive(search, (struct arrival){0});
}

static enum search_result run_search(struct str *ending, struct search search)
{
    struct problem *problem = search.region->problem;
    enum search_result result = NOT_THERE;
    begin(&search);
    while (search.queue.count && result == NOT_THERE) {
        if (search.arena.used_len > MAX_SEARCH_LEN ||
            problem->store->automata.used_len > MAX_AUTOMATA_LEN)
            budget_forfeit(&problem->budget);
        uint32_t place = dequeue(&search);
        const uint32_t *words = place_at(&search, place);
        if (budget_exhausted(&problem->budget) ||
            (search.max_places && search.arrivals.count > search.max_places)) {
            result = GAVE_UP;
        } else if (words[PLACE_EDGE] != AT_NODE && words[PLACE_AFTER_WORD] &&
                   can_hold(&search, words, true)) {
            *ending = spell(&search, place);
            result = FOUND;
        } else {
            expand(&search, place);
        }
    }
    arena_release(&search.arena);
    return result;
}

/* The same pattern stands in the same state in thousands of regions. So a search that follows one
 * pattern, or none, is run once, as if the region had no regions below it. */
static struct lone_answer search_alone(struct search search)
{
    struct region *region = search.region;
    struct problem *problem = region->problem;
    const struct followed *followed = search.followed.count ? search.followed.items : NULL;
    uint8_t *values = known_values(region->scratch, region);
    uintptr_t flags = (uintptr_t)search.plausible << 1 | starts_after_word(region);
    for (enum truth matches = TRUTH_FALSE; matches <= TRUTH_TRUE; matches++) {
        if (followed)
            values[followed->pattern->level] = (uint8_t)matches;
        flags = flags << 1 | bdd_possible(region->bdd, search.wanted, values);
    }
    const uintptr_t identity[] = {followed ? (uintptr_t)followed->pattern->matcher : 0,
                                  followed ? followed->pattern->state : 0,
                                  flags << 1 | (followed && followed->wanted), search.max_places};
    struct str key = INTERN_KEY(identity, COUNT_OF(identity));
    size_t number = intern_find(&problem->store->lone_searches, key);
    if (number != INTERN_ABSENT)
        return problem->store->lone_answers.items[number];

    static const struct key_node childless;
    struct lone_answer answer = {0};
    search.node = &childless;
    answer.result = run_search(&answer.ending, search);
    if (budget_exhausted(&problem->budget))
        return (struct lone_answer){GAVE_UP};
    answer.ending = str_copy(problem->store->arena, answer.ending);
    intern_add(&problem->store->lone_searches, key, NULL);
    VEC_PUSH(problem->store->arena, &problem->store->lone_answers, answer);
    return answer;
}

/* Looks for what to append to the region's key, following the given patterns. */
static enum search_result search_ending(struct str *ending, struct search search)
{
    if (search.wanted == NEVER)
        return NOT_THERE;
    if (budget_exhausted(&search.region->problem->budget))
        return GAVE_UP;
    search.node = search.region->node;
    if (search.followed.count > 1)
        return run_search(ending, search);
    struct lone_answer answer = search_alone(search);
    bool may_leave_region =
        answer.result == FOUND && key_trie_child(search.node, symbol_at(answer.ending, 0));
    if (may_leave_region || (answer.result == GAVE_UP && search.node->children.count))
        return run_search(ending, search);
    *ending = answer.ending;
    return answer.result;
}

/* All of a pattern's keys may lie in the regions below. Following hundreds of such patterns
 * together, only to learn that of each, would take far longer than trying each alone. */
static bool is_hopeless(struct region *region, struct open_pattern *pattern)
{
    if (!pattern->tried_alone) {
        struct followed alone = {pattern, true};
        struct search search = {.region = region,
                                .wanted = bdd_variable(region->bdd, (uint32_t)pattern->level),
                                .followed = {&alone, 1},
                                .max_places = MAX_SHORT_SEARCH_PLACES};
        pattern->hopeless = search_ending(&(struct str){0}, search) == NOT_THERE;
        pattern->tried_alone = true;
    }
    return pattern->hopeless;
}

/* The key failed because of some pattern that was not followed. This finds results, close to the
 * real ones, under which the formula would hold, and picks a pattern whose result differs. It
 * prefers one that should have matched. */
static struct followed pick_pattern(struct search *search, const uint8_t *results)
{
    struct region *region = search->region;
    uint8_t *needed = known_values(region->scratch, region);
    VEC_EACH (const struct followed, followed, &search->followed)
        needed[followed->pattern->level] = results[followed->pattern->level];
    bdd_satisfy(region->bdd, search->wanted, needed, results);

    struct followed pick = {0};
    VEC_EACH (struct open_pattern, pattern, &region->open_patterns) {
        uint8_t need = needed[pattern->level];
        if (need != TRUTH_OPEN && need != results[pattern->level] && !pick.wanted)
            pick = (struct followed){pattern, need == TRUTH_TRUE};
    }
    return pick;
}

static void follow_one_more(struct search *search, const uint8_t *results)
{
    struct region *region = search->region;
    struct followed pick = pick_pattern(search, results);
    if (!pick.pattern) {
        budget_forfeit(&region->problem->budget);
        return;
    }
    if (pick.wanted && search->followed.count && is_hopeless(region, pick.pattern))
        return;
    VEC_EACH (const struct followed, earlier, &search->followed)
        search->wanted = bdd_and(region->bdd, search->wanted,
                                 pattern_pair_fact(region, earlier->pattern, pick.pattern));
    VEC_PUSH(region->scratch, &search->followed, pick);
}

/* Asked for a key that matches "A or B or C" while it follows only A, a search may give any key,
 * since B might match it. It would end up following all three. So the short search first requires
 * a match of the pattern that was last picked to match, and a miss of those picked after it. */
static bool search_as_picked(struct str *ending, struct search search)
{
    if (!search.plausible)
        return false;
    struct bdd *bdd = search.region->bdd;
    formula picks = ALWAYS, wanted = search.wanted;
    for (size_t i = search.followed.count; i-- > 0;) {
        const struct followed *pick = &search.followed.items[i];
        formula matches = bdd_variable(bdd, (uint32_t)pick->pattern->level);
        picks = (pick->wanted ? bdd_and : bdd_and_not)(bdd, picks, matches);
        if (pick->wanted)
            break;
    }
    search.wanted = bdd_and(bdd, wanted, picks);
    return search.wanted != wanted && search_ending(ending, search) == FOUND;
}

static bool search_until_real(struct str *key, uint8_t *values, struct search *search)
{
    struct region *region = search->region;
    struct str ending = {0};
    while (search_as_picked(&ending, *search) || search_ending(&ending, *search) == FOUND) {
        struct buf whole = {region->scratch};
        buf_add(&whole, region->key);
        buf_add(&whole, ending);
        *key = buf_str(&whole);
        struct sketch in_key = sketch_of(*key);
        VEC_EACH (const struct open_pattern, pattern, &region->open_patterns)
            values[pattern->level] =
                sketch_holds_any(&in_key, &pattern->sketches) &&
                matcher_accepts(pattern->matcher,
                                matcher_run(pattern->matcher, pattern->state, ending));
        if (bdd_possible(region->bdd, search->wanted, values))
            return true;
        follow_one_more(search, values);
    }
    return false;
}

bool key_search(struct str *key, uint8_t *values, struct region *region, formula wanted)
{
    *key = region->key;
    uint64_t spent_before = region->problem->budget.spent;
    struct search search = {.region = region,
                            .wanted = wanted,
                            .plausible = true,
                            .max_places = MAX_SHORT_SEARCH_PLACES};
    bool found = !region->node || search_until_real(key, values, &search);
    search.plausible = false;
    search.max_places = 0;
    found = found || search_until_real(key, values, &search);
    problem_refund(region->problem, region->problem->budget.spent - spent_before);
    return found && (!region->holds_key || region->holds_key(*key, region->context));
}
