/* Carries a change from one version of a text over to another, line by line. Lines are compared
 * without the white space around them. */
#pragma once

#include "base/str.h"

#define NO_LINE SIZE_MAX

/* Each with its line break. */
str_vec lines_split(struct arena *arena, struct str text);

/* As git diff aligns them: for each line of a, its place in b, or NO_LINE. */
size_t *lines_align(struct arena *arena, const str_vec *a, const str_vec *b);

/* Where added lines go when someone else has written between their two neighbours. */
enum merge_side { MERGE_AFTER_PREVIOUS, MERGE_BEFORE_NEXT };

/* Does to `now` what turns `base` into `target`, with now's line breaks. False if a line that must
 * be replaced is no longer there. */
bool lines_merge(struct str *out, struct arena *arena, struct str base, struct str target,
                 struct str now, enum merge_side side);

/* The break that ends the first line, or "\n". */
struct str lines_break(struct str text);
