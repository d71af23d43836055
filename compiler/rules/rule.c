#include "rules/rule.h"

bool rule_line_trim(struct str *line)
{
    *line = str_trim(*line);
    return line->len && line->ptr[0] != '#';
}

static int split_kvs(struct rule *rule, struct str separator, struct diags *diags)
{
    struct str text = rule->text;
    size_t end = 0, start;
    if (separator.len) {
        end = str_find(text, separator);
        start = end + separator.len;
    } else {
        while (end < text.len && text.ptr[end] != ' ' && text.ptr[end] != '\t')
            end++;
        for (start = end; start < text.len && (text.ptr[start] == ' ' || text.ptr[start] == '\t');)
            start++;
    }
    if (end >= text.len) {
        diag_error(diags, rule->loc, "invalid-kvs",
                   "%s: '%.*s' has no separator between key prefix and value substring; "
                   "--kvs-separator names another one, and --kvs-opaque leaves kvs lines unparsed",
                   kinds[rule->kind].data_key, STR_ARG(text));
        return diag_fix(diags, "write KEY-PREFIX, %s, then VALUE-SUBSTRING",
                        separator.len ? "the separator" : "an ASCII space");
    }
    rule->key = str_slice(text, 0, end);
    rule->substring = str_from(text, start);
    return 0;
}

static int parse_pattern(struct rule *rule, struct arena *arena, struct diags *diags)
{
    struct pattern_error error = {0};
    bool glob = kinds[rule->kind].match == MATCH_GLOB;
    rule->pattern = glob ? glob_parse(&error, arena, rule->text, false)
                         : regexp_parse(&error, arena, rule->text);
    if (rule->pattern) {
        rule->crossing_pattern = glob ? glob_parse(&error, arena, rule->text, true) : rule->pattern;
        return 0;
    }
    struct location loc = rule->loc;
    for (struct str before = str_slice(rule->text, 0, error.off); loc.column && before.len;) {
        utf8_next(&before);
        loc.column++;
    }
    diag_error(diags, loc, glob ? "invalid-glob" : "invalid-regexp", "invalid %s '%.*s': %.*s",
               glob ? "glob" : "regexp", STR_ARG(rule->text), STR_ARG(error.message));
    return diag_fix(diags, "write it in the syntax of Go's %s", glob ? "path.Match" : "regexp");
}

int rule_parse(struct rule *rule, struct arena *arena, enum rule_kind kind, struct str text,
               struct location loc, struct str kvs_separator, struct diags *diags)
{
    *rule = (struct rule){.kind = kind, .text = text, .loc = loc};
    /* The prover walks literals by character, which is sound only for whole characters. */
    if (!utf8_valid(text) || !utf8_valid(kvs_separator)) {
        diag_error(diags, loc, "invalid-utf8", "a rule or the kvs separator is not UTF-8");
        return diag_fix(diags, "save the file as UTF-8");
    }
    switch (kinds[kind].match) {
    case MATCH_KVS:
        if (!kvs_is_opaque(kvs_separator))
            return split_kvs(rule, kvs_separator, diags);
        rule->key = str_slice(text, 0, 0);
        rule->substring = opaque_token(arena, text);
        return 0;
    case MATCH_GLOB:
    case MATCH_REGEXP:
        return parse_pattern(rule, arena, diags);
    default:
        rule->key = text;
        return 0;
    }
}

bool rule_split_kvs(struct rule *rule, struct arena *arena, struct str separator)
{
    return rule_match(rule) != MATCH_KVS ||
           rule_parse(rule, arena, rule->kind, rule->text, rule->loc, separator,
                      &(struct diags){arena}) == 0;
}

/* Is the start of a line, up to this byte, also the start of each key that the line matches? */
static bool is_part_of_key(char byte, enum kind_match match, struct str kvs_separator)
{
    switch (match) {
    case MATCH_REGEXP: /* its end can undo its start, with a '|' */
        return false;
    case MATCH_GLOB:
        return str_find_byte(STR("*?[\\"), byte) == STR_NOT_FOUND;
    case MATCH_KVS:
        return kvs_separator.len ? !kvs_is_opaque(kvs_separator) && byte != kvs_separator.ptr[0]
                                 : byte != ' ' && byte != '\t';
    default:
        return true;
    }
}

struct rule rule_stand_in(enum rule_kind kind, struct str head, struct str kvs_separator)
{
    size_t len = 0;
    head = str_trim(head);
    while (len < head.len && is_part_of_key(head.ptr[len], kinds[kind].match, kvs_separator))
        len++;
    return (struct rule){
        .kind = kind, .key = len ? str_slice(head, 0, len) : STR(""), .is_stand_in = true};
}
