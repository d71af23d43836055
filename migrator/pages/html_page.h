/* What our HTML pages share: one file that needs no network, with page.css for its looks. */
#pragma once

#include "pages/template.h"

/* Writes everything up to <body>. style is the page's own, after page.css; it may be "".
 * Besides the usual escape, the template has "code", which wraps a value in <code>. */
struct page html_page_start(struct arena *arena, const char *template_text, const char *style,
                            struct phrase title, enum language language);

/* Writes the page's script, which may be "", and closes the page. */
void html_page_end(struct page *page, const char *script);
