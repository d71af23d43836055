#include "base/duration.h"

#include "base/buf.h"

#include <ctype.h>
#include <inttypes.h>

#define LONGEST_DURATION (INT64_C(1000) * 366 * 86400)

static const char unit_letters[] = "dhms";
static const int64_t unit_seconds[] = {86400, 3600, 60, 1};

bool duration_parse(int64_t *seconds, struct str text)
{
    *seconds = 0;
    if (str_is(text, "0"))
        return true;
    do {
        size_t len = 0;
        while (len < text.len && isdigit((unsigned char)text.ptr[len]))
            len++;
        size_t unit = len < text.len ? str_find_byte(str_of(unit_letters),
                                                     (char)tolower((unsigned char)text.ptr[len]))
                                     : STR_NOT_FOUND;
        int64_t count;
        if (unit == STR_NOT_FOUND || !str_to_int64(&count, str_slice(text, 0, len)) ||
            count > (LONGEST_DURATION - *seconds) / unit_seconds[unit])
            return false;
        *seconds += count * unit_seconds[unit];
        text = str_from(text, len + 1);
    } while (text.len);
    return true;
}

struct str duration_text(struct arena *arena, int64_t seconds)
{
    struct buf text = {arena};
    for (size_t unit = 0; unit < COUNT_OF(unit_seconds); seconds %= unit_seconds[unit++])
        if (seconds >= unit_seconds[unit])
            buf_printf(&text, "%" PRId64 "%c", seconds / unit_seconds[unit], unit_letters[unit]);
    return text.len ? buf_str(&text) : STR("0s");
}
