#include "plan/standing_reason.h"

/* A switch that the line needs both on and off, or NO_INDEX. */
static size_t contradicted_switch(const struct chart_entry *line)
{
    VEC_EACH (const struct switch_test, a, &line->tests)
        VEC_EACH (const struct switch_test, b, &line->tests)
            if (a->switch_index == b->switch_index && a->wanted != b->wanted)
                return a->switch_index;
    return NO_INDEX;
}

static struct phrase switch_reason(struct arena *arena, const struct migration *migration,
                                   const struct chart_entry *line)
{
    size_t contradicted = contradicted_switch(line);
    if (contradicted != NO_INDEX)
        return PHRASE(arena, "contradiction",
                      TEXT_ARGUMENT("switch", migration->switches.items[contradicted].name));
    struct phrase names = {0};
    VEC_EACH (const struct switch_test, test, &line->tests) {
        const struct chart_switch *tested = &migration->switches.items[test->switch_index];
        if (line->pin == PIN_DISABLED && tested->assumed && tested->value != test->wanted)
            return PHRASE(arena, "switched-off", TEXT_ARGUMENT("switch", tested->name),
                          TEXT_ARGUMENT("value", str_of(tested->value ? "true" : "false")));
        if (!tested->assumed)
            names = phrase_and(arena, names, phrase_verbatim(arena, tested->name));
    }
    return PHRASE(arena, "conditional", PHRASE_ARGUMENT("switches", names));
}

struct phrase standing_reason(struct arena *arena, const struct migration *migration,
                              const struct entry *entry)
{
    if (entry->owner == OWNER_PLATFORM)
        return FIXED_PHRASE("platform");
    if (entry->owner == OWNER_UNOWNED)
        return FIXED_PHRASE("unowned");
    if (entry->owner == OWNER_CONTESTED)
        return PHRASE(arena, "contested", TEXT_ARGUMENT("claim", entry->claim));
    switch (entry->line.pin) {
    case PIN_CONDITION:
    case PIN_DISABLED:
        return switch_reason(arena, migration, &entry->line);
    case PIN_VALUES:
        return FIXED_PHRASE("from-values");
    case PIN_GENERATED:
        return FIXED_PHRASE("rendered");
    default:
        return FIXED_PHRASE("uncuttable");
    }
}
