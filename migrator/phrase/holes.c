#include "phrase/holes.h"

#include <ctype.h>

static bool is_name_byte(char byte)
{
    return isalnum((unsigned char)byte) || (byte && strchr("_-.:", byte));
}

bool next_hole(struct str *text, struct str *name, struct str *rest)
{
    for (size_t at = 0; at < rest->len; at++) {
        const char *sign = memchr(rest->ptr + at, '@', rest->len - at);
        if (!sign)
            break;
        at = (size_t)(sign - rest->ptr);
        size_t end = at + 1;
        while (end < rest->len && is_name_byte(rest->ptr[end]))
            end++;
        if (end > at + 1 && end < rest->len && rest->ptr[end] == '@') {
            *text = str_slice(*rest, 0, at);
            *name = str_slice(*rest, at + 1, end);
            *rest = str_from(*rest, end + 1);
            return true;
        }
    }
    *text = *rest;
    *name = *rest = STR("");
    return text->len > 0;
}
