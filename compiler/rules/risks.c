#include "rules/risks.h"

#include "base/buf.h"

/* By bit. */
static const char *const codes[] = {"kvs-guess", "as-rendered"};

unsigned risks_among(struct str list)
{
    unsigned risks = 0;
    for (struct str code; str_next(&code, &list, ',');)
        for (size_t bit = 0; bit < COUNT_OF(codes); bit++)
            risks |= str_is(str_trim(code), codes[bit]) ? 1U << bit : 0;
    return risks;
}

str_vec risk_codes(struct arena *arena, unsigned risks)
{
    str_vec named = {0};
    for (size_t bit = 0; bit < COUNT_OF(codes); bit++)
        if (risks & 1U << bit)
            VEC_PUSH(arena, &named, str_of(codes[bit]));
    return named;
}

struct str risks_text(struct arena *arena, unsigned risks)
{
    str_vec named = risk_codes(arena, risks);
    return named.count ? str_join(arena, &named, ",") : STR("nothing");
}
