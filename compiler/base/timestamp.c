#include "base/timestamp.h"

#include <ctype.h>
#include <time.h>

/* 9999-12-31T23:59:59Z, the last that four digits can write. */
#define LATEST_TIME INT64_C(253402300799)

int timestamp_now(int64_t *out, struct diags *diags)
{
    struct str fixed = str_of(getenv("SOURCE_DATE_EPOCH"));
    *out = time(NULL);
    if (!fixed.len || (str_to_int64(out, fixed) && *out <= LATEST_TIME))
        return 0;
    diag_error(diags, NO_LOCATION, "usage", "SOURCE_DATE_EPOCH is not a time: '%s'", fixed.ptr);
    return diag_fix(diags, "set it to seconds since 1970, as 'date +%%s' prints them");
}

bool timestamp_parse(int64_t *out, struct str text)
{
    struct arena scratch = {0};
    struct tm fields = {0}, offset = {0};
    const char *start = str_copy(&scratch, text).ptr;
    const char *rest = strptime(start, "%Y-%m-%dT%H:%M:%S", &fields);
    int64_t time = timegm(&fields);
    /* strptime() lets short fields pass, and 30 February. */
    if (rest &&
        str_common_len(timestamp_text(&scratch, time), text) < strlen("0000-00-00T00:00:00"))
        rest = NULL;
    if (rest && rest[0] == '.' && isdigit((unsigned char)rest[1]))
        rest += 1 + strspn(rest + 1, "0123456789");
    int sign = rest && rest[0] == '-' ? -1 : 1;
    if (rest && (rest[0] == '-' || rest[0] == '+') && strlen(rest) == strlen("+00:00"))
        rest = strptime(rest + 1, "%H:%M", &offset);
    else if (rest)
        rest = rest[0] == 'Z' ? rest + 1 : NULL;
    bool valid = rest == start + text.len;
    if (valid)
        *out = time - (int64_t)sign * 60 * (60 * offset.tm_hour + offset.tm_min);
    arena_release(&scratch);
    return valid;
}

struct str timestamp_text(struct arena *arena, int64_t time)
{
    struct tm utc = {0};
    gmtime_r(&(time_t){time}, &utc);
    return str_printf(arena, "%04d-%02d-%02dT%02d:%02d:%02dZ", utc.tm_year + 1900, utc.tm_mon + 1,
                      utc.tm_mday, utc.tm_hour, utc.tm_min, utc.tm_sec);
}
