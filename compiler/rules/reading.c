#include "rules/reading.h"

const char *const reading_names[READING_BIT_COUNT] = {
    "equal-is-final",
    "narrow-exemption",
    "filter-concludes",
    "glob-crosses-slash",
};

int reading_parse(unsigned *reading, struct str names, struct diags *diags)
{
    *reading = 0;
    for (struct str name; str_next(&name, &names, ',');) {
        name = str_trim(name);
        unsigned bit = 0;
        while (bit < READING_BIT_COUNT && !str_is(name, reading_names[bit]))
            bit++;
        if (bit < READING_BIT_COUNT) {
            *reading |= 1U << bit;
        } else if (!str_is(name, "default")) {
            diag_error(diags, NO_LOCATION, "unknown-reading", "no reading is named '%.*s'",
                       STR_ARG(name));
            return diag_fix(diags, "choose from %s",
                            reading_text(diags->arena, READING_COUNT - 1).ptr);
        }
    }
    return 0;
}

struct str reading_text(struct arena *arena, unsigned reading)
{
    str_vec names = {0};
    for (unsigned bit = 0; bit < READING_BIT_COUNT; bit++)
        if (reading & 1U << bit)
            VEC_PUSH(arena, &names, str_of(reading_names[bit]));
    return reading ? str_join(arena, &names, ",") : STR("default");
}

unsigned reading_exemptions(enum rule_kind candidate, enum event_type event)
{
    unsigned bits = candidate == KIND_SYNC_EQUAL ? READING_EQUAL_IS_FINAL : 0;
    if (event == EVENT_DELETE && candidate != KIND_DELETE_PREFIX)
        bits |= READING_NARROW_EXEMPTION;
    return bits;
}
