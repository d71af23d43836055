#include "cli/json_output.h"

#include "base/escape.h"
#include "cli/verdict_json.h"

void json_put_comma(struct buf *out)
{
    if (out->len && out->ptr[out->len - 1] != '{' && out->ptr[out->len - 1] != '[')
        buf_putc(out, ',');
}

void json_put(struct buf *out, const char *format, ...)
{
    json_put_comma(out);
    va_list args;
    va_start(args, format);
    buf_vprintf(out, format, args);
    va_end(args);
}

void json_put_text(struct buf *out, const char *name, struct str text)
{
    json_put(out, "\"%s\":", name);
    if (text.ptr)
        escape_quoted(out, text);
    else
        buf_puts(out, "null");
}

void json_put_location(struct buf *out, struct location loc)
{
    json_put_text(out, "file", str_of(loc.file));
    if (loc.line)
        json_put(out, "\"line\":%u,\"column\":%u", loc.line, loc.column ? loc.column : 1);
    else
        json_put(out, "\"line\":null,\"column\":null");
}

void json_put_diags(struct buf *out, const struct diags *diags)
{
    json_put(out, "\"diagnostics\":[");
    VEC_EACH (const struct diag, diag, &diags->list) {
        json_put(out, "{");
        json_put_location(out, diag->loc);
        json_put_text(out, "severity", str_of(severity_name(diag->severity)));
        json_put_text(out, "code", str_of(diag->code));
        json_put_text(out, "message", diag->message);
        if (diag->fix.len)
            json_put_text(out, "fix", diag->fix);
        if (diag->witness.ptr) {
            json_put_comma(out);
            json_add_bytes(out, "key", diag->witness);
        }
        buf_putc(out, '}');
    }
    buf_putc(out, ']');
}
