#include "pages/template.h"

#include "phrase/holes.h"

#define PART_OPEN STR("<!-- part ")
#define PART_CLOSE STR(" -->")

struct page page_start(struct arena *arena, const char *template_text,
                       const struct template_escape *escapes, enum language language)
{
    struct page page = {
        .out = {arena}, .language = language, .escapes = escapes, .part_names = {arena}};
    page_load(&page, template_text);
    return page;
}

static void note_unknown(struct page *page, struct str name)
{
    if (!page->unknown.len)
        page->unknown = name;
}

void page_load(struct page *page, const char *template_text)
{
    for (struct str line, rest = str_of(template_text); str_next(&line, &rest, '\n');) {
        if (str_starts(line, PART_OPEN) && str_ends(line, PART_CLOSE)) {
            struct str name = str_slice(line, PART_OPEN.len, line.len - PART_CLOSE.len);
            if (intern_add(&page->part_names, name, NULL) != page->parts.count)
                note_unknown(page, name); /* two parts have that name */
            VEC_PUSH(page->out.arena, &page->parts, (struct str){line.ptr + line.len + 1, 0});
        } else if (page->parts.count) {
            VEC_LAST(&page->parts)->len += line.len + (line.ptr[line.len] == '\n');
        }
    }
}

static const struct template_escape *find_escape(const struct page *page, struct str name)
{
    for (const struct template_escape *escape = page->escapes; escape->name; escape++)
        if (str_is(name, escape->name))
            return escape;
    return NULL;
}

static bool write_phrase(struct page *page, struct phrase phrase, struct str escape_name)
{
    const struct template_escape *code =
        find_escape(page, escape_name.len ? escape_name : STR("code"));
    return code && phrase_write(&page->out, phrase,
                                &(struct phrase_style){.language = page->language,
                                                       .text = find_escape(page, STR(""))->escape,
                                                       .code = code->escape});
}

static bool fill_hole(struct page *page, struct str hole)
{
    struct str name, escape_name = hole;
    str_next(&name, &escape_name, ':');
    if (str_starts(name, STR("."))) {
        page->values.code = str_copy(page->out.arena, str_from(name, 1)).ptr;
        return write_phrase(page, page->values, escape_name);
    }
    const struct phrase_argument *value = phrase_argument(page->values, name);
    const struct template_escape *escape = find_escape(page, escape_name);
    if (!value || !escape)
        return false;
    if (value->type == ARGUMENT_PHRASE)
        return write_phrase(page, value->phrase, escape_name);
    if (value->type == ARGUMENT_NUMBER)
        buf_printf(&page->out, "%lld", (long long)value->number);
    else
        escape->escape(&page->out, value->text);
    return true;
}

static void add_values(struct page *page, const struct phrase_argument *values)
{
    for (; values && values->name; values++)
        VEC_PUSH(page->out.arena, &page->values.arguments, *values);
}

void page_add(struct page *page, const char *part, const struct phrase_argument *values)
{
    size_t index = intern_find(&page->part_names, str_of(part));
    if (index == INTERN_ABSENT) {
        note_unknown(page, str_of(part));
        return;
    }
    page->values.arguments.count = 0;
    add_values(page, values);
    add_values(page, page->common);
    for (struct str text, hole, rest = page->parts.items[index]; next_hole(&text, &hole, &rest);) {
        buf_add(&page->out, text);
        if (hole.len && !fill_hole(page, hole))
            note_unknown(page, hole);
    }
}

int page_finish(struct str *out, struct arena *arena, struct page *page, struct diags *diags)
{
    *out = str_copy(arena, buf_str(&page->out));
    if (!page->unknown.len)
        return 0;
    diag_error(diags, NO_LOCATION, "internal", "a template cannot fill what is named '%.*s'",
               STR_ARG(page->unknown));
    return diag_fix(diags, "this is a bug in syncrules: please report it");
}
