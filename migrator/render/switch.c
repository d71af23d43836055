#include "render/switch.h"

#include "template/expression.h"

#include <ctype.h>

/* "mesh.provider=istio", for a comparison that this makes come out as wanted; or nothing. */
static struct str equality(struct arena *arena, const struct chart_switch *tested, bool wanted)
{
    static const struct expr top = {EXPR_TOP};
    const struct expr *test =
        expr_parse(arena, tested->test, &(struct binding){.name = STR("."), .value = &top});
    for (size_t i = 1;
         test && expr_calls(test, wanted ? "eq" : "ne") && test->parts.count == 3 && i < 3; i++) {
        struct str path, value = expr_string(test->parts.items[3 - i]);
        /* --assume would read some texts as a number, a Boolean or a list. */
        if (expr_is_value(&path, arena, test->parts.items[i]) && value.len &&
            isalpha((unsigned char)value.ptr[0]) && !str_contains(value, STR(",")) &&
            !str_contains(value, STR("\\")) && !word_is_among(value, " true false null "))
            return str_printf(arena, "%.*s=%.*s", STR_ARG(path), STR_ARG(value));
    }
    return STR("");
}

struct str switch_assumption(struct arena *arena, const struct chart_switch *tested, bool wanted)
{
    struct str setting = equality(arena, tested, wanted);
    return setting.len
               ? setting
               : str_printf(arena, "%.*s=%s", STR_ARG(tested->name), wanted ? "true" : "false");
}
