/* A template's output under every setting of its switches at once: each line that it can print,
 * with the branches in which it does. Any one setting prints these lines, less those whose branches
 * it does not take. */
#pragma once

#include "render/answers.h"
#include "render/lines.h"
#include "render/switches.h"
#include "template/usage.h"

typedef VEC(const struct piece *) block_vec;

struct outline_input {
    const struct template_tree *tree;
    const library *files;
    const struct answers *answers; /* NULL if Helm was not asked */
    const struct json_t *values;   /* NULL if they are not known */
    struct str release_ns;
    const assumption_vec *assumptions;
    /* Of a frozen block only the branch that holds is followed, as Helm does. */
    block_vec frozen;
    bool all_frozen;
};

/* An action, or a test, whose result is not known. */
struct open_question {
    const struct piece *piece;
    bool is_reached; /* under the values given */
    /* If reached, it prints a value that is not there. If not, it prints the value that a site must
     * give to turn its branch on. */
    bool is_missing_value;
};

/* An expression whose result may follow a switch, although no branch shows it. */
struct hidden_choice {
    const struct piece *piece;
    const struct branch_path *path;
    bool is_in_range;
};

struct outline {
    line_vec lines;
    struct switch_table switches;
    struct str rendering; /* for the values given, byte for byte, less what is not known */
    VEC(struct open_question) open_questions;
    VEC(struct hidden_choice) hidden_choices;
    bool skipped_branch; /* of a frozen block */
};

/* False if the output would be too large. */
bool outline_expand(struct outline *out, struct arena *arena, const struct outline_input *input);
