/* What a part of a template uses, with all the named templates that it can reach. */
#pragma once

#include "base/intern.h"
#include "template/template.h"

/* One file below a "templates" folder. */
struct library_file {
    struct str path;
    struct template_tree tree;
};

typedef VEC(struct library_file) library;

struct usage {
    const library *files;
    /* Paths such as "a.b". "" stands for all values, and "a.*.b" for the b of each item of a. */
    struct intern values;
    struct intern whole;   /* those among them of which more than the truth counts */
    struct intern changed; /* those that "set" or "merge" writes to */
    /* The name of a function that it calls, or empty. */
    struct str changes_values, may_fail, runs_values;
    struct str undefined; /* a name that no file defines */
    bool reads_files, reaches_all, has_range;
    bool asks_cluster; /* what it prints may depend on where, or how, it is installed */

    struct intern followed; /* the named templates and variables that are done */
    size_t step_count, depth;
};

/* files may be NULL. */
struct usage usage_create(struct arena *arena, const library *files);

void usage_add_pieces(struct usage *usage, const piece_vec *pieces);
void usage_add_expr(struct usage *usage, const struct expr *expr);

/* For an expression of which only the truth counts. */
void usage_add_test(struct usage *usage, const struct expr *expr);

/* For text that "tpl" may run. */
void usage_add_text(struct usage *usage, struct str text);
