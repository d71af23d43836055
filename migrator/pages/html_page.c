#include "pages/html_page.h"

#include "base/escape.h"
#include "embedded.h"

static void escape_markup_code(struct buf *out, struct str text)
{
    buf_puts(out, "<code>");
    escape_markup(out, text);
    buf_puts(out, "</code>");
}

static const struct template_escape escapes[] = {
    {"", escape_markup},
    {"code", escape_markup_code},
    {"plain", escape_markup}, /* for a phrase where no element may stand */
    {"source", buf_add},      /* our own style sheets and scripts */
    {0},
};

struct page html_page_start(struct arena *arena, const char *template_text, const char *style,
                            struct phrase title, enum language language)
{
    struct page page = page_start(arena, embedded_page_html, escapes, language);
    page_load(&page, template_text);
    PAGE_ADD(&page, "page_start", PHRASE_ARGUMENT("title", title),
             {"common_style", str_of(embedded_page_css)}, {"style", str_of(style)});
    return page;
}

void html_page_end(struct page *page, const char *script)
{
    PAGE_ADD(page, "page_end", {"script", str_of(script)});
}
