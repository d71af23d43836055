/* A phrase's arguments as a JSON object. One that is a phrase is {"code": ..., "arguments": ...}.
 */
#pragma once

#include "phrase/phrase.h"
#include "json/build.h"

json_t *phrase_arguments_json(struct phrase phrase);

/* The inverse. False if the text is no such object, or the phrase is not known. */
bool phrase_parse(struct phrase *out, struct arena *arena, const char *code, struct str arguments);
