#include "phrase/catalogue.h"

#include "base/intern.h"
#include "embedded.h"

#include <assert.h>
#include <pthread.h>
#include <stdio.h>

enum { MAX_CODE_LEN = 80 };

/* They are indexed on first use, and the index lasts as long as the process. */
static struct catalogue {
    const char *name, *text;
    struct intern codes;
    str_vec words; /* by the code's number */
} catalogues[LANGUAGE_COUNT] = {
    [LANGUAGE_EN] = {"en", embedded_en_txt},
    [LANGUAGE_ZH] = {"zh", embedded_zh_txt},
};

static void index_catalogue(struct catalogue *catalogue)
{
    static struct arena lasting;
    catalogue->codes.arena = &lasting;
    for (struct str line, rest = str_of(catalogue->text); str_next(&line, &rest, '\n');) {
        if (!line.len || line.ptr[0] == '#')
            continue;
        size_t end = str_find(line, STR(" = "));
        assert(end <= MAX_CODE_LEN);
        bool is_new;
        intern_add(&catalogue->codes, str_slice(line, 0, end), &is_new);
        assert(is_new);
        VEC_PUSH(&lasting, &catalogue->words, str_from(line, end + strlen(" = ")));
    }
}

static void index_all(void)
{
    for (enum language language = 0; language < LANGUAGE_COUNT; language++)
        index_catalogue(&catalogues[language]);
}

static const struct catalogue *indexed(enum language language)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, index_all);
    return &catalogues[language];
}

enum language language_named(const char *name)
{
    for (enum language language = 0; language < LANGUAGE_COUNT; language++)
        if (str_is(str_of(name), catalogues[language].name))
            return language;
    return LANGUAGE_EN;
}

struct str catalogue_find(enum language language, struct str code, bool is_one)
{
    const struct catalogue *catalogue = indexed(language);
    size_t number = INTERN_ABSENT;
    if (is_one) {
        char singular[MAX_CODE_LEN + sizeof ".one"];
        snprintf(singular, sizeof singular, "%.*s.one", STR_ARG(code));
        number = intern_find(&catalogue->codes, str_of(singular));
    }
    if (number == INTERN_ABSENT)
        number = intern_find(&catalogue->codes, code);
    return number == INTERN_ABSENT ? str_of(NULL) : catalogue->words.items[number];
}

const str_vec *catalogue_codes(enum language language)
{
    return &indexed(language)->codes.keys;
}
