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
    /* It is no line, but stands for unknown lines of its kind in a proof. It matches whatever one
     * of them might: every event whose key starts with `key`. */
    bool is_stand_in;
};

typedef VEC(struct rule) rule_vec;

/* Trims a line of a data value. False for a blank line or a comment. */
bool rule_line_trim(struct str *line);

/* Parses trimmed text, which *rule then borrows. An empty kvs_separator means spaces or tabs,
 * and KVS_OPAQUE that a kvs line is not split. */
int rule_parse(struct rule *rule, struct arena *arena, enum rule_kind kind, struct str text,
               struct location loc, struct str kvs_separator, struct diags *diags);

/* Parses a kvs rule again, for another separator; any other rule stays. False if it lacks it. */
bool rule_split_kvs(struct rule *rule, struct arena *arena, struct str separator);

/* The stand-in for any lines of that kind whose text starts with head. */
struct rule rule_stand_in(enum rule_kind kind, struct str head, struct str kvs_separator);

/* A stand-in's text is the template's, a line break, and whatever tells it from others alike. */
static inline struct str rule_shown(const struct rule *rule)
{
    struct str rest = rule->text, shown = rest;
    if (rule->is_stand_in)
        str_next(&shown, &rest, '\n');
    return shown;
}

static inline enum kind_match rule_match(const struct rule *rule)
{
    return rule->is_stand_in ? MATCH_PREFIX : kinds[rule->kind].match;
}

static inline bool rule_is_opaque(const struct rule *rule)
{
    return holds_opaque_tokens(rule->substring);
}

static inline const struct pattern *rule_pattern(const struct rule *rule, unsigned reading)
{
    return reading & READING_GLOB_CROSSES_SLASH ? rule->crossing_pattern : rule->pattern;
}
