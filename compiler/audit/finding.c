#include "audit/finding.h"

const char *const finding_codes[FINDING_CODE_COUNT] = {
    [CODE_ORPHANED] = "orphaned",
    [CODE_OVERWRITES] = "overwrites",
    [CODE_UNREADABLE] = "unreadable",
    [CODE_STALE] = "stale",
    [CODE_TERMINATING] = "terminating",
    [CODE_NO_CRD] = "no-crd",
    [CODE_AT_RISK] = "at-risk",
    [CODE_OWNER_LATER] = "owner-later",
    [CODE_NOT_EXAMINED] = "not-examined",
    [CODE_ENCRYPTED] = "encrypted",
    [CODE_CONTRADICTION] = "contradiction",
    [CODE_NO_NAMESPACE] = "no-namespace",
    [CODE_DIFFERS] = "differs",
    [CODE_MISSED] = "missed",
    [CODE_SURPLUS] = "surplus",
};

const struct cause_info causes[CAUSE_COUNT] = {
    [CAUSE_OWNER_NOT_COPIED] = {CODE_ORPHANED, "owner-not-copied", WEIGHT_LOSS, "reown"},
    [CAUSE_OWNER_DIFFERS] = {CODE_ORPHANED, "owner-differs", WEIGHT_LOSS, "reown"},
    [CAUSE_OWNER_REPLACED] = {CODE_ORPHANED, "owner-replaced", WEIGHT_LOSS, "reown"},
    [CAUSE_OWNER_GONE] = {CODE_ORPHANED, "owner-gone", WEIGHT_LOSS, "reown"},
    [CAUSE_ACCOUNT_ABSENT] = {CODE_ORPHANED, "account-absent", WEIGHT_LOSS, "new-token"},
    [CAUSE_OWNER_DELETED] = {CODE_ORPHANED, "owner-deleted", WEIGHT_LOSS, "reown"},
    [CAUSE_CONTAINER_DELETED] = {CODE_ORPHANED, "container-deleted", WEIGHT_LOSS, "reown"},
    [CAUSE_OVERWRITES] = {CODE_OVERWRITES, "other-uid", WEIGHT_LOSS, "choose"},
    [CAUSE_WRONG_KEY] = {CODE_UNREADABLE, "wrong-key", WEIGHT_LOSS, "same-keys"},
    [CAUSE_NO_PROVIDER] = {CODE_UNREADABLE, "no-provider", WEIGHT_LOSS, "same-keys"},
    [CAUSE_OTHER_ROOT] = {CODE_UNREADABLE, "other-prefix", WEIGHT_LOSS, "same-prefix"},
    [CAUSE_OLDER_VALUE] = {CODE_STALE, "other-data", WEIGHT_LOSS, "full-sync"},
    [CAUSE_OWNER_LATER] = {CODE_OWNER_LATER, "pre-sync-order", WEIGHT_DOUBT, "reorder"},
    [CAUSE_DELETION_COPIED] = {CODE_TERMINATING, "deletion-copied", WEIGHT_WARNING},
    [CAUSE_SWEEP_COPIED] = {CODE_TERMINATING, "deletion-copied", WEIGHT_DOUBT, "give-standby"},
    [CAUSE_CONTAINER_TERMINATING] = {CODE_TERMINATING, "container-terminating", WEIGHT_LOSS,
                                     "rescue"},
    [CAUSE_TERMINATING_ALONE] = {CODE_TERMINATING, "standby-alone", WEIGHT_LOSS, "rescue"},
    [CAUSE_OWNER_HELD] = {CODE_AT_RISK, "owner-held", WEIGHT_LOSS, "reown"},
    [CAUSE_OWNER_UNKNOWN] = {CODE_AT_RISK, "owner-unknown", WEIGHT_DOUBT, "look-up-owner"},
    [CAUSE_MAY_OVERWRITE] = {CODE_AT_RISK, "may-overwrite", WEIGHT_DOUBT, "decrypt"},
    [CAUSE_CIPHERTEXT] = {CODE_NOT_EXAMINED, "encrypted", WEIGHT_DOUBT, "decrypt"},
    [CAUSE_NO_OBJECT] = {CODE_NOT_EXAMINED, "no-object", WEIGHT_DOUBT, "whole-backup"},
    [CAUSE_NO_VERDICT] = {CODE_NOT_EXAMINED, "verdict-unknown", WEIGHT_DOUBT, "whole-backup"},
    [CAUSE_NO_CRD] = {CODE_NO_CRD, "absent", WEIGHT_LOSS, "install"},
    [CAUSE_NO_VERSION] = {CODE_NO_CRD, "version-absent", WEIGHT_LOSS, "install"},
    [CAUSE_NO_NAMESPACE] = {CODE_NO_NAMESPACE, "absent", WEIGHT_WARNING, "install"},
    [CAUSE_OTHER_ENCRYPTION_KEY] = {CODE_ENCRYPTED, "other-key", WEIGHT_DOUBT, "decrypt"},
    [CAUSE_KVS_ON_CIPHERTEXT] = {CODE_ENCRYPTED, "kvs-rule", WEIGHT_DOUBT, "name-it"},
    [CAUSE_OTHER_READING] = {CODE_CONTRADICTION, "other-reading", WEIGHT_DOUBT, "same-rules"},
    [CAUSE_NO_READING] = {CODE_CONTRADICTION, "no-reading", WEIGHT_WARNING, "same-rules"},
    [CAUSE_OTHER_VALUE] = {CODE_DIFFERS, "other-value", WEIGHT_NOTE},

    [CAUSE_MISSED_ORPHANED] = {CODE_MISSED, "orphaned", WEIGHT_LOSS, "mend-first"},
    [CAUSE_MISSED_OWNER_LATER] = {CODE_MISSED, "owner-later", WEIGHT_LOSS, "mend-first"},
    [CAUSE_MISSED_UNEXPLAINED] = {CODE_MISSED, "unexplained", WEIGHT_LOSS, "full-sync"},
    [CAUSE_MISSED_NOT_EXAMINED] = {CODE_MISSED, "not-examined", WEIGHT_LOSS, "decrypt"},
    [CAUSE_MISSED_OUT_OF_SCOPE] = {CODE_MISSED, "out-of-scope", WEIGHT_DOUBT, "same-rules"},
    [CAUSE_MISSED_NEWER] = {CODE_MISSED, "newer", WEIGHT_DOUBT, "again"},

    [CAUSE_SURPLUS_NOT_DELETED] = {CODE_SURPLUS, "deletes-not-copied", WEIGHT_LOSS, "delete"},
    [CAUSE_SURPLUS_UNEXPLAINED] = {CODE_SURPLUS, "unexplained", WEIGHT_LOSS, "delete"},
    [CAUSE_SURPLUS_OUT_OF_SCOPE] = {CODE_SURPLUS, "out-of-scope", WEIGHT_DOUBT, "same-rules"},
    [CAUSE_SURPLUS_NEWER] = {CODE_SURPLUS, "newer", WEIGHT_DOUBT, "again"},
};

static bool is_accepted(const struct diags *diags, const struct circumstances *common)
{
    bool is_lag = common->cause == CAUSE_MISSED_NEWER || common->cause == CAUSE_SURPLUS_NEWER;
    return diags &&
           (diag_is_accepted(diags, code_of(common)) || (is_lag && diag_is_accepted(diags, "lag")));
}

static uint32_t find_group(struct findings *findings, struct circumstances common)
{
    struct arena *arena = findings->numbers.arena;
    const uint64_t identity[] = {common.cause,
                                 common.is_note,
                                 (uintptr_t)common.verdict.rule,
                                 (uintptr_t)common.related_verdict.rule,
                                 str_hash(common.detail),
                                 (uintptr_t)common.reason.ptr,
                                 common.ruled_out};
    bool added;
    size_t number =
        intern_add(&findings->numbers, INTERN_KEY(identity, COUNT_OF(identity)), &added);
    if (added) {
        common.is_accepted = is_accepted(findings->diags, &common);
        VEC_PUSH(arena, &findings->groups,
                 (struct finding_group){arena_copy(arena, &common, 1, sizeof common)});
    }
    return (uint32_t)number;
}

uint32_t findings_add(struct findings *findings, struct circumstances common,
                      struct finding finding)
{
    uint32_t group = find_group(findings, common);
    finding.common = findings->groups.items[group].common;
    VEC_PUSH(findings->numbers.arena, &findings->groups.items[group].findings, finding);
    return group;
}

void findings_follow(struct findings *findings, uint32_t group, struct circumstances common,
                     struct finding finding)
{
    uint32_t own_group = find_group(findings, common);
    finding.common = findings->groups.items[own_group].common;
    VEC_PUSH(findings->numbers.arena, &findings->groups.items[group].findings, finding);
}

static int compare_findings(const void *left, const void *right)
{
    const struct finding *a = left, *b = right;
    int order = str_compare(a->root ? *a->root : STR(""), b->root ? *b->root : STR(""));
    order = order ? order : COMPARE(a->common->cause, b->common->cause);
    return order ? order : str_compare(*a->key, *b->key);
}

static int compare_groups(const void *left, const void *right)
{
    const struct finding_group *a = left, *b = right;
    int order = COMPARE(list_of(a->common), list_of(b->common));
    order = order ? order : COMPARE(weight_of(b->common), weight_of(a->common));
    order = order ? order : COMPARE(a->common->cause, b->common->cause);
    order = order ? order : COMPARE(b->findings.count, a->findings.count);
    return order ? order : compare_findings(a->findings.items, b->findings.items);
}

void findings_sort(struct findings *findings)
{
    size_t kept_count = 0;
    VEC_EACH (struct finding_group, group, &findings->groups) {
        /* Most are in order already, and qsort would take a copy of them. */
        const struct finding *items = group->findings.items;
        size_t sorted_count = 1;
        while (sorted_count < group->findings.count &&
               compare_findings(&items[sorted_count - 1], &items[sorted_count]) <= 0)
            sorted_count++;
        if (sorted_count < group->findings.count)
            VEC_SORT(&group->findings, compare_findings);
        /* One is empty if all of its findings follow others. */
        if (group->findings.count)
            findings->groups.items[kept_count++] = *group;
    }
    findings->groups.count = kept_count;
    VEC_SORT(&findings->groups, compare_groups);
}
