#include "cli/output/audit.h"

#include "audit_report/wording.h"
#include "base/escape.h"
#include "cli/output/table.h"

static void print_phrase(struct arena *arena, enum colour colour, const char *before,
                         struct phrase phrase)
{
    if (phrase.code)
        print_line(stdout, colour, "%s%s", before,
                   escaped(arena, escape_terminal, phrase_text(arena, phrase)));
}

static void add_share(struct table *table, struct str name, const struct share *share)
{
    table_cell(table, COLOUR_NONE, "%s", escaped(table->arena, escape_terminal, name));
    table_number(table, share->counts[ACTION_SYNC]);
    table_number(table, share->counts[ACTION_IGNORE]);
    table_number(table, share->counts[ACTION_UNKNOWN]);
    table_number(table, share->not_examined_count);
    table_end_row(table);
}

static void print_shares(struct arena *arena, const struct audit *audit, enum breakdown by)
{
    struct table table = {arena};
    table_headings(&table, str_printf(arena, "%s|>COPIED|>NOT COPIED|>UNKNOWN|>NOT EXAMINED",
                                      by == BY_RESOURCE ? "RESOURCE" : "NAMESPACE")
                               .ptr);
    VEC_EACH (const struct share, share, &audit->shares[by])
        add_share(&table, phrase_text(arena, share_name(arena, share, by)), share);
    add_share(&table, STR("total"), &audit->total);
    table_print(stdout, &table, 0);
}

static void print_group(const struct finding_group *group, size_t key_limit)
{
    static const enum colour colours[] = {COLOUR_DIM, COLOUR_YELLOW, COLOUR_RED};
    struct arena scratch = {0};
    struct group_words words = group_words(&scratch, group, key_limit);
    enum severity severity = group_severity(group);
    putchar('\n');
    print_text(stdout, colours[severity], "%s: %s", severity_name(severity),
               causes[group->common.cause].code);
    print_text(stdout, COLOUR_NONE, ", %s: ", phrase_text(&scratch, words.size).ptr);
    print_phrase(&scratch, COLOUR_BOLD, "", words.cause);
    VEC_EACH (const struct phrase, rule, &words.rules)
        print_phrase(&scratch, COLOUR_NONE, "  ", *rule);
    for (size_t i = 0; i < words.shown_count; i++) {
        struct arena line = {0};
        const struct finding *finding = &group->findings.items[i];
        print_line(stdout, COLOUR_NONE, "    %s", escaped(&line, escape_terminal, *finding->key));
        print_phrase(&line, COLOUR_DIM, "      ", related_phrase(&line, group, finding));
        arena_release(&line);
    }
    print_phrase(&scratch, COLOUR_DIM, "    ", words.more);
    VEC_EACH (const struct phrase, mend, &words.mends)
        print_phrase(&scratch, COLOUR_GREEN, "  fix: ", *mend);
    arena_release(&scratch);
}

void print_audit_text(struct arena *arena, const struct audit_report *report,
                      struct audit_view view)
{
    static const enum colour colours[] = {
        [TONE_GOOD] = COLOUR_GREEN, [TONE_OPEN] = COLOUR_YELLOW, [TONE_BAD] = COLOUR_RED};
    phrase_vec inputs = audit_inputs(arena, report);
    VEC_EACH (const struct phrase, input, &inputs)
        print_phrase(arena, COLOUR_NONE, "", *input);
    putchar('\n');
    print_shares(arena, &report->audit, view.by);
    VEC_EACH (const struct finding_group, group, &report->audit.findings.groups)
        print_group(group, view.key_limit);
    putchar('\n');
    print_phrase(arena, COLOUR_NONE, "", audit_evidence(arena, report));
    struct conclusion conclusion = audit_conclusion(arena, report);
    print_phrase(arena, colours[conclusion.tone], "", conclusion.headline);
    VEC_EACH (const struct phrase, caveat, &conclusion.caveats)
        print_phrase(arena, COLOUR_NONE, "", *caveat);
}
