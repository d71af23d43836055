#include "input/unrendered.h"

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
