#include "base/diag.h"

#include "base/buf.h"

struct diag *diag_add(struct diags *diags, enum severity severity, struct location loc,
                      const char *code, const char *format, ...)
{
    struct buf message = {diags->arena};
    va_list args;
    va_start(args, format);
    buf_vprintf(&message, format, args);
    va_end(args);
    if (loc.file)
        loc.file = str_copy(diags->arena, str_of(loc.file)).ptr;
    VEC_PUSH(diags->arena, &diags->list,
             (struct diag){
                 .loc = loc, .severity = severity, .code = code, .message = buf_str(&message)});
    return VEC_LAST(&diags->list);
}

bool diag_is_accepted(const struct diags *diags, const char *code)
{
    for (size_t i = 0; diags->accepted && i < diags->accepted->count; i++)
        if (str_is(diags->accepted->items[i], code))
            return true;
    return false;
}

int diag_weigh_risk(const struct diags *diags, struct diag *risk)
{
    risk->is_risk = true;
    risk->severity = diag_is_accepted(diags, risk->code) ? SEVERITY_NOTE : SEVERITY_ERROR;
    return risk->severity == SEVERITY_ERROR ? -1 : 0;
}

int diags_raise(struct diags *diags, size_t first, const char *code)
{
    int status = 0;
    for (size_t i = first; i < diags->list.count; i++)
        if (diags->list.items[i].severity == SEVERITY_WARNING &&
            strcmp(diags->list.items[i].code, code) == 0)
            status |= diag_weigh_risk(diags, &diags->list.items[i]);
    return status;
}

bool diags_have(const struct diags *diags, size_t first, const char *code)
{
    while (first < diags->list.count && strcmp(diags->list.items[first].code, code) != 0)
        first++;
    return first < diags->list.count;
}

bool diags_at_risk(const struct diags *diags)
{
    VEC_EACH (const struct diag, diag, &diags->list)
        if (diag->is_risk && diag->severity == SEVERITY_ERROR)
            return true;
    return false;
}

void diag_set_fix(struct diags *diags, const char *format, ...)
{
    struct buf fix = {diags->arena};
    va_list args;
    va_start(args, format);
    buf_vprintf(&fix, format, args);
    va_end(args);
    VEC_LAST(&diags->list)->fix = buf_str(&fix);
}

int diags_append(struct diags *diags, const struct diags *more)
{
    VEC_EACH (const struct diag, diag, &more->list) {
        struct diag *copy =
            diag_add(diags, diag->severity, diag->loc, diag->code, "%.*s", STR_ARG(diag->message));
        copy->is_risk = diag->is_risk;
        copy->fix = str_copy(diags->arena, diag->fix);
        if (diag->witness.ptr)
            copy->witness = str_copy(diags->arena, diag->witness);
    }
    return diag_count(more, SEVERITY_ERROR) ? -1 : 0;
}

size_t diag_count(const struct diags *diags, enum severity severity)
{
    size_t count = 0;
    VEC_EACH (const struct diag, diag, &diags->list)
        count += diag->severity == severity;
    return count;
}

const char *severity_name(enum severity severity)
{
    static const char *const names[] = {"note", "warning", "error"};
    return names[severity];
}

struct str location_text(struct arena *arena, struct location loc)
{
    if (!loc.file)
        return STR("");
    return loc.line ? str_printf(arena, "%s:%u", loc.file, loc.line) : str_of(loc.file);
}
