#include "audit/monitor.h"

#include "base/intern.h"
#include "input/json_scanner.h"

#define MISSED "localMissedKeys"
#define SURPLUS "localSurplusKeys"

bool monitor_recognise(struct stream *stream)
{
    enum { HEAD_LEN = 4096 };
    stream_want(stream, HEAD_LEN);
    return str_contains(stream->ready, STR("\"" MISSED "\"")) ||
           str_contains(stream->ready, STR("\"" SURPLUS "\""));
}

static int refuse(struct diags *diags, struct location loc)
{
    diag_error(diags, loc, "not-a-monitor-report",
               "expected an object in which " MISSED " and " SURPLUS " are lists of keys");
    return diag_fix(diags, "save what the monitor answers: "
                           "curl -H 'Accept: application/json' http://MONITOR/check");
}

/* Go writes null for an empty list. */
static int read_keys(str_vec *keys, struct arena *arena, struct json_scanner *scanner,
                     struct token token)
{
    if (token.type == TOKEN_SCALAR && token.scalar_type == NODE_NULL)
        return 0;
    if (token.type != TOKEN_LIST)
        return refuse(scanner->diags, token.loc);
    struct intern distinct = {arena};
    while (json_scan(&token, scanner) == 0) {
        if (token.type == TOKEN_CLOSE) {
            *keys = distinct.keys;
            return 0;
        }
        if (token.type != TOKEN_SCALAR || token.scalar_type != NODE_STRING)
            return refuse(scanner->diags, token.loc);
        intern_add(&distinct, token.text, NULL);
    }
    return -1;
}

int monitor_read(struct monitor_report *out, struct arena *arena, struct stream *stream,
                 struct diags *diags)
{
    struct json_scanner scanner;
    struct token token;
    bool found = false;
    *out = (struct monitor_report){0};
    json_scanner_init(&scanner, arena, stream, diags);
    stream_want(stream, 1);
    if (stream->ready.len && !str_contains(stream->ready, STR("{")))
        return refuse(diags, (struct location){stream->file});
    if (json_scan(&token, &scanner) < 0)
        return -1;
    if (token.type != TOKEN_MAP)
        return refuse(diags, token.loc);
    while (json_scan(&token, &scanner) == 0) {
        if (token.type == TOKEN_CLOSE) {
            if (json_scan(&token, &scanner) < 0)
                return -1;
            return found && token.type == TOKEN_END ? 0 : refuse(diags, token.loc);
        }
        str_vec *keys = str_is(token.text, MISSED)    ? &out->missed
                        : str_is(token.text, SURPLUS) ? &out->surplus
                                                      : NULL;
        found |= keys != NULL;
        if (json_scan(&token, &scanner) < 0 ||
            (keys ? read_keys(keys, arena, &scanner, token) : json_skip(&scanner, &token)) < 0)
            break;
    }
    return -1;
}
