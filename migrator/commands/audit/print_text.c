#include "commands/audit/print.h"

#include "base/escape.h"
#include "cli/table.h"
#include "commands/audit/wording.h"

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

/* Gives the number of findings in the case. */
static size_t print_case(const struct finding *findings, size_t count)
{
    struct arena scratch = {0};
    struct case_words words = case_words(&scratch, findings, count);
    print_phrase(&scratch, COLOUR_NONE, "  ", words.root);
    for (const struct finding *finding = findings; finding < findings + words.count; finding++) {
        struct arena line = {0};
        print_line(stdout, COLOUR_NONE, "    %s", escaped(&line, escape_terminal, *finding->key));
        print_phrase(&line, COLOUR_DIM, "      ", related_phrase(&line, finding));
        arena_release(&line);
    }
    VEC_EACH (const struct phrase, edit, &words.edits)
        print_phrase(&scratch, COLOUR_GREEN,
                     edit == words.edits.items ? "    fix: " : "    and: ", *edit);
    arena_release(&scratch);
    return words.count;
}

static void print_group(const struct finding_group *group, size_t key_limit)
{
    static const enum colour colours[] = {COLOUR_DIM, COLOUR_YELLOW, COLOUR_YELLOW, COLOUR_RED};
    struct arena scratch = {0};
    struct group_words words = group_words(&scratch, group, key_limit);
    putchar('\n');
    print_text(stdout, colours[weight_of(group->common)], "%s: %s",
               phrase_text(&scratch, words.weight).ptr, code_of(group->common));
    print_text(stdout, COLOUR_NONE, ", %s: ", phrase_text(&scratch, words.size).ptr);
    print_phrase(&scratch, COLOUR_BOLD, "", words.cause);
    VEC_EACH (const struct phrase, rule, &words.rules)
        print_phrase(&scratch, COLOUR_NONE, "  ", *rule);
    for (size_t i = 0; i < words.shown_count;)
        i += print_case(&group->findings.items[i], words.shown_count - i);
    print_phrase(&scratch, COLOUR_DIM, "    ", words.more);
    print_phrase(&scratch, COLOUR_NONE, "  do: ", words.action);
    arena_release(&scratch);
}

void print_audit_text(struct arena *arena, const struct audit_report *report,
                      struct audit_view view)
{
    static const enum colour colours[] = {
        [READY] = COLOUR_GREEN, [CANNOT_TELL] = COLOUR_YELLOW, [NOT_READY] = COLOUR_RED};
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
    print_phrase(arena, colours[report->verdict], "", conclusion.headline);
    VEC_EACH (const struct phrase, caveat, &conclusion.caveats)
        print_phrase(arena, COLOUR_NONE, "", *caveat);
}
