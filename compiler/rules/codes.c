#include "rules/codes.h"

#include "base/suggest.h"
#include "embedded.h"
#include "rules/rule.h"

code_vec codes_all(struct arena *arena)
{
    code_vec codes = {0};
    for (struct str rest = str_of(embedded_codes_txt), line; str_next(&line, &rest, '\n');) {
        struct code code = {0};
        if (!rule_line_trim(&line))
            continue;
        str_next(&code.name, &line, ' ');
        line = str_trim(line);
        str_next(&code.level, &line, ' ');
        code.meaning = str_trim(line);
        VEC_PUSH(arena, &codes, code);
    }
    return codes;
}

int codes_accept(str_vec *accepted, struct str list, struct location loc, struct diags *diags)
{
    code_vec codes = codes_all(diags->arena);
    for (struct str name; str_next(&name, &list, ',');) {
        struct suggestion suggestion = {str_trim(name)};
        VEC_EACH (const struct code, code, &codes)
            if (str_is(code->level, "risk"))
                suggestion_offer(&suggestion, code->name);
        if (suggestion.best.len && str_eq(suggestion.best, str_trim(name))) {
            VEC_PUSH(diags->arena, accepted, suggestion.best);
            continue;
        }
        diag_error(diags, loc, "unknown-risk", "'%.*s' is nothing that can be accepted",
                   STR_ARG(name));
        return suggestion.best.len
                   ? diag_fix(diags, "did you mean '%.*s'?", STR_ARG(suggestion.best))
                   : diag_fix(diags, "'syncrules help codes' lists the risks");
    }
    return 0;
}
