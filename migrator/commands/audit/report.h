/* An audit, and what it was made from. */
#pragma once

#include "audit/audit.h"

enum readiness { CANNOT_TELL, NOT_READY, READY };

/* Why the verdict may be "cannot tell", apart from the findings. */
enum doubt { DOUBT_NOTHING_COPIED, DOUBT_RULES, DOUBT_SAME_BACKUP, DOUBT_COUNT };

static inline const char *doubt_code(enum doubt doubt)
{
    static const char *const codes[] = {"nothing-copied", "rules-in-doubt", "same-backup"};
    return codes[doubt];
}

struct audit_report {
    struct audit audit;
    enum readiness verdict;
    bool doubts[DOUBT_COUNT];                /* even those that are accepted */
    const char *files[ROLE_COUNT], *monitor; /* NULL for what was not given */

    /* Where the rules are from: arguments, or else one of the backups. */
    struct str rule_arguments;
    enum role rules_from;
    size_t unread_configmap_count; /* in that backup; each may hold rules */
    str_vec sources_in_doubt;      /* whose version in force may not be the one that was used */
};

/* How much of it to show. */
struct audit_view {
    enum breakdown by;
    size_t key_limit; /* for each group */
};
