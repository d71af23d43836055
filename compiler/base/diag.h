/* Diagnostics. The code that finds a problem records it once, its callers pass a negative status
 * up, and only the command line prints: file:line:col: error: text [code]. Messages hold users'
 * text as it is; whoever prints them escapes it. */
#pragma once

#include "base/buf.h"

/* A place in the file that its author edits. Lines and columns count from 1; 0 is "not known". */
struct location {
    const char *file; /* NULL when the problem has no file */
    uint32_t line, column;
};

#define NO_LOCATION ((struct location){0})

enum severity { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR };

struct diag {
    struct location loc;
    enum severity severity;
    const char *code;   /* stable, in kebab case */
    struct str message; /* one line: what is wrong */
    struct str fix;     /* one line: what to do about it; may be empty */
    struct str witness; /* a key that shows the problem; ptr is NULL without one */
    bool is_risk;       /* an error that --accept can make a note */
};

/* struct diags diags = {arena}. Messages and file names are copied into that arena. */
struct diags {
    struct arena *arena;
    VEC(struct diag) list;
    const str_vec *accepted; /* the codes of --accept; may be NULL */
};

/* An empty list under the same terms, for what may turn out not to matter. */
static inline struct diags diags_aside(const struct diags *diags)
{
    return (struct diags){.arena = diags->arena, .accepted = diags->accepted};
}

/* The result is valid until the next diagnostic is added. */
struct diag *diag_add(struct diags *diags, enum severity severity, struct location loc,
                      const char *code, const char *format, ...) PRINTF_LIKE(5);

/* Records an error and gives -1, for "return diag_error(...)". */
#define diag_error(diags, ...) (diag_add((diags), SEVERITY_ERROR, __VA_ARGS__), diag_failure())
#define diag_warning(diags, ...) ((void)diag_add((diags), SEVERITY_WARNING, __VA_ARGS__))
#define diag_note(diags, ...) ((void)diag_add((diags), SEVERITY_NOTE, __VA_ARGS__))

/* A danger that a user may mean: an error, which gives -1; or, if its code is accepted, a note,
 * which gives 0. */
#define diag_risk(diags, ...) \
    diag_weigh_risk((diags), diag_add((diags), SEVERITY_ERROR, __VA_ARGS__))
int diag_weigh_risk(const struct diags *diags, struct diag *risk);
bool diag_is_accepted(const struct diags *diags, const char *code);
/* Makes risks of the warnings with this code, from the given place in the list on. */
int diags_raise(struct diags *diags, size_t first, const char *code);
/* Is there one with this code, from the given place in the list on? */
bool diags_have(const struct diags *diags, size_t first, const char *code);
/* Is there a risk that is not accepted? */
bool diags_at_risk(const struct diags *diags);

/* Gives the latest diagnostic its remedy, and gives -1 too. */
#define diag_fix(...) (diag_set_fix(__VA_ARGS__), diag_failure())
void diag_set_fix(struct diags *diags, const char *format, ...) PRINTF_LIKE(2);

/* Inline, so that static analysis sees the failure. */
static inline int diag_failure(void)
{
    return -1;
}

/* Copies what was gathered aside, once it is known to matter. Gives -1 if that holds an error. */
int diags_append(struct diags *diags, const struct diags *more);

size_t diag_count(const struct diags *diags, enum severity severity);
const char *severity_name(enum severity severity);

/* "file:line", or as much of it as is known. */
struct str location_text(struct arena *arena, struct location loc);
