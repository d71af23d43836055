/* What the conditions of two branches say about each other. */
#include "chart/outline.h"

static bool has_test(const struct scope *scope, struct str name, bool wanted)
{
    for (; scope; scope = scope->parent)
        if (scope->wanted == wanted && str_eq(scope->tested.name, name))
            return true;
    return false;
}

bool scope_is_within(const struct scope *inner, const struct scope *outer)
{
    while (inner && inner != outer)
        inner = inner->parent;
    return inner == outer;
}

bool scope_implies(const struct scope *inner, const struct scope *outer)
{
    for (; outer && outer != inner; outer = outer->parent)
        if (!has_test(inner, outer->tested.name, outer->wanted))
            return false;
    return true;
}

bool scopes_exclude(const struct scope *a, const struct scope *b)
{
    for (; a; a = a->parent)
        if (a->tested.name.len && has_test(b, a->tested.name, !a->wanted))
            return true;
    return false;
}
