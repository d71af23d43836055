/* The pipeline of an action, as a tree. Names are resolved while it is parsed, so inside
 * "with .Values.mesh" the field ".provider" is ".Values.mesh.provider". */
#pragma once

#include "base/buf.h"

enum expr_type {
    EXPR_LITERAL,
    EXPR_FUNCTION,
    EXPR_TOP,   /* fields of the template's argument: .Values.a */
    EXPR_LOCAL, /* fields of a dot or a variable that only running the template gives a value */
    EXPR_CHAIN, /* fields of its one part: (pipeline).a */
    EXPR_CALL,  /* the first part takes the others */
    EXPR_PIPE,
};

struct expr {
    enum expr_type type;
    struct str word;   /* a literal or a function as written; a local's "$x" or "." */
    struct str fields; /* ".a.b" */
    struct str source; /* of a call: its text in the template */
    VEC(struct expr *) parts;

    size_t size;    /* of the whole tree */
    bool is_local;  /* the same text may give something else at another place */
    bool is_impure; /* it takes more than .Values and pure functions */
    bool is_new;    /* it makes a map of its own, which "set" may change without harm */
    struct str key; /* names what Helm says of it (render/answers.h) */
};

/* What a dot or a variable stands for. */
struct binding {
    const struct binding *outer;
    struct str name;
    const struct expr *value; /* NULL if only running the template tells */
    bool is_new;
};

/* NULL if words are no pipeline. */
struct expr *expr_parse(struct arena *arena, struct str words, const struct binding *names);

/* As template text. top is what to write for the template's argument: "" or "$". */
struct str expr_text(struct arena *arena, const struct expr *expr, const char *top);

bool expr_calls(const struct expr *expr, const char *function);

/* Is it "and", "or" or "not"? */
bool expr_is_connective(const struct expr *expr);

/* Is it just a value, such as .Values.a.b or index .Values "a" "b"? Then *path is "a.b". */
bool expr_is_value(struct str *path, struct arena *arena, const struct expr *expr);

/* The N of a final "| function N"; negative without one. */
int64_t expr_final_number(const struct expr *expr, const char *function);

/* The text between a literal's quotes; ptr is NULL for anything else. */
struct str expr_string(const struct expr *expr);

/* The lengths of the name, or of the quoted text, with which text starts. 0 without one. */
size_t template_name_len(struct str text);
size_t template_quoted_len(struct str text);

struct str template_trim_left(struct str text);
