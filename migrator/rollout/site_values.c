#include "rollout/site_values.h"

#include "rollout/live_baseline.h"

/* A source, cut around its actions. */
struct frame {
    struct str head, actions, tail;
};

static bool fits_frame(struct str *printed, struct frame frame, struct str text)
{
    if (!str_starts(text, frame.head) || !str_ends(str_from(text, frame.head.len), frame.tail))
        return false;
    *printed = str_slice(text, frame.head.len, text.len - frame.tail.len);
    return true;
}

/* False for a literal line, and for one whose actions trim the text beside them. */
static bool frame_of(struct frame *frame, const struct chart_entry *line)
{
    struct str source = line->source, printed;
    size_t start = str_find(source, STR("{{")), end = source.len;
    if (start == STR_NOT_FOUND)
        return false;
    while (end > start && !str_ends(str_slice(source, 0, end), STR("}}")))
        end--;
    *frame = (struct frame){.head = str_slice(source, 0, start),
                            .actions = str_slice(source, start, end),
                            .tail = str_from(source, end)};
    return fits_frame(&printed, *frame, line->rule.text);
}

struct tally {
    struct intern texts;
    VEC(int64_t) votes;
};

static void vote(struct tally *tally, struct str text, int weight)
{
    bool added;
    size_t number = intern_add(&tally->texts, text, &added);
    if (added)
        VEC_PUSH(tally->texts.arena, &tally->votes, 0);
    tally->votes.items[number] += weight;
}

/* What the live lines suggest that these actions print. `known` has the plan's own texts, none of
 * which is another line in disguise. */
static struct str elect_printed(struct arena *arena, struct str actions, const clue_vec *clues,
                                const struct rule_table *known)
{
    struct tally tally = {{arena}};
    VEC_EACH (const struct clue, clue, clues) {
        const struct rule *rule = &clue->line->rule;
        struct frame frame;
        struct str printed;
        if (!frame_of(&frame, clue->line) || !str_eq(frame.actions, actions) ||
            !fits_frame(&printed, frame, rule->text))
            continue;
        bool as_planned = rule_table_has(clue->live, rule);
        vote(&tally, printed, as_planned ? clue->if_present : 0);
        VEC_EACH (const struct str, text, &clue->live->texts[rule->kind].keys)
            if (!as_planned && !rule_table_has(known, &(struct rule){rule->kind, *text}) &&
                fits_frame(&printed, frame, *text))
                vote(&tally, printed, clue->if_present);
    }
    size_t best = 0;
    for (size_t i = 1; i < tally.votes.count; i++)
        best = tally.votes.items[i] > tally.votes.items[best] ? i : best;
    return tally.votes.count ? tally.texts.keys.items[best] : STR("");
}

static void infer_printed(struct site_values *values, struct arena *arena,
                          const struct migration *migration, const clue_vec *clues)
{
    struct rule_table *known = rule_table_create(arena);
    struct frame frame;
    VEC_EACH (const struct entry, entry, &migration->entries)
        rule_table_add(known, &entry->line.rule, 0);
    VEC_EACH (const struct clue, clue, clues) {
        rule_table_add(known, &clue->line->rule, 0);
        if (frame_of(&frame, clue->line))
            intern_add(&values->actions, frame.actions, NULL);
    }
    VEC_EACH (const struct str, actions, &values->actions.keys)
        VEC_PUSH(arena, &values->printed, elect_printed(arena, *actions, clues, known));
}

/* One that the site's values would make invalid stays as it was. */
static struct rule rule_there(struct arena *arena, const struct migration *migration,
                              const struct site_values *values, const struct chart_entry *line)
{
    struct frame frame;
    size_t number =
        frame_of(&frame, line) ? intern_find(&values->actions, frame.actions) : INTERN_ABSENT;
    if (number >= values->printed.count)
        return line->rule;
    struct str text = str_printf(arena, "%.*s%.*s%.*s", STR_ARG(frame.head),
                                 STR_ARG(values->printed.items[number]), STR_ARG(frame.tail));
    struct rule rule;
    int status = rule_parse(&rule, arena, line->rule.kind, text, line->rule.loc,
                            migration->kvs_separator, &(struct diags){arena});
    return status < 0 ? line->rule : rule;
}

/* Does another line without conditions put the same rule in the same ConfigMap? */
static bool is_there_anyway(const clue_vec *clues, const struct clue *clue)
{
    VEC_EACH (const struct clue, other, clues)
        if (other->live == clue->live && !other->line->tests.count &&
            other->line->rule.kind == clue->line->rule.kind &&
            str_eq(other->line->rule.text, clue->line->rule.text))
            return true;
    return false;
}

struct site_values site_values_infer(struct arena *arena, const struct migration *migration,
                                     const clue_vec *clues)
{
    struct site_values values = {.actions = {arena}};
    infer_printed(&values, arena, migration, clues);

    struct chart all = {0};
    VEC(int) evidence = {0};
    VEC_EACH (const struct chart_switch, each, &migration->switches)
        VEC_PUSH(arena, &all.switches, *each);
    VEC_EACH (const struct clue, clue, clues) {
        if (!clue->line->tests.count || is_there_anyway(clues, clue))
            continue;
        struct rule rule = rule_there(arena, migration, &values, clue->line);
        VEC_PUSH(arena, &all.entries, *clue->line);
        VEC_PUSH(arena, &evidence,
                 rule_table_has(clue->live, &rule) ? clue->if_present : -clue->if_absent);
    }
    values.setting = setting_that_explains(arena, &all, evidence.items);
    return values;
}

struct chart_entry site_values_apply(struct arena *arena, const struct migration *migration,
                                     const struct site_values *values,
                                     const struct chart_entry *line)
{
    struct chart_entry there = *line;
    there.rule = rule_there(arena, migration, values, line);
    there.active = true;
    VEC_EACH (const struct switch_test, test, &line->tests)
        there.active &= values->setting[test->switch_index] == test->wanted;
    return there;
}

const struct clue *site_values_contradiction(struct arena *arena, const struct migration *migration,
                                             const struct site_values *values,
                                             const clue_vec *clues)
{
    struct rule_table *rendered = rule_table_create(arena);
    VEC_EACH (const struct clue, clue, clues) {
        struct chart_entry there = site_values_apply(arena, migration, values, clue->line);
        if (there.active)
            rule_table_add(rendered, &there.rule, 0);
    }
    VEC_EACH (const struct clue, clue, clues) {
        struct chart_entry there = site_values_apply(arena, migration, values, clue->line);
        bool is_live = rule_table_has(clue->live, &there.rule);
        if (!line_is_fixed(clue->line) &&
            (there.active ? !is_live : is_live && !rule_table_has(rendered, &there.rule)))
            return clue;
    }
    return NULL;
}
