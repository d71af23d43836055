/* Text that became part of a rule by accident. */
#include "lint/checks.h"

#include "base/escape.h"
#include "base/utf8.h"

static bool is_blank(char byte)
{
    return byte == ' ' || byte == '\t';
}

/* The offset of the first word, other than the line's first, that starts so; or STR_NOT_FOUND. */
static size_t find_later_word(struct str text, struct str start)
{
    for (size_t off = 1; off < text.len; off++)
        if (is_blank(text.ptr[off - 1]) && str_starts(str_from(text, off), start))
            return off;
    return STR_NOT_FOUND;
}

static bool is_block_indicator(struct str text)
{
    if (text.len > 3 || (text.ptr[0] != '|' && text.ptr[0] != '>'))
        return false;
    for (size_t i = 1; i < text.len; i++)
        if (str_find_byte(STR("+-123456789"), text.ptr[i]) == STR_NOT_FOUND)
            return false;
    return true;
}

bool lint_stray_syntax(struct lint *lint, const struct lint_line *line)
{
    const struct rule *rule = &line->rule;
    struct str text = rule->text, key = kinds[rule->kind].match == MATCH_KVS ? rule->key : text;
    const char *what, *fix;
    if (is_block_indicator(text)) {
        bool matches_all = rule->kind == KIND_SYNC_REGEXP && text.ptr[0] == '|';
        what = matches_all ? "a YAML block indicator, and as a regexp it matches every key"
                           : "a YAML block indicator";
        fix = "remove the line; Helm's toYaml writes one before a string of several lines";
    } else if (str_starts(text, STR("- "))) {
        what = "the dash of a YAML list";
        fix = "remove the dash: the value is text, with one rule a line";
    } else if (text.ptr[0] == '"' || text.ptr[0] == '\'') {
        what = "quotes, which are ordinary characters inside a block";
        fix = "remove the quotes";
    } else if (str_contains(key, STR("{{")) && str_contains(key, STR("}}"))) {
        what = "a template action that nothing has rendered";
        fix = "render the template first, or read it as chart:REV:PATH";
    } else {
        return false;
    }
    lint_report(lint, LINT_STRAY_SYNTAX, rule->loc, "the rule '%.*s' holds %s", STR_ARG(text),
                what);
    return lint_fix(lint, "%s", fix);
}

bool lint_trailing_remark(struct lint *lint, const struct lint_line *line)
{
    const struct rule *rule = &line->rule;
    /* A kvs substring may well start with '#'. */
    struct str text = kinds[rule->kind].match == MATCH_KVS ? rule->substring : rule->text;
    size_t off = find_later_word(text, STR("#"));
    if (off == STR_NOT_FOUND || line->style == STYLE_FOLDED)
        return false;
    lint_report(lint, LINT_TRAILING_REMARK, rule->loc,
                "'%.*s' is part of the rule: only a whole line can be a comment",
                STR_ARG(str_from(text, off)));
    return lint_fix(lint, "move the remark to a line of its own");
}

static bool fix_folding(struct lint *lint, enum rule_kind kind)
{
    return lint_fix(lint, "write '%s: |', then one rule a line", kinds[kind].data_key);
}

bool lint_swallowed_rule(struct lint *lint, const struct lint_line *comment)
{
    const struct rule *rule = &comment->rule;
    size_t off = find_later_word(rule->text, STR("/"));
    if (off == STR_NOT_FOUND)
        off = find_later_word(rule->text, STR("^"));
    if (off == STR_NOT_FOUND || comment->style != STYLE_FOLDED)
        return false;
    lint_report(lint, LINT_JOINED_LINES, rule->loc,
                "'%.*s' is part of a comment: a '>' block joins its lines with spaces",
                STR_ARG(str_from(rule->text, off)));
    return fix_folding(lint, rule->kind);
}

/* A cluster gives joined lines back in any style, so the text counts as well as the style. */
static bool looks_joined(const struct lint_line *line)
{
    const struct rule *rule = &line->rule;
    bool kvs = kinds[rule->kind].match == MATCH_KVS;
    struct str text = kvs ? rule->substring : rule->text;
    if (line->style == STYLE_FOLDED)
        return kvs ? str_contains(text, STR(" /")) || str_contains(text, STR(" #"))
                   : str_contains(text, STR(" "));
    return find_later_word(text, kvs ? STR("/registry/") : STR("/")) != STR_NOT_FOUND ||
           find_later_word(text, STR("^/")) != STR_NOT_FOUND;
}

bool lint_joined_lines(struct lint *lint, const struct lint_line *line)
{
    if (!looks_joined(line))
        return false;
    lint_report(lint, LINT_JOINED_LINES, line->rule.loc, "'%.*s' is read as one rule%s",
                STR_ARG(line->rule.text),
                line->style == STYLE_FOLDED ? ": a '>' block joins its lines with spaces" : "");
    return fix_folding(lint, line->rule.kind);
}

/* The ASCII character that an input method or a word processor replaces with this one, or 0. */
static char ascii_twin(uint32_t symbol)
{
    static const struct {
        uint32_t first, last;
        char twin;
    } twins[] = {
        {0x2000, 0x200A, ' '}, {0x2010, 0x2015, '-'}, {0x2018, 0x2019, '\''}, {0x201C, 0x201D, '"'},
        {0x2212, 0x2212, '-'}, {0x2215, 0x2215, '/'}, {0x3000, 0x3000, ' '},  {0x3002, 0x3002, '.'},
    };
    if (symbol >= 0xFF01 && symbol <= 0xFF5E)
        return (char)(symbol - 0xFF01 + '!');
    for (size_t i = 0; i < COUNT_OF(twins); i++)
        if (symbol >= twins[i].first && symbol <= twins[i].last)
            return twins[i].twin;
    return 0;
}

static bool report_character(struct lint *lint, const struct rule *rule, struct location loc,
                             uint32_t symbol)
{
    char twin = ascii_twin(symbol);
    bool garbled = symbol == UTF8_REPLACEMENT;
    lint_report(lint, LINT_ODD_CHARACTER, loc, "'%.*s' holds U+%04X, %s", STR_ARG(rule->text),
                symbol,
                garbled ? "the trace of a file that was not UTF-8"
                : twin  ? "a full-width or typographic character"
                        : "an invisible character");
    if (twin)
        return lint_fix(lint, "type the ASCII '%c'", twin);
    return lint_fix(lint, garbled ? "type the text again, and save it as UTF-8" : "remove it");
}

bool lint_odd_character(struct lint *lint, const struct lint_line *line)
{
    const struct rule *rule = &line->rule;
    bool kvs = kinds[rule->kind].match == MATCH_KVS, after_ascii = true;
    struct location loc = rule->loc;
    for (struct str rest = rule->text; rest.len; loc.column += loc.column > 0) {
        bool in_value = kvs && rest.len <= rule->substring.len;
        uint32_t symbol = utf8_next(&rest);
        /* Chinese prose in a value has its own punctuation. */
        bool prose = in_value && !after_ascii;
        if ((is_unprintable(symbol) && !(kvs && symbol == '\t')) || symbol == UTF8_REPLACEMENT ||
            (symbol >= 0x80 && ascii_twin(symbol) && !prose))
            return report_character(lint, rule, loc, symbol);
        after_ascii = symbol < 0x80;
    }
    return false;
}
