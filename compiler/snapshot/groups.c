/* Patterns are sorted into families that are searched for in the same way. A family whose DFA is
 * over budget loses the members that are over budget alone, and the rest is cut into parts that
 * fit. A loner is tried in the other direction, and failing that stays an NFA. */
#include "snapshot/groups.h"

#include "snapshot/automaton.h"
#include "snapshot/image.h"

/* A DFA may have this many states, and so many more for each state of its NFA. Size and compile
 * time then stay in line with the patterns'. */
#define BASE_STATES 1024
#define STATES_PER_NFA_STATE 4

/* With more than two patterns to a bucket, a prefilter lets too many keys through. */
#define MAX_SHARED_COUNT 16

/* Lookups try the families from the last to the first: cheap and decisive before the rest. */
enum family {
    FAMILY_ANYWHERE,
    FAMILY_PREFILTERED, /* anywhere, but with a known prefilter */
    FAMILY_AT_END,      /* read backward, which fails within a few bytes for most keys */
    FAMILY_AT_START,
    FAMILY_COUNT
};

struct member {
    const struct pattern *pattern;
    uint32_t rule;
    struct prefilter *prefilter;
};

typedef VEC(struct member) member_vec;

struct writer {
    struct buf *image;
    struct str start;
    size_t chain;
    bool too_large;
};

static void finish_group(struct writer *writer, size_t group, enum group_type type,
                         uint32_t first_rule)
{
    struct buf *image = writer->image;
    image_set32(image, group + GROUP_NEXT, writer->chain);
    image_set32(image, group + GROUP_FIRST_RULE, first_rule);
    image_set32(image, group + GROUP_TYPE, type);
    image_set32(image, group + GROUP_LEN, image->len - group);
    writer->chain = group;
    writer->too_large |= image->len > FORMAT_MAX_LEN;
}

static bool try_dfa(struct writer *writer, const struct member *members, size_t count,
                    enum family family)
{
    struct arena scratch = {0};
    const struct pattern **patterns = ARENA_ARRAY(&scratch, const struct pattern *, count);
    const struct prefilter **prefilters = ARENA_ARRAY(&scratch, const struct prefilter *, count);
    uint32_t *rules = ARENA_ARRAY(&scratch, uint32_t, count);
    for (size_t i = 0; i < count; i++) {
        patterns[i] = members[i].pattern;
        prefilters[i] = members[i].prefilter;
        rules[i] = members[i].rule;
    }
    bool backward = family == FAMILY_AT_END;
    struct str known = backward ? STR("") : writer->start;
    struct dfa dfa;
    struct dfa_source source = {.dfa = &dfa,
                                .direction = backward ? NFA_BACKWARD : NFA_FORWARD,
                                .key_off = known.len,
                                .pattern_count = count,
                                .rules = rules,
                                .prefilters = family == FAMILY_PREFILTERED ? prefilters : NULL};

    struct nfa *nfa = nfa_build_union(&scratch, patterns, count, source.direction);
    size_t budget = BASE_STATES + STATES_PER_NFA_STATE * nfa->states.count;
    size_t group = writer->image->len;
    bool fits = dfa_build(&dfa, &scratch, nfa, known, budget < STATE_MAX ? budget : STATE_MAX) &&
                dfa_write(writer->image, &scratch, &source);
    if (fits)
        finish_group(writer, group, backward ? GROUP_BACKWARD_DFA : GROUP_FORWARD_DFA, rules[0]);
    arena_release(&scratch);
    return fits;
}

static void write_loner(struct writer *writer, const struct member *member, enum family failed)
{
    if (try_dfa(writer, member, 1, failed == FAMILY_AT_END ? FAMILY_ANYWHERE : FAMILY_AT_END))
        return;
    struct arena scratch = {0};
    const struct nfa *nfa = nfa_build(&scratch, member->pattern);
    size_t group = writer->image->len;
    nfa_write(writer->image, &scratch, nfa);
    finish_group(writer, group, GROUP_NFA, member->rule);
    arena_release(&scratch);
}

/* For members that each fit in a DFA alone. The size of a part shrinks fast and grows slowly, since
 * a failure costs a whole budget. Later rules are written first so that they are tried last, when a
 * match among the earlier may have made them needless. */
static void write_parts(struct writer *writer, const struct member *members, size_t count,
                        size_t part_count, enum family family)
{
    while (count && !writer->too_large) {
        part_count = part_count < count ? part_count : count;
        if (try_dfa(writer, members + count - part_count, part_count, family)) {
            count -= part_count;
            part_count += part_count / 4 + 1;
        } else {
            part_count = part_count > 8 ? part_count / 2 : part_count - 1;
        }
    }
}

static bool fits_alone(const struct writer *writer, const struct member *member, enum family family)
{
    struct arena scratch = {0};
    struct buf discarded = {&scratch};
    bool fits = try_dfa(&(struct writer){&discarded, writer->start}, member, 1, family);
    arena_release(&scratch);
    return fits;
}

static void write_family(struct writer *writer, member_vec members, enum family family)
{
    if (!members.count || try_dfa(writer, members.items, members.count, family))
        return;
    size_t kept = 0;
    for (size_t i = 0; i < members.count && !writer->too_large; i++) {
        if (members.count > 1 && fits_alone(writer, &members.items[i], family))
            members.items[kept++] = members.items[i];
        else
            write_loner(writer, &members.items[i], family);
    }
    write_parts(writer, members.items, kept, kept < members.count ? kept : kept / 2, family);
}

static enum family classify(struct member *member, struct arena *arena, struct str start)
{
    if (start.len || pattern_is_anchored(member->pattern, ASSERT_BEGIN_TEXT))
        return FAMILY_AT_START;
    member->pattern = prefilter_trim(arena, member->pattern);
    struct prefilter prefilter;
    if (prefilter_find(&prefilter, member->pattern))
        member->prefilter = arena_copy(arena, &prefilter, 1, sizeof prefilter);
    if (pattern_is_anchored(member->pattern, ASSERT_END_TEXT))
        return FAMILY_AT_END;
    return member->prefilter ? FAMILY_PREFILTERED : FAMILY_ANYWHERE;
}

static int compare_members(const void *a, const void *b)
{
    return COMPARE(((const struct member *)a)->rule, ((const struct member *)b)->rule);
}

/* A prefilter that runs anyway can look for the patterns at the end too, and save their scan. */
static void share_prefilter(struct arena *arena, member_vec *prefiltered, member_vec *at_end)
{
    if (!prefiltered->count || prefiltered->count + at_end->count > MAX_SHARED_COUNT)
        return;
    VEC_EACH (const struct member, member, at_end)
        if (!member->prefilter)
            return;
    VEC_EACH (const struct member, member, at_end)
        VEC_PUSH(arena, prefiltered, *member);
    VEC_SORT(prefiltered, compare_members);
    at_end->count = 0;
}

bool groups_write(size_t *groups, struct buf *image, struct str start,
                  const struct ranked_pattern *patterns, size_t count)
{
    struct arena arena = {0};
    member_vec families[FAMILY_COUNT] = {0};
    for (size_t i = 0; i < count; i++) {
        struct member member = {patterns[i].pattern, patterns[i].rule};
        enum family family = classify(&member, &arena, start);
        VEC_PUSH(&arena, &families[family], member);
    }
    share_prefilter(&arena, &families[FAMILY_PREFILTERED], &families[FAMILY_AT_END]);
    struct writer writer = {.image = image, .start = start, .chain = *groups};
    for (enum family family = 0; family < FAMILY_COUNT; family++)
        write_family(&writer, families[family], family);
    arena_release(&arena);
    *groups = writer.chain;
    return !writer.too_large;
}
