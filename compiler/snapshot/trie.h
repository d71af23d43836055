/* The path-compressed trie over the marks' strings, packed into a double array. */
#pragma once

#include "base/buf.h"
#include "snapshot/marks.h"

/* Appends the cells and gives the root's. The marks must have been written. False if the cells or
 * the marks are too many for the format. */
bool trie_write(uint64_t *root, struct buf *image, const struct marks *marks);
