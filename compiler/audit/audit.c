#include "audit/audit.h"

#include "audit/checks.h"
#include "audit/collector.h"

static void count_in(struct share *share, const struct item *item)
{
    share->counts[item->verdict->action]++;
    share->not_examined_count += !item_is_examined(item);
}

static int compare_shares(const void *a, const void *b)
{
    return str_compare(((const struct share *)a)->name, ((const struct share *)b)->name);
}

static void count_shares(struct audit *audit, struct arena *arena)
{
    struct intern numbers[BREAKDOWN_COUNT] = {{arena}, {arena}};
    VEC_EACH (const struct item, item, &audit->pair->clusters[PRIMARY].items) {
        struct key_place place = key_place(item->record->key);
        const struct str names[BREAKDOWN_COUNT] = {place.resource, place.ns};
        for (enum breakdown by = 0; by < BREAKDOWN_COUNT; by++) {
            size_t number = intern_add(&numbers[by], names[by], NULL);
            if (number == audit->shares[by].count)
                VEC_PUSH(arena, &audit->shares[by], (struct share){names[by]});
            count_in(&audit->shares[by].items[number], item);
        }
        count_in(&audit->total, item);
    }
    for (enum breakdown by = 0; by < BREAKDOWN_COUNT; by++)
        VEC_SORT(&audit->shares[by], compare_shares);
}

/* A key that both clusters have counts once. */
static void count_not_examined(struct audit *audit)
{
    for (enum role role = 0; role < ROLE_COUNT; role++) {
        VEC_EACH (const struct item, item, &audit->pair->clusters[role].items) {
            if (item_is_examined(item) ||
                (role == STANDBY && item->twin && !item_is_examined(item->twin)))
                continue;
            audit->not_examined_count++;
            audit->encrypted_count += item->state == OBJECT_ENCRYPTED;
        }
    }
}

int audit_run(struct audit *out, struct arena *arena, const struct audit_input *input,
              struct diags *diags)
{
    struct pair *pair =
        pair_read(arena, input->decider, input->primary, input->standby, input->progress);
    struct findings *findings = &out->findings;
    *out = (struct audit){.pair = pair, .findings = {{arena}}};
    count_shares(out, arena);
    count_not_examined(out);
    collector_run(findings, pair);
    check_copies(findings, pair);
    check_encryption(findings, pair);
    check_drift(findings, pair, &input->monitor);
    if (input->standby &&
        check_evidence(&out->evidence, findings, pair, input->kvs_separator, diags) < 0)
        return -1;
    findings_sort(findings);
    return 0;
}

bool audit_finds_loss(const struct audit *audit)
{
    VEC_EACH (const struct finding_group, group, &audit->findings.groups)
        if (group_severity(group) == SEVERITY_ERROR)
            return true;
    return false;
}
