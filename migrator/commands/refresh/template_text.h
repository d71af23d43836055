/* The text of a product's chart, as far as a refresh writes it. */
#pragma once

#include "commands/refresh/file_layer.h"

/* The template as YAML of the same length: a line that starts with an action becomes a comment, and
 * any other action becomes letters. */
struct str template_masked(struct arena *arena, struct str text);

/* So that it prints itself. */
struct str template_literal(struct arena *arena, struct str text);

/* Appends the line, and an `if` around it for each of its tests. */
void template_add_line(str_vec *texts, struct arena *arena, const struct line *line);

/* Takes out each `if` that has nothing but its `end` after it. */
void template_drop_empty_ifs(str_vec *texts);
