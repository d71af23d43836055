/* Something to tell the user, as data: a code and its arguments. The words are in catalogues/.
 *
 *     PHRASE(arena, "stays", NUMBER_ARGUMENT("line", 12))      the code and its arguments
 *     stays = Line @line@ stays in the baseline.               catalogues/en.txt
 *
 * Codes and the names of arguments appear in plan.json and staging.db, so they do not change. */
#pragma once

#include "base/buf.h"
#include "phrase/catalogue.h"

/* Zero-initialised, it says nothing. */
struct phrase {
    const char *code;
    VEC(struct phrase_argument) arguments;
};

typedef VEC(struct phrase) phrase_vec;

struct phrase_argument {
    const char *name; /* NULL ends a list */
    struct str text;  /* users' text, of any bytes */
    enum { ARGUMENT_TEXT, ARGUMENT_NUMBER, ARGUMENT_PHRASE } type;
    int64_t number;
    struct phrase phrase;
};

/* clang-format off */
#define TEXT_ARGUMENT(hole, value) {.name = (hole), .type = ARGUMENT_TEXT, .text = (value)}
#define NUMBER_ARGUMENT(hole, value) {.name = (hole), .type = ARGUMENT_NUMBER, .number = (int64_t)(value)}
#define PHRASE_ARGUMENT(hole, value) {.name = (hole), .type = ARGUMENT_PHRASE, .phrase = (value)}
/* clang-format on */

/* The arguments' values are copied. The code and the names are borrowed. */
struct phrase phrase_create(struct arena *arena, const char *code,
                            const struct phrase_argument *arguments);
#define PHRASE(arena, code, ...) \
    phrase_create((arena), (code), (const struct phrase_argument[]){__VA_ARGS__, {0}})

/* One without arguments. */
#define FIXED_PHRASE(code) ((struct phrase){(code)})

/* Text that no catalogue words, such as a name, or a sentence that an earlier release stored. */
struct phrase phrase_verbatim(struct arena *arena, struct str text);

/* "A and B", or just B if A says nothing. */
struct phrase phrase_and(struct arena *arena, struct phrase a, struct phrase b);

/* Two sentences, or whichever of them says something. */
struct phrase phrase_then(struct arena *arena, struct phrase a, struct phrase b);

struct phrase phrase_copy(struct arena *arena, struct phrase phrase);

/* NULL if it has none of that name. */
const struct phrase_argument *phrase_argument(struct phrase phrase, struct str name);

/* How to write a phrase into a page: an escape for its text, and one for each `code` span. */
struct phrase_style {
    enum language language;
    void (*text)(struct buf *out, struct str text);
    void (*code)(struct buf *out, struct str text);
};

/* False if the catalogue lacks a code, or the phrase an argument. */
bool phrase_write(struct buf *out, struct phrase phrase, const struct phrase_style *style);

/* Does the catalogue have its code, and does it have an argument for each hole there? */
bool phrase_is_known(struct phrase phrase);

/* In English, as plain text for the caller to escape. */
struct str phrase_text(struct arena *arena, struct phrase phrase);
