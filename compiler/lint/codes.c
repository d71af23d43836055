#include "lint/codes.h"

const struct lint_info lints[LINT_COUNT] = {
#define ALSO(id, code, severity, summary) {code, SEVERITY_##severity, summary},
#define LINT(type, function, ...) ALSO(__VA_ARGS__)
#include "lint/table.inc"
};

enum lint_id lint_of_code(struct str code)
{
    enum lint_id id = 0;
    while (id < LINT_COUNT && !str_is(code, lints[id].code))
        id++;
    return id;
}
