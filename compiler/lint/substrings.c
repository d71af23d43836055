/* kvs substrings written as kubectl shows an object, and not as etcd holds it: protobuf for
 * built-in resources, compact JSON for the others. */
#include "lint/checks.h"

#include "base/base64.h"
#include "kube/layout.h"

#include <ctype.h>

enum notation { NOTATION_SELECTOR, NOTATION_YAML, NOTATION_SPACED_JSON, NOTATION_JSON };

/* A substring that is one name with its value. */
struct pair {
    enum notation notation;
    struct str name, value;
};

static struct str take_word(struct str *rest)
{
    size_t len = 0;
    while (len < rest->len && (isalnum((unsigned char)rest->ptr[len]) ||
                               str_find_byte(STR("-_./"), rest->ptr[len]) != STR_NOT_FOUND))
        len++;
    struct str word = str_slice(*rest, 0, len);
    *rest = str_from(*rest, len);
    return word;
}

static bool take(struct str *rest, struct str text)
{
    bool found = str_starts(*rest, text);
    *rest = str_from(*rest, found ? text.len : 0);
    return found;
}

static bool read_pair(struct pair *pair, struct str rest)
{
    take(&rest, STR("\""));
    pair->name = take_word(&rest);
    if (take(&rest, STR("=")))
        pair->notation = NOTATION_SELECTOR;
    else if (take(&rest, STR(": ")))
        pair->notation = NOTATION_YAML;
    else if (take(&rest, STR("\":")))
        pair->notation = take(&rest, STR(" ")) ? NOTATION_SPACED_JSON : NOTATION_JSON;
    else
        return false;
    take(&rest, STR("\""));
    pair->value = take_word(&rest);
    take(&rest, STR("\""));
    return pair->name.len && pair->value.len && !rest.len;
}

static void report(struct lint *lint, const struct rule *rule, const char *reason)
{
    lint_report(lint, LINT_UNSTORED_SUBSTRING, rule->loc, "'%.*s' is not how this is stored: %s",
                STR_ARG(rule->substring), reason);
}

static bool check_json(struct lint *lint, const struct rule *rule)
{
    struct str text = rule->substring;
    struct pair pair;
    if (read_pair(&pair, text) && pair.notation != NOTATION_JSON) {
        report(lint, rule, "custom resources are JSON without spaces");
        return lint_fix(lint, "for a label or another string, write \"%.*s\":\"%.*s\"",
                        STR_ARG(pair.name), STR_ARG(pair.value));
    }
    if (str_contains(text, STR("\": ")) || str_contains(text, STR("\", \""))) {
        report(lint, rule, "custom resources are JSON without spaces");
        return lint_fix(lint, "remove the spaces after ':' and ','");
    }
    for (const char *byte = "<>&"; *byte; byte++) {
        if (str_find_byte(text, *byte) == STR_NOT_FOUND)
            continue;
        report(lint, rule, "the JSON of custom resources escapes '<', '>' and '&'");
        return lint_fix(lint, "write \\u%04x for '%c'", (unsigned)*byte, *byte);
    }
    return false;
}

/* Long enough, and plain enough once decoded, not to be base64 by chance. */
static bool is_base64_of_text(struct arena *arena, struct str text)
{
    struct buf decoded = {arena};
    if ((text.len < 12 && !str_ends(text, STR("="))) || !base64_decode(&decoded, text))
        return false;
    for (size_t i = 0; i < decoded.len; i++)
        if (!isprint((unsigned char)decoded.ptr[i]) && decoded.ptr[i] != '\n')
            return false;
    return true;
}

static bool check_protobuf(struct lint *lint, const struct rule *rule, struct str resource)
{
    if (str_is(resource, "secrets") && is_base64_of_text(lint->scratch, rule->substring)) {
        report(lint, rule, "etcd holds a Secret's data decoded, not in base64");
        return lint_fix(lint, "match the Secret's type, or the name of a label or a data key");
    }
    struct pair pair;
    /* A ConfigMap may hold a file in any notation; only a label's domain gives the slip away. */
    if (!read_pair(&pair, rule->substring) ||
        (str_is(resource, "configmaps") && !str_contains(pair.name, STR("/"))))
        return false;
    report(lint, rule, "built-in resources are protobuf, with binary bytes between name and value");
    return lint_fix(lint, "match '%.*s' or '%.*s' alone", STR_ARG(pair.name), STR_ARG(pair.value));
}

bool lint_substring(struct lint *lint, const struct lint_line *line)
{
    const struct rule *rule = &line->rule;
    if (kinds[rule->kind].match != MATCH_KVS || !str_starts(rule->key, STR(REGISTRY)))
        return false;
    struct str name = rule->substring;
    take(&name, STR("\""));
    if (str_is(take_word(&name), "resourceVersion")) {
        report(lint, rule, "an object's resourceVersion is etcd's revision, outside the value");
        return lint_fix(lint, "match a label or an annotation");
    }
    struct str path = str_from(rule->key, strlen(REGISTRY));
    if (str_contains(first_segment(path), STR(".")))
        return check_json(lint, rule);
    return built_in_holding(path) && check_protobuf(lint, rule, first_segment(path));
}
