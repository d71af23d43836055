#include "audit/audit.h"

#include "audit/checks.h"
#include "audit/collector.h"
#include "audit/trial.h"

static void count_in(struct share *share, const struct item *item)
{
    share->counts[item->verdict->action]++;
    share->not_examined_count += !item->examined;
}

static int compare_shares(const void *a, const void *b)
{
    return str_compare(((const struct share *)a)->name, ((const struct share *)b)->name);
}

static void count_shares(struct audit *audit, struct arena *arena)
{
    struct intern numbers[BREAKDOWN_COUNT] = {{arena}, {arena}};
    VEC_EACH (const struct item, item, &audit->pair->clusters[PRIMARY].items) {
        struct key_place place = pair_place(audit->pair, item->record->key);
        const struct str names[BREAKDOWN_COUNT] = {place.resource, place.ns};
        for (enum breakdown by = 0; by < BREAKDOWN_COUNT; by++) {
            size_t number = intern_add(&numbers[by], names[by], NULL);
            if (number == audit->shares[by].count)
                VEC_PUSH(arena, &audit->shares[by], (struct share){names[by]});
            count_in(&audit->shares[by].items[number], item);
        }
        count_in(&audit->total, item);
        audit->copies_ciphertext |= item->present && item->is_ciphertext;
    }
    for (enum breakdown by = 0; by < BREAKDOWN_COUNT; by++)
        VEC_SORT(&audit->shares[by], compare_shares);
}

/* A key that both clusters have counts once. */
static void count_not_examined(struct audit *audit)
{
    for (enum role role = 0; role < ROLE_COUNT; role++) {
        VEC_EACH (const struct item, item, &audit->pair->clusters[role].items) {
            if (item->examined || (role == STANDBY && item->twin && !item->twin->examined))
                continue;
            audit->not_examined_count++;
        }
    }
}

static void count_keys(struct audit *audit, enum weight weight, bool *is_counted)
{
    VEC_EACH (const struct finding_group, group, &audit->findings.groups) {
        const struct circumstances *common = group->common;
        if (weight_of(common) != weight || common->is_note || !causes[common->cause].weight)
            continue;
        VEC_EACH (const struct finding, finding, &group->findings) {
            bool *counted =
                finding->item ? &is_counted[item_number(audit->pair, finding->item)] : &(bool){0};
            audit->key_counts[weight][causes[common->cause].code] += !*counted;
            *counted = true;
        }
    }
}

int audit_run(struct audit *out, struct arena *arena, const struct audit_input *input,
              struct diags *diags)
{
    struct pair *pair =
        pair_read(arena, input->decider, input->primary, input->standby, input->progress);
    struct findings *findings = &out->findings;
    *out = (struct audit){.pair = pair, .findings = {{arena}, diags}};
    pair->standby_keys = input->standby_keys;
    count_shares(out, arena);
    count_not_examined(out);
    collector_run(findings, pair);
    check_copies(findings, pair);
    check_encryption(findings, pair);
    check_kvs_on_ciphertext(findings, pair);
    check_drift(findings, pair, &input->monitor, &input->expected);
    if (input->standby &&
        check_evidence(&out->evidence, findings, pair, input->kvs_separator, diags) < 0)
        return -1;
    offer_remedies(findings, pair, input->kvs_separator);
    findings_sort(findings);
    bool *is_counted = ARENA_ARRAY(arena, bool, pair_item_count(pair));
    for (int weight = WEIGHT_LOSS; weight >= WEIGHT_NOTE; weight--)
        count_keys(out, (enum weight)weight, is_counted);
    return 0;
}

size_t audit_key_count(const struct audit *audit, enum weight weight)
{
    size_t count = 0;
    for (enum finding_code code = 0; code < FINDING_CODE_COUNT; code++)
        count += audit->key_counts[weight][code];
    return count;
}
