/* One line of a data value. */
#pragma once

#include "base/diag.h"
#include "pattern/pattern.h"
#include "rules/kind.h"
#include "rules/opaque.h"
#include "rules/reading.h"

struct rule {
    enum rule_kind kind;
    struct str text;               /* the trimmed line, always valid UTF-8 */
    struct str key;                /* equal, prefix and kvs: the literal that keys are held to */
    struct str substring;          /* kvs: what the value must hold; empty fits every value */
    const struct pattern *pattern; /* glob and regexp */
    const struct pattern *crossing_pattern; /* the same under glob-crosses-slash */
    struct location loc;
};

typedef VEC(struct rule) rule_vec;

/* Trims a line of a data value. False for a blank line or a comment. */
bool rule_line_trim(struct str *line);

/* Parses trimmed text, which *rule then borrows. An empty kvs_separator means spaces or tabs,
 * and KVS_OPAQUE that a kvs line is not split. */
int rule_parse(struct rule *rule, struct arena *arena, enum rule_kind kind, struct str text,
               struct location loc, struct str kvs_separator, struct diags *diags);

static inline bool rule_is_opaque(const struct rule *rule)
{
    return holds_opaque_tokens(rule->substring);
}

static inline const struct pattern *rule_pattern(const struct rule *rule, unsigned reading)
{
    return reading & READING_GLOB_CROSSES_SLASH ? rule->crossing_pattern : rule->pattern;
}
