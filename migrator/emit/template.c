#include "emit/template.h"

#include "phrase/holes.h"

#include <inttypes.h>

#define PART_OPEN STR("<!-- part ")
#define PART_CLOSE STR(" -->")

struct page page_start(struct arena *arena, const char *template_text,
                       const struct template_escape *escapes)
{
    struct page page = {.out = {arena}, .escapes = escapes, .part_names = {arena}};
    for (struct str line, rest = str_of(template_text); str_next(&line, &rest, '\n');) {
        if (str_starts(line, PART_OPEN) && str_ends(line, PART_CLOSE)) {
            struct str name = str_slice(line, PART_OPEN.len, line.len - PART_CLOSE.len);
            intern_add(&page.part_names, name, NULL);
            VEC_PUSH(arena, &page.parts, (struct str){line.ptr + line.len + 1, 0});
        } else if (page.parts.count) {
            VEC_LAST(&page.parts)->len += line.len + (line.ptr[line.len] == '\n');
        }
    }
    return page;
}

static void note_unknown(struct page *page, struct str name)
{
    if (!page->unknown.len)
        page->unknown = name;
}

static const struct hole *find_hole(const struct hole *holes, struct str name)
{
    for (; holes && holes->name; holes++)
        if (str_is(name, holes->name))
            return holes;
    return NULL;
}

static void fill_hole(struct page *page, struct str text, const struct hole *holes)
{
    struct str name, escape_name = text;
    str_next(&name, &escape_name, ':');
    const struct hole *hole = find_hole(holes, name);
    if (!hole)
        hole = find_hole(page->common, name);
    const struct template_escape *escape = page->escapes;
    while (escape->name && !str_is(escape_name, escape->name))
        escape++;
    if (hole && escape->name)
        escape->escape(&page->out, hole->value);
    else
        note_unknown(page, text);
}

void page_add(struct page *page, const char *part, const struct hole *holes)
{
    size_t index = intern_find(&page->part_names, str_of(part));
    if (index == INTERN_ABSENT) {
        note_unknown(page, str_of(part));
        return;
    }
    for (struct str name, rest = page->parts.items[index]; next_hole(&name, &page->out, &rest);)
        fill_hole(page, name, holes);
}

struct str page_number(struct page *page, uint64_t number)
{
    return str_printf(page->out.arena, "%" PRIu64, number);
}

int page_finish(struct str *out, struct arena *arena, struct page *page, struct diags *diags)
{
    *out = str_copy(arena, buf_str(&page->out));
    if (!page->unknown.len)
        return 0;
    diag_error(diags, NO_LOCATION, "internal", "a template has no part or value named '%.*s'",
               STR_ARG(page->unknown));
    return diag_fix(diags, "this is a bug in syncrules: please report it");
}
