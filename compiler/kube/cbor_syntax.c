/* CBOR (RFC 8949). Kubernetes writes text as byte strings, so the two kinds are read alike. */
#include "kube/syntax.h"

enum major { MAJOR_BYTES = 2, MAJOR_TEXT, MAJOR_LIST, MAJOR_MAP, MAJOR_TAG };
enum { MAX_DEPTH = 1000, FIRST_LONG_FORM = 24, LAST_LONG_FORM = 27, OPEN_FORM = 31 };

#define UNTIL_BREAK UINT64_MAX /* a length that is not given */
#define BREAK STR("\xFF")

struct head {
    enum major major;
    uint64_t len; /* a string's bytes, or the values of a list or a map, keys included */
};

static bool is_string(struct head head)
{
    return head.major == MAJOR_BYTES || head.major == MAJOR_TEXT;
}

/* Removes a value's head from *rest, and any tags before it. */
static bool take_head(struct head *head, struct str *rest)
{
    unsigned form;
    do {
        if (!rest->len)
            return false;
        form = (uint8_t)rest->ptr[0] & 0x1F;
        bool is_long = form >= FIRST_LONG_FORM && form <= LAST_LONG_FORM;
        size_t width = is_long ? (size_t)1 << (form - FIRST_LONG_FORM) : 0;
        if (width >= rest->len)
            return false;
        *head = (struct head){(enum major)((uint8_t)rest->ptr[0] >> 5), is_long ? 0 : form};
        for (size_t i = 1; i <= width; i++)
            head->len = head->len << 8 | (uint8_t)rest->ptr[i];
        *rest = str_from(*rest, 1 + width);
    } while (head->major == MAJOR_TAG);

    if (head->major < MAJOR_BYTES || head->major > MAJOR_MAP) {
        head->len = 0;
    } else if (form == OPEN_FORM) {
        head->len = UNTIL_BREAK;
        return true;
    } else if (head->len > rest->len) {
        return false;
    } else if (head->major == MAJOR_MAP) {
        head->len *= 2;
    }
    return form <= LAST_LONG_FORM;
}

/* Counts off one of the values that follow a head. At their end, it removes any break. */
static bool has_more(uint64_t *count, struct str *rest)
{
    if (*count != UNTIL_BREAK)
        return *count && (*count)--;
    if (!str_starts(*rest, BREAK))
        return true;
    *rest = str_from(*rest, 1);
    *count = 0;
    return false;
}

static bool skip_value(struct str *rest, int depth)
{
    struct head head;
    if (depth > MAX_DEPTH || !take_head(&head, rest))
        return false;
    if (is_string(head) && head.len != UNTIL_BREAK) {
        *rest = str_from(*rest, head.len);
        return true;
    }
    while (has_more(&head.len, rest))
        if (!skip_value(rest, depth + 1))
            return false;
    return true;
}

static bool enter(struct str *rest, uint64_t *count, bool is_map)
{
    struct head head;
    if (!take_head(&head, rest))
        return false;
    *count = head.len;
    return head.major == (is_map ? MAJOR_MAP : MAJOR_LIST);
}

static bool next(struct str *value, struct str *rest, uint64_t *count)
{
    if (!has_more(count, rest))
        return true;
    struct str start = *rest;
    bool whole = skip_value(rest, 0);
    *value = str_slice(start, 0, start.len - rest->len);
    return whole;
}

static bool text(struct str *out, struct arena *arena, struct str value)
{
    struct head head, piece;
    if (!take_head(&head, &value) || !is_string(head))
        return false;
    if (head.len != UNTIL_BREAK) {
        *out = str_slice(value, 0, head.len);
        return true;
    }
    struct buf joined = {arena};
    while (has_more(&head.len, &value)) {
        if (!take_head(&piece, &value) || !is_string(piece) || piece.len == UNTIL_BREAK)
            return false;
        buf_add(&joined, str_slice(value, 0, piece.len));
        value = str_from(value, piece.len);
    }
    *out = buf_str(&joined);
    return true;
}

const struct syntax cbor_syntax = {
    .enter = enter, .next = next, .text = text, .null = {"\xF6", 1}, .truth = {"\xF5", 1}};
