#include "input/unrendered.h"

#include "rules/rule.h"

#include <ctype.h>

int refuse_template(struct diags *diags, struct location loc)
{
    diag_error(diags, loc, "unrendered-template", "'{{' starts a template that was not rendered");
    return diag_fix(diags, "render it first (helm template), or read the etcd-sync chart's own "
                           "template as chart:REV:PATH");
}

size_t template_action_off(struct str text)
{
    /* Braces alone prove nothing: a{{2}} is a regexp, and {{a,b}} a mistaken glob. */
    static const char *const openings[] = {" ",   "-",    ".",     "$",     "/*",
                                           "if ", "else", "range", "end}}", "include"};
    for (size_t off = 0, found; (found = str_find(str_from(text, off), STR("{{"))) != STR_NOT_FOUND;
         off++) {
        off += found;
        struct str action = str_from(text, off + 2);
        for (size_t i = 0; i < COUNT_OF(openings); i++)
            if (str_starts(action, str_of(openings[i])))
                return off;
    }
    return STR_NOT_FOUND;
}

static size_t capitals_len(struct str text)
{
    size_t len = 0;
    while (len < text.len && (isupper((unsigned char)text.ptr[len]) || text.ptr[len] == '_' ||
                              (len && isdigit((unsigned char)text.ptr[len]))))
        len++;
    return len;
}

/* The length of the variable that follows a '$', or 0. Scripts in the values that a kvs rule looks
 * at are full of $NAME and $(NAME), so there only ${NAME} counts. */
static size_t variable_len(struct str rest, bool in_value)
{
    if (rest.len > 2 && rest.ptr[0] == '{' &&
        (isalpha((unsigned char)rest.ptr[1]) || rest.ptr[1] == '_')) {
        size_t end = str_find_byte(rest, '}');
        return end == STR_NOT_FOUND ? 0 : end + 1;
    }
    if (in_value)
        return 0;
    if (!str_starts(rest, STR("(")))
        return capitals_len(rest) > 1 ? capitals_len(rest) : 0;
    size_t len = capitals_len(str_from(rest, 1));
    return len && str_starts(str_from(rest, len + 1), STR(")")) ? len + 2 : 0;
}

struct str variable_in(struct str rule, enum rule_kind kind)
{
    bool in_value = false;
    for (size_t off = 0; off < rule.len; off++) {
        char byte = rule.ptr[off];
        in_value |= kinds[kind].match == MATCH_KVS && (byte == ' ' || byte == '\t');
        off += byte == '\\';
        size_t len = byte == '$' ? variable_len(str_from(rule, off + 1), in_value) : 0;
        if (len)
            return str_slice(rule, off, off + 1 + len);
    }
    return str_from(rule, rule.len);
}

void warn_of_variable(struct str rule, enum rule_kind kind, struct location loc,
                      struct diags *diags)
{
    struct str variable = variable_in(rule, kind);
    if (!variable.len)
        return;
    diag_warning(diags, loc, "unexpanded-variable",
                 "'%.*s' is a variable that nothing has replaced, so it is read as plain text",
                 STR_ARG(variable));
    diag_set_fix(diags, "if Flux or envsubst fills it in, give the filled-in text; "
                        "otherwise write its value");
}

void warn_of_variables(const struct configmap *configmap, struct diags *diags)
{
    VEC_EACH (const struct member, member, &configmap->data) {
        enum rule_kind kind = kind_of_data_key(member->key);
        if (kind == KIND_COUNT || str_find_byte(member->value, '$') == STR_NOT_FOUND)
            continue;
        struct str rest = member->value, line;
        for (size_t i = 0; str_next(&line, &rest, '\n'); i++)
            if (rule_line_trim(&line))
                warn_of_variable(line, kind, member->line_locs ? member->line_locs[i] : member->loc,
                                 diags);
    }
}
