#include "cli/verdict_json.h"

#include "base/base64.h"
#include "base/escape.h"
#include "base/utf8.h"

void json_add_bytes(struct buf *out, const char *name, struct str bytes)
{
    buf_putc(out, '"');
    buf_puts(out, name);
    if (utf8_valid(bytes)) {
        buf_puts(out, "\":");
        escape_quoted(out, bytes);
        return;
    }
    buf_puts(out, "Base64\":\"");
    base64_encode(out, bytes);
    buf_putc(out, '"');
}

void json_add_rule(struct buf *out, const struct verdict *verdict)
{
    if (!verdict->rule) {
        buf_puts(out, "\"source\":null,\"dataKey\":null,\"rule\":null");
        return;
    }
    buf_puts(out, "\"source\":");
    escape_quoted(out, verdict->layer->id);
    buf_puts(out, ",\"dataKey\":\"");
    buf_puts(out, kinds[verdict->rule->kind].data_key);
    buf_puts(out, "\",\"rule\":");
    escape_quoted(out, verdict->rule->text);
}

void json_add_verdict(struct buf *out, const struct verdict *verdict)
{
    buf_puts(out, "\"action\":\"");
    buf_puts(out, action_name(verdict->action));
    buf_puts(out, "\",");
    json_add_rule(out, verdict);
}
