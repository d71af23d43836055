/* What an audit finds. Findings with one cause and one deciding rule make a group, along with the
 * objects that the collector deletes after them. */
#pragma once

#include "audit/pair.h"

enum finding_code {
    CODE_ORPHANED,
    CODE_OVERWRITES,
    CODE_UNREADABLE,
    CODE_STALE,
    CODE_TERMINATING,
    CODE_NO_CRD,
    CODE_AT_RISK,
    CODE_OWNER_LATER,
    CODE_NOT_EXAMINED,
    CODE_ENCRYPTED,
    CODE_CONTRADICTION,
    CODE_NO_NAMESPACE,
    CODE_DIFFERS,
    CODE_MISSED,
    CODE_SURPLUS,
    FINDING_CODE_COUNT
};

extern const char *const finding_codes[FINDING_CODE_COUNT];

/* A loss makes the verdict "not ready", and a doubt "cannot tell". */
enum weight { WEIGHT_NOTE, WEIGHT_WARNING, WEIGHT_DOUBT, WEIGHT_LOSS, WEIGHT_COUNT };

/* Worst first. */
enum cause {
    CAUSE_OWNER_NOT_COPIED,
    CAUSE_OWNER_DIFFERS,
    CAUSE_OWNER_REPLACED,
    CAUSE_OWNER_GONE,
    CAUSE_ACCOUNT_ABSENT,
    CAUSE_OWNER_DELETED,
    CAUSE_CONTAINER_DELETED,
    CAUSE_OVERWRITES,
    CAUSE_WRONG_KEY,
    CAUSE_NO_PROVIDER,
    CAUSE_OTHER_ROOT,
    CAUSE_OLDER_VALUE,
    CAUSE_OWNER_LATER,
    CAUSE_DELETION_COPIED,
    CAUSE_SWEEP_COPIED, /* the same, of a Namespace or a CRD, on a standby that is not known */
    CAUSE_CONTAINER_TERMINATING,
    CAUSE_TERMINATING_ALONE,
    CAUSE_OWNER_HELD,
    CAUSE_OWNER_UNKNOWN,
    CAUSE_MAY_OVERWRITE,
    CAUSE_CIPHERTEXT,
    CAUSE_NO_OBJECT,
    CAUSE_NO_VERDICT,
    CAUSE_NO_CRD,
    CAUSE_NO_VERSION,
    CAUSE_NO_NAMESPACE,
    CAUSE_OTHER_ENCRYPTION_KEY,
    CAUSE_KVS_ON_CIPHERTEXT,
    CAUSE_OTHER_READING,
    CAUSE_NO_READING,
    CAUSE_OTHER_VALUE,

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
    enum finding_code code;
    const char *name;
    enum weight weight;
    const char *action; /* what the operator can do, as the end of a phrase's code; may be NULL */
};

extern const struct cause_info causes[CAUSE_COUNT];

/* A change of one line. */
struct edit {
    enum edit_type { EDIT_ADD, EDIT_ADD_FIRST, EDIT_REMOVE } type;
    enum rule_kind kind;
    const struct layer *layer;
    struct str text;
    const struct item *target; /* what it was first wanted for; may be NULL */
    bool is_barred;            /* it would do harm, or failed a trial */
    bool is_on_trial;
};

/* The edits that mend a finding, all together. */
struct remedy {
    bool leaves_it_behind; /* they only stop copying the object */
    uint32_t count;
    struct edit *edits[];
};

static inline bool edit_stops_a_copy(const struct edit *edit)
{
    return edit->type == EDIT_ADD && edit->kind == KIND_IGNORE_EQUAL;
}

/* What many findings have in common. */
struct circumstances {
    enum cause cause;
    bool is_note;                   /* whatever the cause's weight */
    bool is_accepted;               /* by --accept, which findings_add() looks up */
    struct verdict verdict;         /* the deciding rule */
    struct verdict related_verdict; /* the one that ignores the owner, or filters the DELETE */
    struct str detail;              /* the owner's kind, a version, an encryption key's name */
    struct str reason;              /* for which the site expects a missed or surplus key */
    uint32_t ruled_out;             /* of a contradiction: bit n stands for reading n */
};

struct finding {
    const struct str *key;
    struct item *item;         /* NULL for a key that only the monitor knows */
    const struct str *related; /* the key of the owner, the CRD or the Namespace; or NULL */
    const struct str *root;    /* as in struct item; or NULL */
    const struct remedy *remedy;
    const struct circumstances *common;
};

struct finding_group {
    const struct circumstances *common; /* of the findings that lead it */
    VEC(struct finding) findings;
};

/* struct findings findings = {{arena}, diags}. It borrows what it is given. */
struct findings {
    struct intern numbers;
    const struct diags *diags; /* for the accepted codes; may be NULL */
    VEC(struct finding_group) groups;
};

/* Gives the number of its group. */
uint32_t findings_add(struct findings *findings, struct circumstances common,
                      struct finding finding);

/* Adds it to the group of another finding, of which it is a consequence. */
void findings_follow(struct findings *findings, uint32_t group, struct circumstances common,
                     struct finding finding);

/* Puts the worst and largest groups first, and sorts each by root and key. Nothing may be added
 * after it. */
void findings_sort(struct findings *findings);

static inline enum weight weight_of(const struct circumstances *common)
{
    bool is_excused = common->is_note || common->is_accepted || common->reason.len;
    return is_excused ? WEIGHT_NOTE : causes[common->cause].weight;
}

static inline enum finding_list list_of(const struct circumstances *common)
{
    enum finding_code code = causes[common->cause].code;
    return code == CODE_MISSED ? LIST_MISSED : code == CODE_SURPLUS ? LIST_SURPLUS : LIST_FINDINGS;
}

static inline const char *code_of(const struct circumstances *common)
{
    return finding_codes[causes[common->cause].code];
}
