/* The chart file is only ever spliced, never written anew. */
#pragma once

#include "chart/layout.h"

/* Replaces bytes start_off to end_off of the text. */
struct chart_edit {
    size_t start_off, end_off;
    struct str text;
};

typedef VEC(struct chart_edit) chart_edit_vec;

/* The edits are in order, and do not overlap. */
static inline struct str splice_text(struct arena *arena, struct str text,
                                     const chart_edit_vec *edits)
{
    struct buf edited = {arena};
    size_t off = 0;
    VEC_EACH (const struct chart_edit, edit, edits) {
        buf_add(&edited, str_slice(text, off, edit->start_off));
        buf_add(&edited, edit->text);
        off = edit->end_off;
    }
    buf_add(&edited, str_from(text, off));
    return buf_str(&edited);
}
