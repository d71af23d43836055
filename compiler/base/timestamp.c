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

/* In shape, '0' stands for any digit. */
static bool starts_with_shape(struct str text, const char *shape)
{
    if (text.len < strlen(shape))
        return false;
    for (size_t i = 0; shape[i]; i++)
        if (shape[i] == '0' ? !isdigit((unsigned char)text.ptr[i]) : text.ptr[i] != shape[i])
            return false;
    return true;
}

static int two_digits(struct str text, size_t off)
{
    int64_t number = 0;
    str_to_int64(&number, str_slice(text, off, off + 2));
    return (int)number;
}

static bool parse_offset(int *seconds, struct str rest)
{
    if (starts_with_shape(rest, ".0"))
        for (rest = str_from(rest, 1); starts_with_shape(rest, "0");)
            rest = str_from(rest, 1);
    *seconds = 0;
    bool west = starts_with_shape(rest, "-00:00");
    if (!west && !starts_with_shape(rest, "+00:00"))
        return str_is(rest, "Z");
    *seconds = (two_digits(rest, 1) * 60 + two_digits(rest, 4)) * (west ? -60 : 60);
    return rest.len == strlen("+00:00");
}

bool timestamp_parse(int64_t *out, struct str text)
{
    static const char shape[] = "0000-00-00T00:00:00";
    int offset;
    if (!starts_with_shape(text, shape) || !parse_offset(&offset, str_from(text, strlen(shape))))
        return false;
    const struct tm given = {.tm_year = two_digits(text, 0) * 100 + two_digits(text, 2) - 1900,
                             .tm_mon = two_digits(text, 5) - 1,
                             .tm_mday = two_digits(text, 8),
                             .tm_hour = two_digits(text, 11),
                             .tm_min = two_digits(text, 14),
                             .tm_sec = two_digits(text, 17)};
    /* timegm() carries a field that is out of range into the next. */
    struct tm carried = given;
    int64_t time = timegm(&carried);
    if (carried.tm_mon != given.tm_mon || carried.tm_hour != given.tm_hour ||
        carried.tm_min != given.tm_min)
        return false;
    *out = time - offset;
    return true;
}

struct str timestamp_text(struct arena *arena, int64_t time)
{
    struct tm utc = {0};
    gmtime_r(&(time_t){time}, &utc);
    return str_printf(arena, "%04d-%02d-%02dT%02d:%02d:%02dZ", utc.tm_year + 1900, utc.tm_mon + 1,
                      utc.tm_mday, utc.tm_hour, utc.tm_min, utc.tm_sec);
}
