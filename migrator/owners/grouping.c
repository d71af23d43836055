/* Groups start from the surest clues: recurring headings, then API groups, then namespaces and
 * what else is left. After each start, lines join the group that their clues vote for. A clue votes
 * only if the lines that have it agree, so an author or a switch that many products share counts
 * for nothing. A line that is claimed wrongly costs more than one that is left, so a close vote
 * leaves it. */
#include "owners/grouping.h"

/* What a clue's vote weighs, and what a group needs to win a line. */
enum { FAINT = 2, FAIR = 4, STRONG = 6, OVERRULING = 11, TO_WIN = 4, MARGIN = 2 };

/* A clue that starts or joins groups may not be on more products than this. */
enum { MAX_JOINED = 3 };

/* The groups of the lines that have one clue. */
struct tally {
    index_vec lines;
    size_t leader, leading; /* the group with the most lines, and how many */
    size_t grouped;
};

struct grouper {
    struct arena *arena;
    const struct clues *clues;
    size_t *groups;
    size_t group_count;
    bool *fixed;          /* by line: no vote moves it */
    bool *strays;         /* by line: it stands under a heading, but seems to belong elsewhere */
    bool *remarks;        /* by heading: it names no owner */
    bool *under_platform; /* by line: its heading is the platform's, and not the last of its key */
    struct tally *tallies[CLUE_TYPE_COUNT], *word_tallies;
    size_t *counts; /* by group; all zero between uses */
};

static size_t clue_count(const struct grouper *grouper, enum clue_type type)
{
    return grouper->clues->tables[type].keys.count;
}

static void recount(struct grouper *grouper, struct tally *tally)
{
    *tally = (struct tally){.lines = tally->lines, .leader = GROUP_NONE};
    VEC_EACH (const size_t, line, &tally->lines) {
        size_t group = grouper->groups[*line];
        if (group == GROUP_NONE)
            continue;
        tally->grouped++;
        if (++grouper->counts[group] > tally->leading) {
            tally->leader = group;
            tally->leading = grouper->counts[group];
        }
    }
    VEC_EACH (const size_t, line, &tally->lines)
        if (grouper->groups[*line] != GROUP_NONE)
            grouper->counts[grouper->groups[*line]] = 0;
}

static void recount_all(struct grouper *grouper)
{
    for (enum clue_type type = 0; type < CLUE_TYPE_COUNT; type++)
        for (size_t i = 0; i < clue_count(grouper, type); i++)
            recount(grouper, &grouper->tallies[type][i]);
    for (size_t i = 0; i < grouper->clues->words.keys.count; i++)
        recount(grouper, &grouper->word_tallies[i]);
}

/* The group of two in three of the other lines with this clue. A weak clue must also have half of
 * its lines in that group, or the first group to touch it would take them all. */
static size_t vote(const struct tally *tally, size_t own_group, bool is_weak)
{
    size_t leading = tally->leading - (own_group == tally->leader && tally->leading);
    size_t grouped = tally->grouped - (own_group != GROUP_NONE && tally->grouped);
    bool agreed = leading && 3 * leading >= 2 * grouped;
    return agreed && (!is_weak || 2 * leading >= tally->lines.count - 1) ? tally->leader
                                                                         : GROUP_NONE;
}

struct ballot {
    struct {
        size_t group;
        int weight;
    } votes[CLUE_TYPE_COUNT + 3];
    size_t count;
};

static void cast(struct ballot *ballot, size_t group, int weight)
{
    size_t i = 0;
    while (i < ballot->count && ballot->votes[i].group != group)
        i++;
    if (group == GROUP_NONE)
        return;
    ballot->count += i == ballot->count;
    ballot->votes[i].group = group;
    ballot->votes[i].weight += weight;
}

/* The line's words have one vote, if they agree. */
static size_t vote_of_words(const struct grouper *grouper, size_t line)
{
    size_t chosen = GROUP_NONE;
    VEC_EACH (const size_t, word, &grouper->clues->lines[line].words) {
        size_t group = vote(&grouper->word_tallies[*word], grouper->groups[line], false);
        if (group != GROUP_NONE && chosen != GROUP_NONE && group != chosen)
            return GROUP_NONE;
        chosen = group == GROUP_NONE ? chosen : group;
    }
    return chosen;
}

static void cast_heading(struct ballot *ballot, const struct grouper *grouper, size_t index)
{
    const struct line_clues *line = &grouper->clues->lines[index];
    const struct tally *headings = grouper->tallies[CLUE_HEADING];
    size_t heading = line->clues[CLUE_HEADING];
    if (heading != NO_INDEX && grouper->remarks[heading])
        heading = NO_INDEX;
    bool recurs = heading != NO_INDEX && grouper->clues->heading_recurs[heading];
    size_t group = heading == NO_INDEX ? GROUP_NONE
                                       : vote(&headings[heading], grouper->groups[index], !recurs);
    int weight = line->in_last_section || !recurs ? FAIR : STRONG;
    if (group == GROUP_PLATFORM)
        weight = line->in_last_section ? FAINT : OVERRULING;
    if (!grouper->strays[index])
        cast(ballot, group, weight);
    /* A remark may interrupt a section. */
    if (!recurs && !grouper->strays[index] && line->earlier_heading != NO_INDEX &&
        !grouper->remarks[line->earlier_heading])
        cast(ballot, vote(&headings[line->earlier_heading], GROUP_NONE, false), FAINT);
}

static size_t elect(const struct grouper *grouper, size_t line)
{
    static const struct {
        int weight;
        bool is_weak;
    } kinds_of_vote[CLUE_TYPE_COUNT] = {
        [CLUE_FAMILY] = {STRONG, false}, [CLUE_NAMESPACE] = {STRONG, false},
        [CLUE_STEM] = {FAINT, false},    [CLUE_SWITCH] = {FAIR, true},
        [CLUE_AUTHOR] = {FAIR, true},
    };
    struct ballot ballot = {0};
    cast_heading(&ballot, grouper, line);
    cast(&ballot, vote_of_words(grouper, line), FAIR);
    /* Neighbours alone never win a line that names an API group: it may be a product of its own. */
    bool names_group = grouper->clues->lines[line].clues[CLUE_FAMILY] != NO_INDEX;
    if (line && line + 1 < grouper->clues->line_count &&
        grouper->groups[line - 1] == grouper->groups[line + 1])
        cast(&ballot, grouper->groups[line - 1],
             names_group || grouper->groups[line - 1] == GROUP_PLATFORM ? FAINT : FAIR);
    for (enum clue_type type = CLUE_FAMILY; type < CLUE_TYPE_COUNT; type++) {
        size_t clue = grouper->clues->lines[line].clues[type];
        if (clue != NO_INDEX)
            cast(&ballot,
                 vote(&grouper->tallies[type][clue], grouper->groups[line],
                      kinds_of_vote[type].is_weak),
                 kinds_of_vote[type].weight);
    }
    size_t winner = GROUP_NONE;
    int best = 0, second = 0;
    for (size_t i = 0; i < ballot.count; i++) {
        int weight = ballot.votes[i].weight;
        second = weight > best ? best : weight > second ? weight : second;
        winner = weight > best ? ballot.votes[i].group : winner;
        best = weight > best ? weight : best;
    }
    return best >= TO_WIN && best - second >= MARGIN ? winner : grouper->groups[line];
}

static void spread(struct grouper *grouper)
{
    enum { ROUNDS = 3 };
    size_t count = grouper->clues->line_count, *next = ARENA_ARRAY(grouper->arena, size_t, count);
    for (int round = 0; round < ROUNDS; round++) {
        recount_all(grouper);
        for (size_t line = 0; line < count; line++)
            next[line] = grouper->fixed[line] ? grouper->groups[line] : elect(grouper, line);
        for (size_t line = 0; line < count; line++)
            grouper->groups[line] = next[line];
    }
    recount_all(grouper);
}

static void give(struct grouper *grouper, const struct tally *tally, size_t group)
{
    VEC_EACH (const size_t, line, &tally->lines)
        if (grouper->groups[*line] == GROUP_NONE)
            grouper->groups[*line] = group;
}

/* The namespaces that are listed in one run with kube-system's are the platform's choice too. */
static void mark_generic_lines(struct grouper *grouper)
{
    const struct line_clues *lines = grouper->clues->lines;
    for (size_t start = 0, end; start < grouper->clues->line_count; start = end) {
        bool has_shared = false;
        for (end = start;
             end < grouper->clues->line_count && lines[end].section == lines[start].section &&
             lines[end].whole_namespace_of.len &&
             str_eq(lines[end].whole_namespace_of, lines[start].whole_namespace_of);
             end++)
            has_shared |= lines[end].is_generic;
        end += end == start;
        for (size_t i = start; i < end; i++) {
            grouper->fixed[i] = lines[i].is_generic;
            if (lines[i].is_generic || (has_shared && lines[i].clues[CLUE_SWITCH] == NO_INDEX))
                grouper->groups[i] = GROUP_PLATFORM;
        }
    }
}

static bool is_platform_heading(const struct grouper *grouper, size_t heading)
{
    const struct tally *tally = &grouper->tallies[CLUE_HEADING][heading];
    size_t generic = 0;
    VEC_EACH (const size_t, line, &tally->lines)
        generic += grouper->clues->lines[*line].is_generic;
    return heading_names_platform(grouper->clues->tables[CLUE_HEADING].keys.items[heading]) ||
           (generic > 1 && 4 * generic >= tally->lines.count);
}

/* Nothing ends a section but the next comment, so the lines of a product that wrote none run on
 * under another's heading. Their keys give them away: lines like them mostly stand elsewhere. */
static void find_strays(struct grouper *grouper, enum clue_type type)
{
    const struct line_clues *lines = grouper->clues->lines;
    size_t headings = clue_count(grouper, CLUE_HEADING);
    size_t *under = ARENA_ARRAY(grouper->arena, size_t, headings); /* lines of one clue */
    for (size_t clue = 0; clue < clue_count(grouper, type); clue++) {
        const index_vec *alike = &grouper->tallies[type][clue].lines;
        size_t most = 0;
        VEC_EACH (const size_t, line, alike) {
            size_t heading = lines[*line].clues[CLUE_HEADING];
            if (heading < headings && ++under[heading] > most)
                most = under[heading];
        }
        VEC_EACH (const size_t, line, alike) {
            size_t heading = lines[*line].clues[CLUE_HEADING];
            if (heading < headings && (under[heading] < most || 3 * under[heading] <= alike->count))
                grouper->strays[*line] = true;
        }
        VEC_EACH (const size_t, line, alike)
            if (lines[*line].clues[CLUE_HEADING] < headings)
                under[lines[*line].clues[CLUE_HEADING]] = 0;
    }
}

/* Could a clue on this many lines be one product's? */
static bool is_narrow(const struct grouper *grouper, const struct tally *tally)
{
    enum { FEW_LINES = 12 };
    return tally->lines.count <= FEW_LINES || 3 * tally->lines.count <= grouper->clues->line_count;
}

static bool opens_section(const struct grouper *grouper, size_t line)
{
    return !line || grouper->clues->lines[line - 1].section != grouper->clues->lines[line].section;
}

static bool continues_previous_line(const struct grouper *grouper, size_t line)
{
    const struct line_clues *lines = grouper->clues->lines;
    for (enum clue_type type = CLUE_FAMILY; line && type < CLUE_TYPE_COUNT; type++) {
        size_t clue = lines[line].clues[type];
        if (clue != NO_INDEX && clue == lines[line - 1].clues[type] &&
            !lines[line - 1].in_last_section && is_narrow(grouper, &grouper->tallies[type][clue]))
            return true;
    }
    return false;
}

/* "CRDs" and "do not remove" stand over other headings' lines, or in the middle of a product's. */
static bool is_remark(const struct grouper *grouper, const struct tally *tally)
{
    size_t sections = 0, foreign = 0;
    VEC_EACH (const size_t, line, &tally->lines) {
        if (!opens_section(grouper, *line))
            continue;
        sections++;
        foreign += grouper->strays[*line] || continues_previous_line(grouper, *line);
    }
    return 2 * foreign >= sections || !is_narrow(grouper, tally);
}

/* A heading is surest of the line just below it. So a clue that opens other headings' sections, and
 * never this one's, has run on here; as have the lines of an author who opens none of them. */
static void find_guests(struct grouper *grouper, enum clue_type type)
{
    enum { MANY_LINES = 4 };
    const struct line_clues *lines = grouper->clues->lines;
    size_t headings = clue_count(grouper, CLUE_HEADING);
    size_t *opened_by = ARENA_ARRAY(grouper->arena, size_t, headings); /* a clue, plus 1 */
    for (size_t clue = 0; clue < clue_count(grouper, type); clue++) {
        const index_vec *alike = &grouper->tallies[type][clue].lines;
        bool is_at_home_elsewhere = type == CLUE_AUTHOR && alike->count >= MANY_LINES;
        VEC_EACH (const size_t, line, alike) {
            size_t heading = lines[*line].clues[CLUE_HEADING];
            if (heading < headings && !grouper->remarks[heading] && opens_section(grouper, *line)) {
                opened_by[heading] = clue + 1;
                is_at_home_elsewhere = true;
            }
        }
        VEC_EACH (const size_t, line, alike) {
            size_t heading = lines[*line].clues[CLUE_HEADING];
            if (heading < headings && is_at_home_elsewhere && opened_by[heading] != clue + 1)
                grouper->strays[*line] = true;
        }
    }
}

/* A line that has none of those clues follows the one before it. No line has run on if one of the
 * platform's own comes after it. */
static void mark_strays(struct grouper *grouper)
{
    const struct line_clues *lines = grouper->clues->lines;
    size_t count = grouper->clues->line_count;
    for (enum clue_type type = CLUE_FAMILY; type <= CLUE_SWITCH; type++)
        find_strays(grouper, type);
    for (size_t i = 1; i < count; i++)
        if (lines[i].clues[CLUE_FAMILY] == NO_INDEX && lines[i].clues[CLUE_NAMESPACE] == NO_INDEX &&
            lines[i].clues[CLUE_STEM] == NO_INDEX && lines[i].section == lines[i - 1].section)
            grouper->strays[i] |= grouper->strays[i - 1];
    for (size_t heading = 0; heading < clue_count(grouper, CLUE_HEADING); heading++)
        grouper->remarks[heading] =
            is_remark(grouper, &grouper->tallies[CLUE_HEADING][heading]) &&
            !heading_names_platform(grouper->clues->tables[CLUE_HEADING].keys.items[heading]);
    for (enum clue_type type = CLUE_FAMILY; type < CLUE_TYPE_COUNT; type++)
        find_guests(grouper, type);
    bool generic_follows = false;
    for (size_t i = count; i-- > 0;) {
        generic_follows &= i + 1 < count && lines[i + 1].section == lines[i].section;
        generic_follows |= lines[i].is_generic && !lines[i].in_last_section;
        grouper->strays[i] &= !generic_follows;
    }
}

static void start_from_headings(struct grouper *grouper)
{
    const struct line_clues *lines = grouper->clues->lines;
    for (size_t heading = 0; heading < clue_count(grouper, CLUE_HEADING); heading++) {
        const struct tally *tally = &grouper->tallies[CLUE_HEADING][heading];
        bool is_platform = !grouper->remarks[heading] && is_platform_heading(grouper, heading);
        if (!is_platform && (grouper->remarks[heading] || !grouper->clues->heading_recurs[heading]))
            continue;
        size_t group = is_platform ? GROUP_PLATFORM : grouper->group_count++;
        VEC_EACH (const size_t, line, &tally->lines) {
            grouper->under_platform[*line] = is_platform && !lines[*line].in_last_section;
            if (grouper->groups[*line] == GROUP_NONE && !grouper->strays[*line] &&
                (!is_platform || grouper->under_platform[*line]))
                grouper->groups[*line] = group;
        }
    }
}

static void start_from(struct grouper *grouper, enum clue_type type, size_t min_lines)
{
    for (size_t clue = 0; clue < clue_count(grouper, type); clue++) {
        struct tally *tally = &grouper->tallies[type][clue];
        recount(grouper, tally);
        size_t free_lines = tally->lines.count - tally->grouped, platform_lines = 0;
        VEC_EACH (const size_t, line, &tally->lines)
            platform_lines += grouper->under_platform[*line];
        bool can_start = type == CLUE_FAMILY || type == CLUE_NAMESPACE ||
                         4 * tally->lines.count <= grouper->clues->line_count;
        if (can_start && 3 * platform_lines <= 2 * tally->lines.count && free_lines >= min_lines &&
            free_lines > tally->grouped)
            give(grouper, tally, grouper->group_count++);
    }
}

/* Makes one of the few groups that lie mostly under this clue, such as two API groups behind one
 * switch. At most one of them may be from before first_new: headings have told those apart. */
static void join_under(struct grouper *grouper, const struct tally *tally, size_t *sizes,
                       size_t first_new)
{
    size_t joined[MAX_JOINED + 1], count = 0, covered = 0, old_count = 0, target = GROUP_NONE;
    VEC_EACH (const size_t, line, &tally->lines)
        if (grouper->groups[*line] != GROUP_NONE)
            grouper->counts[grouper->groups[*line]]++;
    size_t platform_lines = grouper->counts[GROUP_PLATFORM], seen = 0;
    VEC_EACH (const size_t, line, &tally->lines) {
        size_t group = grouper->groups[*line];
        if (group == GROUP_NONE || !grouper->counts[group])
            continue;
        seen += grouper->counts[group];
        if (group != GROUP_PLATFORM && 2 * grouper->counts[group] > sizes[group] &&
            count <= MAX_JOINED) {
            joined[count++] = group;
            covered += grouper->counts[group];
            old_count += group < first_new;
            target = group < target ? group : target;
        }
        grouper->counts[group] = 0;
    }
    if (count < 2 || count > MAX_JOINED || old_count > 1 || platform_lines ||
        5 * covered < 4 * seen)
        return;
    for (size_t i = 0; i < count; i++) {
        for (size_t line = 0; joined[i] != target && line < grouper->clues->line_count; line++)
            if (grouper->groups[line] == joined[i])
                grouper->groups[line] = target;
        sizes[target] += joined[i] == target ? 0 : sizes[joined[i]];
    }
}

static void join_groups(struct grouper *grouper, size_t first_new)
{
    static const enum clue_type joining[] = {CLUE_HEADING, CLUE_SWITCH, CLUE_AUTHOR};
    size_t *sizes = ARENA_ARRAY(grouper->arena, size_t, grouper->group_count);
    for (size_t line = 0; line < grouper->clues->line_count; line++)
        if (grouper->groups[line] != GROUP_NONE)
            sizes[grouper->groups[line]]++;
    for (size_t i = 0; i < COUNT_OF(joining); i++)
        for (size_t clue = 0; clue < clue_count(grouper, joining[i]); clue++)
            if (is_narrow(grouper, &grouper->tallies[joining[i]][clue]) &&
                !(joining[i] == CLUE_HEADING &&
                  (grouper->remarks[clue] || grouper->clues->heading_recurs[clue])))
                join_under(grouper, &grouper->tallies[joining[i]][clue], sizes, first_new);
}

static struct grouper create_grouper(struct arena *arena, const struct clues *clues)
{
    size_t count = clues->line_count;
    struct grouper grouper = {
        .arena = arena,
        .clues = clues,
        .groups = ARENA_ARRAY(arena, size_t, count),
        .group_count = GROUP_PLATFORM + 1,
        .fixed = ARENA_ARRAY(arena, bool, count),
        .under_platform = ARENA_ARRAY(arena, bool, count),
        .remarks = ARENA_ARRAY(arena, bool, clues->tables[CLUE_HEADING].keys.count),
        .strays = ARENA_ARRAY(arena, bool, count),
        .word_tallies = ARENA_ARRAY(arena, struct tally, clues->words.keys.count)};
    size_t most_groups = grouper.group_count;
    for (enum clue_type type = 0; type < CLUE_TYPE_COUNT; type++) {
        grouper.tallies[type] = ARENA_ARRAY(arena, struct tally, clue_count(&grouper, type));
        most_groups += 2 * clue_count(&grouper, type);
    }
    grouper.counts = ARENA_ARRAY(arena, size_t, most_groups);
    for (size_t line = 0; line < count; line++) {
        grouper.groups[line] = GROUP_NONE;
        for (enum clue_type type = 0; type < CLUE_TYPE_COUNT; type++)
            if (clues->lines[line].clues[type] != NO_INDEX)
                VEC_PUSH(arena, &grouper.tallies[type][clues->lines[line].clues[type]].lines, line);
        VEC_EACH (const size_t, word, &clues->lines[line].words)
            VEC_PUSH(arena, &grouper.word_tallies[*word].lines, line);
    }
    return grouper;
}

struct grouping group_lines(struct arena *arena, const struct clues *clues)
{
    static const struct {
        enum clue_type type;
        size_t min_lines;
    } starts[] = {{CLUE_FAMILY, 1}, {CLUE_NAMESPACE, 2}, {CLUE_SWITCH, 2}, {CLUE_STEM, 3}};
    struct grouper grouper = create_grouper(arena, clues);
    mark_generic_lines(&grouper);
    mark_strays(&grouper);
    start_from_headings(&grouper);
    spread(&grouper);
    size_t first_new = grouper.group_count;
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        start_from(&grouper, starts[i].type, starts[i].min_lines);
        join_groups(&grouper, first_new);
        spread(&grouper);
    }
    /* To leave a product's line with the platform does no harm, and the reverse may. */
    for (size_t line = 0; line < clues->line_count; line++) {
        size_t heading = clues->lines[line].clues[CLUE_HEADING];
        if (heading != NO_INDEX && !clues->lines[line].in_last_section &&
            heading_names_platform(clues->tables[CLUE_HEADING].keys.items[heading]))
            grouper.groups[line] = GROUP_PLATFORM;
    }
    return (struct grouping){grouper.groups, grouper.group_count};
}
