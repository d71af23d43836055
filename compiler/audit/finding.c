#include "audit/finding.h"

#define ORPHANED(cause)                                                 \
    {                                                                   \
        .code = "orphaned", .name = (cause), .severity = SEVERITY_ERROR \
    }
#define WARNING(code_name, cause)                                          \
    {                                                                      \
        .code = (code_name), .name = (cause), .severity = SEVERITY_WARNING \
    }
#define MISSED(cause)                                                                      \
    {                                                                                      \
        .code = "missed", .name = (cause), .severity = SEVERITY_ERROR, .list = LIST_MISSED \
    }
#define SURPLUS(cause)                                                                       \
    {                                                                                        \
        .code = "surplus", .name = (cause), .severity = SEVERITY_ERROR, .list = LIST_SURPLUS \
    }

const struct cause_info causes[CAUSE_COUNT] = {
    [CAUSE_OWNER_NOT_COPIED] = ORPHANED("owner-not-copied"),
    [CAUSE_OWNER_DIFFERS] = ORPHANED("owner-differs"),
    [CAUSE_OWNER_REPLACED] = ORPHANED("owner-replaced"),
    [CAUSE_OWNER_GONE] = ORPHANED("owner-gone"),
    [CAUSE_OWNER_DELETED] = ORPHANED("owner-deleted"),
    [CAUSE_CONTAINER_DELETED] = ORPHANED("container-deleted"),
    [CAUSE_OVERWRITES] = WARNING("overwrites", "other-uid"),
    [CAUSE_OWNER_LATER] = WARNING("owner-later", "pre-sync-order"),
    [CAUSE_DELETION_COPIED] = WARNING("terminating", "deletion-copied"),
    [CAUSE_CONTAINER_TERMINATING] = WARNING("terminating", "container-terminating"),
    [CAUSE_TERMINATING_ALONE] = WARNING("terminating", "standby-alone"),
    [CAUSE_OWNER_HELD] = WARNING("at-risk", "owner-held"),
    [CAUSE_OWNER_UNKNOWN] = WARNING("at-risk", "owner-unknown"),
    [CAUSE_MAY_OVERWRITE] = WARNING("at-risk", "may-overwrite"),
    [CAUSE_NO_CRD] = WARNING("no-crd", "absent"),
    [CAUSE_NO_VERSION] = WARNING("no-crd", "version-absent"),
    [CAUSE_NO_NAMESPACE] = WARNING("no-namespace", "absent"),
    [CAUSE_OTHER_ENCRYPTION_KEY] = WARNING("encrypted", "other-key"),
    [CAUSE_KVS_ON_CIPHERTEXT] = WARNING("encrypted", "kvs-rule"),
    [CAUSE_OTHER_READING] = WARNING("contradiction", "other-reading"),
    [CAUSE_NO_READING] = WARNING("contradiction", "no-reading"),

    [CAUSE_MISSED_ORPHANED] = MISSED("orphaned"),
    [CAUSE_MISSED_OWNER_LATER] = MISSED("owner-later"),
    [CAUSE_MISSED_UNEXPLAINED] = MISSED("unexplained"),
    [CAUSE_MISSED_NOT_EXAMINED] = MISSED("not-examined"),
    [CAUSE_MISSED_OUT_OF_SCOPE] = MISSED("out-of-scope"),
    [CAUSE_MISSED_NEWER] = MISSED("newer"),

    [CAUSE_SURPLUS_NOT_DELETED] = SURPLUS("deletes-not-copied"),
    [CAUSE_SURPLUS_UNEXPLAINED] = SURPLUS("unexplained"),
    [CAUSE_SURPLUS_OUT_OF_SCOPE] = SURPLUS("out-of-scope"),
    [CAUSE_SURPLUS_NEWER] = SURPLUS("newer"),
};

void findings_add(struct findings *findings, struct circumstances common, struct finding finding)
{
    struct arena *arena = findings->numbers.arena;
    const uint64_t identity[] = {common.cause,
                                 common.is_note,
                                 (uintptr_t)common.verdict.rule,
                                 (uintptr_t)common.related_verdict.rule,
                                 str_hash(common.detail),
                                 common.ruled_out};
    bool added;
    size_t number =
        intern_add(&findings->numbers, INTERN_KEY(identity, COUNT_OF(identity)), &added);
    if (added)
        VEC_PUSH(arena, &findings->groups, (struct finding_group){common});
    VEC_PUSH(arena, &findings->groups.items[number].findings, finding);
}

static int compare_findings(const void *a, const void *b)
{
    return str_compare(*((const struct finding *)a)->key, *((const struct finding *)b)->key);
}

static int compare_groups(const void *left, const void *right)
{
    const struct finding_group *a = left, *b = right;
    int order = COMPARE(causes[a->common.cause].list, causes[b->common.cause].list);
    order = order ? order : COMPARE(group_severity(b), group_severity(a));
    order = order ? order : COMPARE(a->common.cause, b->common.cause);
    order = order ? order : COMPARE(b->findings.count, a->findings.count);
    return order ? order : compare_findings(a->findings.items, b->findings.items);
}

void findings_sort(struct findings *findings)
{
    VEC_EACH (struct finding_group, group, &findings->groups) {
        /* Most are in order already, and qsort would take a copy of them. */
        const struct finding *items = group->findings.items;
        size_t sorted_count = 1;
        while (sorted_count < group->findings.count &&
               compare_findings(&items[sorted_count - 1], &items[sorted_count]) <= 0)
            sorted_count++;
        if (sorted_count < group->findings.count)
            VEC_SORT(&group->findings, compare_findings);
    }
    VEC_SORT(&findings->groups, compare_groups);
}

size_t findings_count(const struct findings *findings, const char *code)
{
    size_t count = 0;
    VEC_EACH (const struct finding_group, group, &findings->groups)
        if (strcmp(causes[group->common.cause].code, code) == 0)
            count += group->findings.count;
    return count;
}
