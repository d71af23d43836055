#include "phrase/phrase.h"

#include "embedded.h"
#include "phrase/holes.h"

#include <assert.h>
#include <inttypes.h>

static void add_argument(struct phrase *phrase, struct arena *arena,
                         struct phrase_argument argument)
{
    if (argument.type == ARGUMENT_TEXT)
        argument.text = str_copy(arena, argument.text);
    argument.phrase = phrase_copy(arena, argument.phrase);
    VEC_PUSH(arena, &phrase->arguments, argument);
}

struct phrase phrase_create(struct arena *arena, const char *code,
                            const struct phrase_argument *arguments)
{
    struct phrase phrase = {code};
    for (; arguments->name; arguments++)
        add_argument(&phrase, arena, *arguments);
    return phrase;
}

struct phrase phrase_copy(struct arena *arena, struct phrase phrase)
{
    struct phrase copy = {phrase.code};
    VEC_EACH (const struct phrase_argument, argument, &phrase.arguments)
        add_argument(&copy, arena, *argument);
    return copy;
}

struct phrase phrase_verbatim(struct arena *arena, struct str text)
{
    return PHRASE(arena, "verbatim", TEXT_ARGUMENT("text", text));
}

struct phrase phrase_and(struct arena *arena, struct phrase a, struct phrase b)
{
    return a.code ? PHRASE(arena, "and", PHRASE_ARGUMENT("first", a), PHRASE_ARGUMENT("second", b))
                  : b;
}

static const struct phrase_argument *find_argument(struct phrase phrase, struct str name)
{
    VEC_EACH (const struct phrase_argument, argument, &phrase.arguments)
        if (str_is(name, argument->name))
            return argument;
    return NULL;
}

/* The catalogue's line for CODE followed by the suffix. Its ptr is NULL if there is none. */
static struct str find_wording(struct arena *arena, const char *code, const char *suffix)
{
    struct str start = str_printf(arena, "\n%s%s = ", code, suffix);
    const char *line = strstr(embedded_en_txt, start.ptr);
    return line ? (struct str){line + start.len, strcspn(line + start.len, "\n")} : str_of(NULL);
}

/* False if the catalogue lacks a code, or the phrase an argument. */
static bool add_words(struct buf *out, struct phrase phrase)
{
    if (!phrase.code)
        return true;
    const struct phrase_argument *count = find_argument(phrase, STR("count"));
    struct str rest =
        count && count->number == 1 ? find_wording(out->arena, phrase.code, ".one") : str_of(NULL);
    if (!rest.ptr)
        rest = find_wording(out->arena, phrase.code, "");
    bool known = rest.ptr != NULL;
    for (struct str name; known && next_hole(&name, out, &rest);) {
        const struct phrase_argument *argument = find_argument(phrase, name);
        if (argument && argument->type == ARGUMENT_NUMBER)
            buf_printf(out, "%" PRId64, argument->number);
        else if (argument && argument->type == ARGUMENT_TEXT)
            buf_add(out, argument->text);
        else
            known = argument && add_words(out, argument->phrase);
    }
    return known;
}

bool phrase_is_known(struct phrase phrase)
{
    struct arena scratch = {0};
    bool known = add_words(&(struct buf){&scratch}, phrase);
    arena_release(&scratch);
    return known;
}

struct str phrase_text(struct arena *arena, struct phrase phrase)
{
    struct buf out = {arena};
    bool known = add_words(&out, phrase);
    assert(known);
    return buf_str(&out);
}
