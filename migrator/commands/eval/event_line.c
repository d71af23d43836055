#include "commands/eval/event_line.h"

#include "base/base64.h"
#include "base/escape.h"

/* null if text.ptr is NULL. */
static void add_member(struct buf *out, char before, const char *name, struct str text)
{
    buf_putc(out, before);
    buf_putc(out, '"');
    buf_puts(out, name);
    buf_puts(out, "\":");
    if (text.ptr)
        escape_quoted(out, text);
    else
        buf_puts(out, "null");
}

void event_line_json(struct buf *out, const struct event *event, const struct verdict *verdict)
{
    const struct rule *rule = verdict->rule;
    struct arena scratch = {0};
    struct text_member key = text_or_base64(&scratch, "key", event->key.len ? event->key : STR(""));
    add_member(out, '{', "event", str_of(event_name(event->type)));
    add_member(out, ',', key.name, key.text);
    add_member(out, ',', "action", str_of(action_name(verdict->action)));
    add_member(out, ',', "source", rule ? verdict->layer->id : str_of(NULL));
    add_member(out, ',', "dataKey", str_of(rule ? kinds[rule->kind].data_key : NULL));
    add_member(out, ',', "rule", rule ? rule->text : str_of(NULL));
    buf_puts(out, "}\n");
    arena_release(&scratch);
}

void event_line_text(struct buf *out, const struct event *event, const struct verdict *verdict)
{
    struct str fields[] = {str_of(action_name(verdict->action)),
                           str_of(event_name(event->type)),
                           event->key,
                           STR("-"),
                           STR("-"),
                           STR("-")};
    if (verdict->rule) {
        fields[3] = verdict->layer->id;
        fields[4] = str_of(kinds[verdict->rule->kind].data_key);
        fields[5] = verdict->rule->text;
    }
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        escape_terminal(out, fields[i]);
        buf_putc(out, i + 1 < COUNT_OF(fields) ? '\t' : '\n');
    }
}
