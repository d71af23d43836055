/* Pattern syntax that does not mean here what it means elsewhere. */
#include "lint/checks.h"

#include "pattern/quirk.h"

static const struct {
    enum lint_id id;
    const char *problem, *fix;
} quirk_findings[QUIRK_COUNT] = {
    [QUIRK_OPEN_MINIMUM] = {LINT_LITERAL_REPEAT, "is literal text in Go, not a repeat",
                            "give the minimum, as in {0,3}"},
    [QUIRK_SHORT_GROUP_NAME] = {LINT_GO_VERSION, "is rejected before Go 1.22",
                                "write (?P<name>...)"},
    [QUIRK_NEW_CLASS_NAME] =
        {LINT_GO_VERSION, "is rejected before Go 1.25",
         "use a short category or a script's exact name, as in \\p{Lu} or \\p{Greek}"},
    [QUIRK_WIDENED_CLASS] = {LINT_GO_VERSION, "takes unassigned code points only since Go 1.25",
                             "name the categories, as in [\\p{Cc}\\p{Cf}]"},
    [QUIRK_LOST_SCRIPT_NAME] = {LINT_GO_VERSION, "is rejected by Go 1.26.3",
                                "list the script's ranges in a class"},
    [QUIRK_DOUBLE_STAR] = {LINT_GLOB_SYNTAX, "is the same as '*', and stops at a '/'",
                           "write one '*' for each segment, or use a prefix or a regexp"},
    [QUIRK_BANG_CLASS] = {LINT_GLOB_SYNTAX, "does not negate: '!' is one of its members",
                          "write '^' for '!'"},
    [QUIRK_BRACES] = {LINT_GLOB_SYNTAX, "is literal text, not a choice",
                      "write one line for each choice"},
    [QUIRK_POSIX_CLASS] = {LINT_GLOB_SYNTAX, "is a class of just those characters, not a named one",
                           "write ranges, as in [a-z0-9]"},
    [QUIRK_SLASH_AFTER_STAR] =
        {LINT_GLOB_BACKTRACKING,
         "can match a '/' after a '*'; Go's path.Match then misses some keys that fit",
         "keep '/' out of the class, as in [^a/]"},
};

bool lint_quirks(struct lint *lint, const struct lint_line *line)
{
    const struct rule *rule = &line->rule;
    if (!rule->pattern)
        return false;
    struct quirks quirks =
        (rule->kind == KIND_SYNC_GLOB ? glob_quirks : regexp_quirks)(lint->scratch, rule->text);
    bool found = false;
    for (enum quirk_kind kind = 0; kind < QUIRK_COUNT; kind++) {
        if (!quirks.found[kind].len)
            continue;
        lint_report(lint, quirk_findings[kind].id, rule->loc, "in '%.*s', '%.*s' %s",
                    STR_ARG(rule->text), STR_ARG(quirks.found[kind]), quirk_findings[kind].problem);
        found = lint_fix(lint, "%s", quirk_findings[kind].fix);
    }
    return found;
}

static bool looks_like_regexp(struct str text)
{
    return str_starts(text, STR("^")) || str_ends(text, STR("$")) ||
           str_contains(text, STR("/.*")) || str_contains(text, STR("/.+"));
}

static bool looks_like_glob(struct str text)
{
    return str_contains(text, STR("*")) || str_contains(text, STR("?")) ||
           (str_contains(text, STR("[")) && str_contains(text, STR("]")));
}

static bool check_literal(struct lint *lint, const struct rule *rule)
{
    struct str key = rule->key;
    bool regexp = looks_like_regexp(key) || str_contains(key, STR("\\."));
    if (!regexp && !looks_like_glob(key))
        return false;
    lint_report(lint, LINT_WRONG_LIST, rule->loc,
                "'%.*s' looks like a %s, but %s takes each character literally", STR_ARG(key),
                regexp ? "regexp" : "glob", kinds[rule->kind].data_key);
    struct str stem = str_slice(key, 0, key.len - 1);
    if (kinds[rule->kind].match != MATCH_EQUAL && !regexp && str_ends(key, STR("*")) &&
        !looks_like_glob(stem))
        return lint_fix(lint, "write '%.*s': a prefix needs no '*'", STR_ARG(stem));
    if (rule->kind == KIND_SYNC_EQUAL || rule->kind == KIND_SYNC_PREFIX)
        return lint_fix(lint, "move it to %s",
                        kinds[regexp ? KIND_SYNC_REGEXP : KIND_SYNC_GLOB].data_key);
    return lint_fix(lint, "write the keys or prefixes out: this kind of rule has no patterns");
}

bool lint_wrong_list(struct lint *lint, const struct lint_line *line)
{
    const struct rule *rule = &line->rule;
    if (!rule->pattern)
        return check_literal(lint, rule);
    if (rule->kind == KIND_SYNC_GLOB && looks_like_regexp(rule->text)) {
        lint_report(lint, LINT_WRONG_LIST, rule->loc,
                    "'%.*s' looks like a regexp, but is read as a glob", STR_ARG(rule->text));
        return lint_fix(lint, "move it to %s", kinds[KIND_SYNC_REGEXP].data_key);
    }
    if (rule->kind == KIND_SYNC_REGEXP && str_contains(rule->text, STR("/*/"))) {
        lint_report(lint, LINT_WRONG_LIST, rule->loc,
                    "'%.*s' looks like a glob, but in a regexp '/*' only repeats the '/'",
                    STR_ARG(rule->text));
        return lint_fix(lint, "write [^/]* for the '*', or move it to %s",
                        kinds[KIND_SYNC_GLOB].data_key);
    }
    return false;
}
