#include "workflow/check.h"

#include "lint/lint.h"

static int compare_diags(const void *left, const void *right)
{
    const struct diag *a = left, *b = right;
    int order = str_compare(str_of(a->loc.file), str_of(b->loc.file));
    order = order ? order : COMPARE(a->loc.line, b->loc.line);
    order = order ? order : COMPARE(b->severity, a->severity);
    order = order ? order : COMPARE(a->loc.column, b->loc.column);
    return order ? order : str_compare(a->message, b->message);
}

enum exit_status check_sources(struct loaded *out, struct arena *arena,
                               const struct check_request *request, struct diags *diags)
{
    *out = (struct loaded){0};
    struct lint_input input = {&out->sources, &out->set};
    VEC_EACH (const char *const, codes, &request->disabled)
        if (lint_disable(&input, str_of(*codes), diags))
            return STATUS_BAD_INPUT;

    /* What could be read is linted even so: a misspelt label explains "no source". */
    enum exit_status status = load_sources(out, arena, &request->input, &request->sources, diags);
    input.kvs_separator = out->kvs_separator;
    input.reading = out->reading;
    if (lint_run(&input, diags))
        status = STATUS_BAD_INPUT;
    VEC_EACH (const struct diag, diag, &diags->list)
        if (status == STATUS_OK && diag->severity >= request->failing)
            status = STATUS_FINDING;
    VEC_SORT(&diags->list, compare_diags);
    return status;
}
