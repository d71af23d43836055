/* The baseline's data with every branch in place. One YAML parser cannot take that whole, since
 * branches may repeat a key, so the lines are split by indentation and each key is parsed alone. */
#pragma once

#include "chart/read/reader.h"

/* Is the line "data:", with what it holds on the lines below? */
bool data_opens(struct str text);

/* Sets data_line and data_end to the first "data:" from line n on. False if there is none. */
bool data_find(struct reader *reader, size_t n);

/* The next "---" from line n on, or the line after the last. */
size_t data_document_end(const struct reader *reader, size_t n);

/* The lines at which its keys stand, and then data_end. */
index_vec data_key_lines(const struct reader *reader);

/* The key on line first, with its value, which ends before line end. False if that is no YAML. */
bool data_parse_member(struct member *out, const struct reader *reader, size_t first, size_t end);

/* The kind of rules that this line is the data key of, or KIND_COUNT. */
enum rule_kind data_kind_of_line(struct str text);

/* Gives the baseline, which has what the values given print, the data of all other settings too.
 * Fails through reader_irregular(). */
int data_add_branches(struct configmap *baseline, struct reader *reader);
