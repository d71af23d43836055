/* Fills the files in templates/.
 *
 * A line "<!-- part NAME -->" starts a part, and C adds parts as often as it needs them. A hole is
 * "@name@", or "@name:escape@" for another escape than the language's usual one. Every value is
 * escaped, and none is searched for holes, so users' text stays text. */
#pragma once

#include "base/buf.h"
#include "base/diag.h"
#include "base/intern.h"

/* In lists, a NULL name ends the list. */
struct hole {
    const char *name;
    struct str value;
};

struct template_escape {
    const char *name; /* "" for the usual one */
    void (*escape)(struct buf *out, struct str text);
};

struct page {
    struct buf out;
    const struct template_escape *escapes;
    const struct hole *common; /* for every part; may be NULL */
    struct intern part_names;
    str_vec parts;
    struct str unknown; /* the first part or hole that was not found */
};

struct page page_start(struct arena *arena, const char *template_text,
                       const struct template_escape *escapes);

void page_add(struct page *page, const char *part, const struct hole *holes);

/* PAGE_ADD(page, "row", {"rule", text}, {"line", number}) */
#define PAGE_ADD(page, part, ...) page_add((page), (part), (const struct hole[]){__VA_ARGS__, {0}})

/* A number, for a hole. */
struct str page_number(struct page *page, uint64_t number);

/* Copies the text to an arena. Fails if a part or a hole was unknown. */
int page_finish(struct str *out, struct arena *arena, struct page *page, struct diags *diags);
