/* From a key to its mark: the longest string that starts the key and that some rule names.
 *
 * The descent looks only at the bytes on which nodes branch, one cell for each. That finds the only
 * path that can fit. One comparison with the last mark on it then tells how far it really does. */
#pragma once

#include "vector.h"

/* The mark sought is this one or one of its ancestors. */
static inline const uint8_t *trie_descend(const sr_snapshot *snapshot, struct bytes key)
{
    uint64_t cell = snapshot->root;
    for (size_t off = cell_skip(cell); off < key.len; off += 1 + cell_skip(cell)) {
        uint8_t byte = key.ptr[off];
        uint64_t child = load64(snapshot->cells + (cell_base(cell) + byte) * CELL_SIZE);
        if (cell_label(child) != byte)
            break;
        cell = child;
    }
    return snapshot->marks + cell_mark_off(cell);
}

static inline size_t common_len(const uint8_t *a, const uint8_t *b, size_t len)
{
    size_t off = 0;
    if (len < 8) {
        while (off < len && a[off] == b[off])
            off++;
        return off;
    }
    for (size_t last = len - 8;; off = off + 8 < last ? off + 8 : last) {
        uint64_t difference = load64(a + off) ^ load64(b + off);
        if (difference)
            return off + (size_t)__builtin_ctzll(difference) / 8;
        if (off == last)
            return len;
    }
}

/* At least the mark's length if the key starts with it; otherwise, where the two part. */
static ALWAYS_INLINE size_t matched_len(const sr_snapshot *snapshot, const uint8_t *mark,
                                        struct bytes key)
{
    size_t len = load32(mark + MARK_LEN) < key.len ? load32(mark + MARK_LEN) : key.len;
#ifdef VECTORS_COMPILED
    /* A short mark is compared along with whatever follows it in the file. */
    if (snapshot->use_vectors && key.len >= VECTOR_LEN)
        return sr_vector_common_len(key.ptr, mark + MARK_BYTES,
                                    len > VECTOR_LEN ? len : VECTOR_LEN);
#else
    (void)snapshot;
#endif
    return common_len(key.ptr, mark + MARK_BYTES, len);
}

static ALWAYS_INLINE const uint8_t *trie_confirm(const sr_snapshot *snapshot, const uint8_t *mark,
                                                 struct bytes key)
{
    for (size_t matched = matched_len(snapshot, mark, key); load32(mark + MARK_LEN) > matched;)
        mark = snapshot->file + load32(mark + MARK_PARENT);
    return mark;
}
