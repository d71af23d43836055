#include "audit/evidence.h"

#define EVERY_READING_MASK ((1U << READING_COUNT) - 1)

/* Either value may be the one that was copied. */
static bool ignores(const struct decider *decider, const struct item *item)
{
    struct event put = record_put(item->record), copied = record_put(item->twin->record);
    return decider_ask(decider, &put).action == SR_ACTION_IGNORE &&
           decider_ask(decider, &copied).action == SR_ACTION_IGNORE;
}

/* Of those that are not ruled out; empty if all are. */
static struct str simplest_reading(struct arena *arena, uint32_t ruled_out)
{
    unsigned simplest = READING_COUNT;
    for (unsigned reading = 0; reading < READING_COUNT; reading++)
        if (!(ruled_out >> reading & 1) &&
            (simplest == READING_COUNT ||
             __builtin_popcount(reading) < __builtin_popcount(simplest)))
            simplest = reading;
    return simplest == READING_COUNT ? STR("") : reading_text(arena, simplest);
}

int check_evidence(struct evidence *out, struct findings *findings, struct pair *pair,
                   struct str kvs_separator, struct diags *diags)
{
    struct arena scratch = {0};
    struct decider deciders[READING_COUNT];
    int status = 0;
    /* narrow-exemption is about DELETEs alone, which leave no trace. */
    for (unsigned reading = 0; reading < READING_COUNT && status == 0; reading++)
        if (!(reading & READING_NARROW_EXEMPTION))
            status = decider_compile(&deciders[reading], &scratch, &pair->decider->set, reading,
                                     kvs_separator, diags);
    struct circumstances common = {0};
    VEC_EACH (struct item, item, &pair->clusters[PRIMARY].items) {
        if (status < 0 || !item_is_on_both(item))
            continue;
        uint32_t ruled_out = 0;
        for (unsigned reading = 0; reading < READING_COUNT; reading++)
            if (!(reading & READING_NARROW_EXEMPTION) && ignores(&deciders[reading], item))
                ruled_out |= 1U << reading | 1U << (reading | READING_NARROW_EXEMPTION);
        out->copied_count++;
        /* A key that no reading copies says that the rules have changed, not how they are read. */
        if (ruled_out != EVERY_READING_MASK)
            out->ruled_out |= ruled_out;
        if (!(ruled_out >> pair->decider->reading & 1))
            continue;
        if (ruled_out != common.ruled_out)
            common = (struct circumstances){
                .cause = ruled_out == EVERY_READING_MASK ? CAUSE_NO_READING : CAUSE_OTHER_READING,
                .detail = simplest_reading(pair->arena, ruled_out),
                .ruled_out = ruled_out};
        common.verdict = *item->verdict;
        findings_add(findings, common, (struct finding){&item->record->key, item});
    }
    arena_release(&scratch);
    return status;
}
