/* What an audit finds. Findings with one cause and one deciding rule make a group. */
#pragma once

#include "base/intern.h"
#include "rules/verdict.h"

/* Worst first. */
enum cause {
    CAUSE_OWNER_NOT_COPIED,
    CAUSE_OWNER_DIFFERS,
    CAUSE_OWNER_REPLACED,
    CAUSE_OWNER_GONE,
    CAUSE_OWNER_DELETED,
    CAUSE_CONTAINER_DELETED,
    CAUSE_OVERWRITES,
    CAUSE_OWNER_LATER,
    CAUSE_DELETION_COPIED,
    CAUSE_CONTAINER_TERMINATING,
    CAUSE_TERMINATING_ALONE,
    CAUSE_OWNER_HELD,
    CAUSE_OWNER_UNKNOWN,
    CAUSE_MAY_OVERWRITE,
    CAUSE_NO_CRD,
    CAUSE_NO_VERSION,
    CAUSE_NO_NAMESPACE,
    CAUSE_OTHER_ENCRYPTION_KEY,
    CAUSE_KVS_ON_CIPHERTEXT,
    CAUSE_OTHER_READING,
    CAUSE_NO_READING,

    CAUSE_MISSED_ORPHANED,
    CAUSE_MISSED_OWNER_LATER,
    CAUSE_MISSED_UNEXPLAINED,
    CAUSE_MISSED_NOT_EXAMINED,
    CAUSE_MISSED_OUT_OF_SCOPE,
    CAUSE_MISSED_NEWER,

    CAUSE_SURPLUS_NOT_DELETED,
    CAUSE_SURPLUS_UNEXPLAINED,
    CAUSE_SURPLUS_OUT_OF_SCOPE,
    CAUSE_SURPLUS_NEWER,
    CAUSE_COUNT
};

enum finding_list { LIST_FINDINGS, LIST_MISSED, LIST_SURPLUS, LIST_COUNT };

/* Scripts name the code and the cause, so neither changes. */
struct cause_info {
    const char *code, *name;
    enum severity severity;
    enum finding_list list;
};

extern const struct cause_info causes[CAUSE_COUNT];

/* A change of one line that mends a finding. */
struct mend {
    enum mend_edit { MEND_ADD, MEND_ADD_FIRST, MEND_REMOVE } edit;
    enum rule_kind kind;
    const struct layer *layer;
    struct str text;
};

struct finding {
    const struct str *key;
    const struct str *related; /* the key of the owner, the CRD or the Namespace; or NULL */
    const struct mend *mend;   /* NULL if no line would mend it */
};

/* What the findings of a group have in common. */
struct circumstances {
    enum cause cause;
    bool is_note;                   /* whatever the cause's severity */
    struct verdict verdict;         /* the deciding rule */
    struct verdict related_verdict; /* the one that ignores the owner, or filters the DELETE */
    struct str detail;              /* the owner's kind, a version, an encryption key's name */
    uint32_t ruled_out;             /* of a contradiction: bit n stands for reading n */
};

struct finding_group {
    struct circumstances common;
    VEC(struct finding) findings;
};

/* struct findings findings = {{arena}}. It borrows what it is given. */
struct findings {
    struct intern numbers;
    VEC(struct finding_group) groups;
};

void findings_add(struct findings *findings, struct circumstances common, struct finding finding);

/* Puts the worst and largest groups first, and sorts each by key. Nothing may be added after it. */
void findings_sort(struct findings *findings);

static inline enum severity group_severity(const struct finding_group *group)
{
    return group->common.is_note ? SEVERITY_NOTE : causes[group->common.cause].severity;
}

/* The number of findings with this code. */
size_t findings_count(const struct findings *findings, const char *code);
