#include "prove/symbol_choices.h"

enum { ASCII_END = 0x80, FIRST_SURROGATE = 0xD800, AFTER_SURROGATES = 0xE000 };

static const char favourites[] = "xyzabcdefghijklmnopqrstuvw0123456789-./";

static void add_ascii(index_vec *symbols, struct arena *arena)
{
    for (const char *favourite = favourites; *favourite; favourite++)
        VEC_PUSH(arena, symbols, (size_t)*favourite);
    /* The other printable ones, then the control characters, and the space last. */
    for (size_t i = 0; i < ASCII_END; i++) {
        size_t symbol = (i + '!') % ASCII_END;
        if (!symbol || !strchr(favourites, (int)symbol))
            VEC_PUSH(arena, symbols, symbol);
    }
}

/* Beyond ASCII: the first symbol of each run in which nothing changes. */
static index_vec run_starts(struct arena *arena, struct matcher *const *matchers,
                            size_t matcher_count, const struct key_node *node)
{
    /* U+00E0 starts no run, but reads better than the control character that does. */
    static const size_t fixed[] = {ASCII_END, 0xE0, AFTER_SURROGATES, UTF8_BAD_BYTE};
    index_vec starts = {0};
    for (size_t i = 0; i < COUNT_OF(fixed); i++)
        VEC_PUSH(arena, &starts, fixed[i]);
    for (size_t i = 0; i < matcher_count; i++)
        VEC_EACH (const struct span, span, matcher_spans(matchers[i]))
            if (span->first > ASCII_END)
                VEC_PUSH(arena, &starts, span->first);
    for (size_t i = 0; i < node->children.count; i++) {
        for (struct str edge = str_from(node->children.items[i]->key, node->key.len); edge.len;) {
            size_t symbol = utf8_next(&edge);
            if (symbol >= ASCII_END)
                VEC_PUSH(arena, &starts, symbol + 1);
        }
    }
    index_vec_sort_unique(&starts);
    return starts;
}

symbol_choices symbol_choices_build(struct arena *arena, struct matcher *const *matchers,
                                    size_t matcher_count, const struct key_node *node)
{
    index_vec symbols = {0}, starts = run_starts(arena, matchers, matcher_count, node);
    add_ascii(&symbols, arena);
    VEC_EACH (const size_t, start, &starts) {
        bool surrogate = *start >= FIRST_SURROGATE && *start < AFTER_SURROGATES;
        if (!surrogate && *start <= UTF8_BAD_BYTE)
            VEC_PUSH(arena, &symbols, *start);
    }

    symbol_choices classes = {0};
    struct intern signatures = {arena};
    uint32_t *signature = ARENA_ARRAY(arena, uint32_t, matcher_count);
    VEC_EACH (const size_t, symbol, &symbols) {
        for (size_t i = 0; i < matcher_count; i++)
            signature[i] = matcher_class(matchers[i], (uint32_t)*symbol);
        size_t number = intern_add(&signatures, INTERN_KEY(signature, matcher_count), NULL);
        if (number >= classes.count)
            VEC_PUSH(arena, &classes, (index_vec){0});
        VEC_PUSH(arena, &classes.items[number], *symbol);
    }
    return classes;
}
