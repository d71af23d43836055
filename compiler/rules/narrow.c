#include "rules/narrow.h"

struct rule rule_narrowed(struct arena *arena, const struct rule *rule, struct str prefix,
                          struct str kvs_separator)
{
    enum kind_match match = kinds[rule->kind].match;
    if ((match != MATCH_PREFIX && match != MATCH_KVS) || !str_starts(prefix, rule->key))
        return *rule;
    struct buf buf = {arena};
    buf_add(&buf, prefix);
    buf_add(&buf, str_from(rule->text, rule->key.len));
    struct str text = buf_str(&buf);
    struct diags ignored = {arena};
    struct rule narrow;
    bool expressible =
        !str_contains(text, STR("\n")) && rule_line_trim(&text) &&
        rule_parse(&narrow, arena, rule->kind, text, rule->loc, kvs_separator, &ignored) == 0 &&
        str_eq(narrow.key, prefix) && str_eq(narrow.substring, rule->substring);
    return expressible ? narrow : *rule;
}
