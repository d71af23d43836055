#include "phrase/phrase.h"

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

struct phrase phrase_then(struct arena *arena, struct phrase a, struct phrase b)
{
    if (!a.code || !b.code)
        return a.code ? a : b;
    return PHRASE(arena, "then", PHRASE_ARGUMENT("first", a), PHRASE_ARGUMENT("second", b));
}

const struct phrase_argument *phrase_argument(struct phrase phrase, struct str name)
{
    VEC_EACH (const struct phrase_argument, argument, &phrase.arguments)
        if (str_is(name, argument->name))
            return argument;
    return NULL;
}

static struct phrase_style plain_style(enum language language)
{
    return (struct phrase_style){.language = language, .text = buf_add, .code = buf_add};
}

static bool fill_holes(struct buf *out, struct str words, struct phrase phrase,
                       const struct phrase_style *style)
{
    for (struct str text, name; next_hole(&text, &name, &words);) {
        style->text(out, text);
        if (!name.len)
            break;
        const struct phrase_argument *argument = phrase_argument(phrase, name);
        if (!argument && str_is(name, "advice"))
            continue;
        if (argument && argument->type == ARGUMENT_NUMBER)
            buf_printf(out, "%" PRId64, argument->number);
        else if (argument && argument->type == ARGUMENT_TEXT)
            style->text(out, argument->text);
        else if (!argument || !phrase_write(out, argument->phrase, style))
            return false;
    }
    return true;
}

bool phrase_write(struct buf *out, struct phrase phrase, const struct phrase_style *style)
{
    if (!phrase.code)
        return true;
    const struct phrase_argument *count = phrase_argument(phrase, STR("count"));
    struct str rest =
        catalogue_find(style->language, str_of(phrase.code), count && count->number == 1);
    struct phrase_style plain = plain_style(style->language);
    bool known = rest.ptr != NULL;
    for (struct str words; known && str_next(&words, &rest, '`');) {
        known = fill_holes(out, words, phrase, style);
        if (known && str_next(&words, &rest, '`')) {
            struct buf code = {out->arena};
            known = fill_holes(&code, words, phrase, &plain);
            style->code(out, buf_str(&code));
        }
    }
    return known;
}

bool phrase_is_known(struct phrase phrase)
{
    struct arena scratch = {0};
    struct phrase_style style = plain_style(LANGUAGE_EN);
    bool known = phrase_write(&(struct buf){&scratch}, phrase, &style);
    arena_release(&scratch);
    return known;
}

struct str phrase_text(struct arena *arena, struct phrase phrase)
{
    struct buf out = {arena};
    struct phrase_style style = plain_style(LANGUAGE_EN);
    bool known = phrase_write(&out, phrase, &style);
    assert(known);
    return buf_str(&out);
}
