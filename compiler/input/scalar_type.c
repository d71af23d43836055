/* The types of plain scalars, as go-yaml 2 gives them: YAML 1.1 without its base-60 numbers, and
 * with dates left as strings. */
#include "input/node.h"

#include <errno.h>
#include <math.h>

#define DIGITS "0123456789"

/* Nobody writes a longer number, and it saves an allocation. */
enum { LONGEST_NUMBER_LEN = 400 };

/* words is " a b c ". */
static bool is_one_of(struct str text, const char *words)
{
    char padded[sizeof " false "] = " ";
    if (text.len > strlen("false") || memchr(text.ptr, ' ', text.len) ||
        memchr(text.ptr, '\0', text.len))
        return false;
    memcpy(padded + 1, text.ptr, text.len);
    padded[text.len + 1] = ' ';
    return strstr(words, padded);
}

/* 0x1F, 0o17 or 0b11, within 64 bits. */
static bool is_prefixed_integer(const char *text)
{
    static const struct {
        const char *letters, *digits;
        int base;
    } forms[] = {{"xX", DIGITS "abcdefABCDEF", 16}, {"oO", "01234567", 8}, {"bB", "01", 2}};
    if (text[0] != '0' || !text[1] || !text[2])
        return false;
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        if (!strchr(forms[i].letters, text[1]) || text[2 + strspn(text + 2, forms[i].digits)])
            continue;
        errno = 0;
        return strtoull(text + 2, NULL, forms[i].base) == 0 || errno == 0;
    }
    return false;
}

/* One that overflows, such as the hash 1234e567, stays a string. */
static bool is_decimal(const char *text)
{
    char *end;
    return text[0] && strchr(DIGITS ".", text[0]) && !text[strspn(text, DIGITS ".eE+-")] &&
           isfinite(strtod(text, &end)) && !*end;
}

static bool is_number(struct str plain)
{
    if (plain.len > LONGEST_NUMBER_LEN || !strchr(DIGITS "+-.", plain.ptr[0]) ||
        memchr(plain.ptr, '\0', plain.len) || str_starts(plain, STR("._")))
        return false;
    char text[LONGEST_NUMBER_LEN + 1] = {0};
    for (size_t i = 0, len = 0; i < plain.len; i++)
        if (plain.ptr[i] != '_')
            text[len++] = plain.ptr[i];
    const char *magnitude = text + (text[0] == '+' || text[0] == '-');
    return is_prefixed_integer(magnitude) || is_decimal(magnitude) ||
           is_one_of(plain, " .nan .NaN .NAN .inf .Inf .INF +.inf +.Inf +.INF -.inf -.Inf -.INF ");
}

enum node_type scalar_type(struct str plain, bool *truth)
{
    *truth = false;
    if (!plain.len || is_one_of(plain, " ~ null Null NULL "))
        return NODE_NULL;
    *truth = is_one_of(plain, " y Y yes Yes YES on On ON true True TRUE ");
    if (*truth || is_one_of(plain, " n N no No NO off Off OFF false False FALSE "))
        return NODE_BOOL;
    return is_number(plain) ? NODE_NUMBER : NODE_STRING;
}
