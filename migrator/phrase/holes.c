#include "phrase/holes.h"

#include <ctype.h>

bool next_hole(struct str *name, struct buf *out, struct str *rest)
{
    for (size_t at; (at = str_find_byte(*rest, '@')) != STR_NOT_FOUND;) {
        size_t end = at + 1;
        while (end < rest->len && (isalpha((unsigned char)rest->ptr[end]) ||
                                   rest->ptr[end] == '_' || rest->ptr[end] == ':'))
            end++;
        bool is_hole = end > at + 1 && end < rest->len && rest->ptr[end] == '@';
        *name = str_slice(*rest, at + 1, end);
        buf_add(out, str_slice(*rest, 0, is_hole ? at : end));
        *rest = str_from(*rest, end + is_hole);
        if (is_hole)
            return true;
    }
    buf_add(out, *rest);
    return false;
}
