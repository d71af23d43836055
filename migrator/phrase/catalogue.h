/* The words of every phrase, in each language: the files in catalogues/. */
#pragma once

#include "base/str.h"

enum language { LANGUAGE_EN, LANGUAGE_ZH, LANGUAGE_COUNT };

/* As --lang takes it: "en". English for any other name, or for none. */
enum language language_named(const char *name);

/* What follows "CODE = " in that catalogue. Its ptr is NULL if there is no such line. For a count
 * of one, "CODE.one" is preferred. */
struct str catalogue_find(enum language language, struct str code, bool is_one);

/* The left sides of all its lines. */
const str_vec *catalogue_codes(enum language language);
