#include "rules/risks.h"

#include "base/buf.h"

#define NO_RISK "nothing"

/* By bit. */
static const char *const codes[] = {"kvs-guess", "as-rendered"};

int risks_parse(unsigned *risks, struct str list, struct location loc, struct diags *diags)
{
    for (struct str code; str_next(&code, &list, ',');) {
        size_t bit = 0;
        code = str_trim(code);
        while (bit < COUNT_OF(codes) && !str_is(code, codes[bit]))
            bit++;
        if (bit < COUNT_OF(codes)) {
            *risks |= 1U << bit;
        } else if (diags && !str_is(code, NO_RISK)) {
            diag_error(diags, loc, "unknown-risk", "'%.*s' is nothing that can be accepted",
                       STR_ARG(code));
            return diag_fix(diags, "the codes are %s", risks_text(diags->arena, ~0U).ptr);
        }
    }
    return 0;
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
    return named.count ? str_join(arena, &named, ",") : STR(NO_RISK);
}
