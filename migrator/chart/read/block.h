#pragma once

#include "chart/layout.h"
#include "chart/read/reader.h"

/* Finds a data key's lines. All of them are LINE_BLANK, LINE_HEADING or LINE_OTHER so far. Fails
 * through reader_irregular(). */
int block_lay_out(struct layout_block *out, struct reader *reader, const struct member *member,
                  uint32_t next_key_line);
