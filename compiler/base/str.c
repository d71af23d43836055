#include "base/str.h"

#include <strings.h>

int str_compare(struct str a, struct str b)
{
    size_t len = a.len < b.len ? a.len : b.len;
    int order = len ? memcmp(a.ptr, b.ptr, len) : 0;
    return order ? order : COMPARE(a.len, b.len);
}

int str_compare_items(const void *a, const void *b)
{
    return str_compare(*(const struct str *)a, *(const struct str *)b);
}

size_t str_common_len(struct str a, struct str b)
{
    size_t limit = a.len < b.len ? a.len : b.len, len = 0;
    while (len + 8 <= limit && memcmp(a.ptr + len, b.ptr + len, 8) == 0)
        len += 8;
    while (len < limit && a.ptr[len] == b.ptr[len])
        len++;
    return len;
}

/* In text as short as a key, the table that memmem builds costs more than the search. */
static size_t find_in_short(struct str s, struct str needle)
{
    size_t last = needle.len - 1, middle = needle.len / 2;
    for (size_t i = 0; i + last < s.len; i++)
        if (s.ptr[i + middle] == needle.ptr[middle] && s.ptr[i + last] == needle.ptr[last] &&
            memcmp(s.ptr + i, needle.ptr, needle.len) == 0)
            return i;
    return STR_NOT_FOUND;
}

size_t str_find(struct str s, struct str needle)
{
    enum { SHORT_LEN = 128 };
    if (needle.len == 0)
        return 0;
    if (s.len <= SHORT_LEN)
        return find_in_short(s, needle);
    const char *hit = memmem(s.ptr, s.len, needle.ptr, needle.len);
    return hit ? (size_t)(hit - s.ptr) : STR_NOT_FOUND;
}

size_t str_find_byte(struct str s, char byte)
{
    const char *hit = s.len ? memchr(s.ptr, byte, s.len) : NULL;
    return hit ? (size_t)(hit - s.ptr) : STR_NOT_FOUND;
}

bool str_contains(struct str s, struct str needle)
{
    return str_find(s, needle) != STR_NOT_FOUND;
}

static bool is_padding(char byte)
{
    return byte == ' ' || byte == '\t' || byte == '\r';
}

struct str str_trim(struct str s)
{
    size_t start = 0, end = s.len;
    while (start < end && is_padding(s.ptr[start]))
        start++;
    while (start < end && is_padding(s.ptr[end - 1]))
        end--;
    return str_slice(s, start, end);
}

bool str_next(struct str *piece, struct str *rest, char separator)
{
    if (rest->len == 0)
        return false;
    size_t end = str_find_byte(*rest, separator);
    *piece = end == STR_NOT_FOUND ? *rest : str_slice(*rest, 0, end);
    *rest = str_from(*rest, end == STR_NOT_FOUND ? rest->len : end + 1);
    return true;
}

bool str_to_int64(int64_t *out, struct str digits)
{
    int64_t number = 0;
    for (size_t i = 0; i < digits.len; i++) {
        int digit = digits.ptr[i] - '0';
        if (digit < 0 || digit > 9 || number > (INT64_MAX - digit) / 10)
            return false;
        number = number * 10 + digit;
    }
    *out = number;
    return digits.len > 0;
}

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
    return hash ^ (hash >> 32);
}

uint64_t str_hash(struct str s)
{
    uint64_t hash = mix(0, s.len), word;
    size_t i = 0;
    for (; i + 8 <= s.len; i += 8) {
        memcpy(&word, s.ptr + i, 8);
        hash = mix(hash, word);
    }
    for (word = 0; i < s.len; i++)
        word = word << 8 | (unsigned char)s.ptr[i];
    return mix(mix(hash, word), 0);
}

struct str str_copy(struct arena *arena, struct str s)
{
    char *copy = arena_grow(arena, NULL, 0, s.len + 1);
    copy[s.len] = '\0';
    return (struct str){s.len ? memcpy(copy, s.ptr, s.len) : copy, s.len};
}

bool str_is_any_case(struct str text, const char *word)
{
    return text.len == strlen(word) && (!text.len || strncasecmp(text.ptr, word, text.len) == 0);
}

bool word_is_among(struct str word, const char *words)
{
    for (struct str rest = str_of(words), each; word.len && str_next(&each, &rest, ' ');)
        if (str_eq(each, word))
            return true;
    return false;
}
