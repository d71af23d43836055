/* The one way to write JSON: build a jansson value, then turn it into text.
 *
 *     json_t *report = JSON_PACK("{so sb}", "name", json_text(name), "valid", true);
 *     struct str text = json_finish(arena, report, JSON_ONE_LINE);
 *
 * Each function takes over the values that it is given. None fails: out of memory, the tool exits.
 */
#pragma once

#include "base/buf.h"

#include <jansson.h>

json_t *json_checked(json_t *json);
#define JSON_PACK(...) json_checked(json_pack(__VA_ARGS__))

void json_add(json_t *array, json_t *item);
void json_put(json_t *object, const char *name, json_t *value);

/* Puts each member of `more`, and returns the object. */
json_t *json_put_all(json_t *object, json_t *more);

/* Puts "NAME" or, for bytes that are not UTF-8, "NAMEBase64". */
void json_put_bytes(json_t *object, const char *name, struct str bytes);

/* A bad byte, as in an author's name, becomes U+FFFD. */
json_t *json_text(struct str text);
json_t *json_texts(const str_vec *texts);

/* null for empty text. */
json_t *json_text_or_null(struct str text);

static inline json_t *json_count(uint64_t count)
{
    return json_integer((json_int_t)count);
}

enum json_layout { JSON_ONE_LINE, JSON_INDENTED };

/* The text, with a final line break. Every unprintable character is escaped, so it is safe to show
 * on a terminal. */
struct str json_finish(struct arena *arena, json_t *json, enum json_layout layout);
