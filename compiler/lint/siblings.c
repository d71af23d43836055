/* Prefixes that catch longer names for want of a final '/'. */
#include "lint/checks.h"

#include "kube/layout.h"

#include <ctype.h>

static bool report(struct lint *lint, enum lint_id id, const struct rule *rule, const char *what,
                   struct str witness)
{
    lint_report(lint, id, rule->loc, "'%.*s' also matches every %s whose name goes on from there",
                STR_ARG(rule->key), what)
        ->witness = str_copy(lint->diags->arena, witness);
    return lint_fix(lint, "if that is one %s's whole name, write '%.*s/'", what,
                    STR_ARG(rule->key));
}

static struct str extended(struct lint *lint, const struct rule *rule, const char *ending)
{
    return str_printf(lint->scratch, "%.*s%s", STR_ARG(rule->key), ending);
}

bool lint_open_prefix(struct lint *lint, const struct lint_line *line)
{
    const struct rule *rule = &line->rule;
    /* A final '-', ':' or '.' shows that the author meant to catch longer names. */
    if (rule->pattern || kinds[rule->kind].match == MATCH_EQUAL ||
        !str_starts(rule->key, STR(REGISTRY)) ||
        !isalnum((unsigned char)rule->key.ptr[rule->key.len - 1]))
        return false;

    struct str path = str_from(rule->key, strlen(REGISTRY));
    const struct built_in *built_in = built_in_holding(path);
    if (built_in)
        return built_in->namespaced &&
               !str_contains(str_from(path, strlen(built_in->path) + 1), STR("/")) &&
               report(lint, LINT_OPEN_NAMESPACE, rule, "namespace", extended(lint, rule, "-x/a"));

    struct str first = first_segment(path), rest = after_segment(path);
    bool custom = str_contains(first, STR("."));
    if (first.len < path.len)
        return custom && !str_contains(rest, STR("/")) &&
               report(lint, LINT_OPEN_PREFIX, rule, "resource", extended(lint, rule, "sets/a"));
    const char *sibling = built_in_extending(first);
    return report(lint, LINT_OPEN_PREFIX, rule, custom ? "API group" : "resource",
                  sibling ? str_printf(lint->scratch, REGISTRY "%s/a", sibling)
                          : extended(lint, rule, ".example.com/things/a"));
}
