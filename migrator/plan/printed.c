#include "plan/printed.h"

#include "base/utf8.h"
#include "migration/planned_lines.h"
#include "rules/narrow.h"

/* How much stands before the first action. */
static size_t head_len(struct printed whole)
{
    if (!whole.source.len)
        return whole.text.len;
    size_t action = str_find(whole.source, STR("{{"));
    return str_common_len(whole.text, action == STR_NOT_FOUND ? whole.source
                                                              : str_slice(whole.source, 0, action));
}

/* How much stands after the last. */
static size_t tail_len(struct printed whole)
{
    size_t len = 0;
    while (len < whole.text.len && len < whole.source.len) {
        char byte = whole.source.ptr[whole.source.len - 1 - len];
        if (byte == '}' || byte != whole.text.ptr[whole.text.len - 1 - len])
            break;
        len++;
    }
    return len;
}

struct printed printed_cut(struct printed whole, size_t len)
{
    size_t head = head_len(whole), dropped = whole.text.len - len;
    if (len > head && dropped <= tail_len(whole))
        return (struct printed){.text = str_slice(whole.text, 0, len),
                                .source = str_slice(whole.source, 0, whole.source.len - dropped),
                                .tests = whole.tests};
    return (struct printed){str_slice(whole.text, 0, len < head ? len : head)};
}

struct printed printed_common(struct printed a, struct printed b)
{
    size_t len = utf8_common_len(a.text, b.text);
    struct printed of_a = printed_cut(a, len), of_b = printed_cut(b, len);
    if (str_eq(of_a.text, of_b.text) && str_eq(of_a.source, of_b.source))
        return of_a;
    return printed_cut(a, head_len(of_a) < head_len(of_b) ? head_len(of_a) : head_len(of_b));
}

struct printed printed_key_start(const struct chart_entry *line, struct str start)
{
    struct printed whole = printed_of(line);
    if (!line->source.len)
        return (struct printed){start};
    if (!line->rule.pattern)
        return printed_cut(whole, start.len);
    /* A value may hold a pattern's own syntax, so only the literal head is certain. */
    struct str head = str_slice(whole.text, 0, head_len(whole));
    head = str_from(head, str_starts(head, STR("^")));
    return (struct printed){str_slice(start, 0, utf8_common_len(start, head))};
}

static struct str template_text(struct printed part)
{
    return part.source.len ? part.source : part.text;
}

struct chart_entry printed_narrowed(struct arena *arena, const struct chart_entry *line,
                                    struct printed prefix, struct str kvs_separator)
{
    struct chart_entry narrow = *line;
    narrow.rule = rule_narrowed(arena, &line->rule, prefix.text, kvs_separator);
    if (!line->source.len && !prefix.source.len)
        return narrow;

    struct printed whole = printed_of(line), key = printed_cut(whole, line->rule.key.len);
    bool literal_has_action = (!line->source.len && str_contains(whole.text, STR("{{"))) ||
                              (!prefix.source.len && str_contains(prefix.text, STR("{{")));
    if (str_eq(narrow.rule.text, whole.text) || key.text.len != line->rule.key.len ||
        !str_starts(template_text(prefix), template_text(key)) || literal_has_action)
        return *line;
    struct str rest = str_from(template_text(whole), template_text(key).len);
    narrow.source = str_printf(arena, "%.*s%.*s", STR_ARG(template_text(prefix)), STR_ARG(rest));
    if (prefix.source.len)
        narrow.tests = tests_joined(arena, line->tests, prefix.tests);
    return narrow;
}
