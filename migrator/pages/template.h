/* Fills the files in templates/, which hold structure and no words of any language.
 *
 *     <!-- part NAME -->    starts a part, which C adds as often as it needs
 *     @name@                a value: text, a number or a phrase
 *     @.code@               the catalogue's phrase CODE, with the part's values as its arguments
 *     @name:escape@         another escape than the usual one; in a phrase, for its `code` spans
 *
 * Every value is escaped, and none is searched for holes, so users' text stays text. */
#pragma once

#include "base/diag.h"
#include "base/intern.h"
#include "phrase/phrase.h"

/* A NULL name ends a list. Each list has "", the usual escape, and "code". */
struct template_escape {
    const char *name;
    void (*escape)(struct buf *out, struct str text);
};

struct page {
    struct buf out;
    enum language language;
    const struct template_escape *escapes;
    const struct phrase_argument *common; /* values for every part; may be NULL */
    struct phrase values;                 /* its arguments are those of the part being added */
    struct intern part_names;
    str_vec parts;
    struct str unknown; /* the first part, hole or phrase that was not found */
};

struct page page_start(struct arena *arena, const char *template_text,
                       const struct template_escape *escapes, enum language language);

/* Makes the parts of another template available too. */
void page_load(struct page *page, const char *template_text);

/* values ends with a NULL name, or is NULL. */
void page_add(struct page *page, const char *part, const struct phrase_argument *values);

/* PAGE_ADD(page, "row", {"rule", text}, NUMBER_ARGUMENT("line", 7), PHRASE_ARGUMENT("why", why)) */
#define PAGE_ADD(page, part, ...) \
    page_add((page), (part), (const struct phrase_argument[]){__VA_ARGS__, {0}})

/* Copies the text to an arena. Fails if anything was unknown. */
int page_finish(struct str *out, struct arena *arena, struct page *page, struct diags *diags);
