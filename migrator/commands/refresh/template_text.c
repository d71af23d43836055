#include "commands/refresh/template_text.h"

#include "migration/planned_lines.h"

#define END "{{- end }}"

struct str template_masked(struct arena *arena, struct str text)
{
    if (!text.ptr)
        return STR("");
    char *masked = arena_copy(arena, text.ptr, text.len, 1);
    bool line_is_blank = true;
    for (size_t off = 0; off < text.len; off++) {
        struct str rest = str_from(text, off);
        size_t end = str_starts(rest, STR("{{")) ? str_find(rest, STR("}}")) : STR_NOT_FOUND;
        if (end != STR_NOT_FOUND && !str_contains(str_slice(rest, 0, end), STR("\n"))) {
            memset(masked + off, 'x', end + strlen("}}"));
            masked[off] = line_is_blank ? '#' : 'x';
        }
        line_is_blank = text.ptr[off] == '\n' || (line_is_blank && text.ptr[off] == ' ');
    }
    return (struct str){masked, text.len};
}

struct str template_literal(struct arena *arena, struct str text)
{
    return str_replace(arena, text, STR("{{"), STR(TEMPLATE_BRACES));
}

void template_add_line(str_vec *texts, struct arena *arena, const struct line *line)
{
    line_test_vec tests = line->tests.count || line->source.len ? line->written_tests : line->tests;
    VEC_EACH (const struct line_test, test, &tests)
        VEC_PUSH(arena, texts,
                 str_printf(arena, test->wanted ? "{{- if %.*s }}" : "{{- if not (%.*s) }}",
                            STR_ARG(test->name)));
    VEC_PUSH(arena, texts,
             line->source.len ? line->source : template_literal(arena, line->rule.text));
    for (size_t i = 0; i < tests.count; i++)
        VEC_PUSH(arena, texts, STR(END));
}

void template_drop_empty_ifs(str_vec *texts)
{
    size_t kept = 0;
    VEC_EACH (const struct str, text, texts) {
        if (kept && str_is(str_trim(*text), END) &&
            str_starts(str_trim(texts->items[kept - 1]), STR("{{- if ")))
            kept--;
        else
            texts->items[kept++] = *text;
    }
    texts->count = kept;
}
