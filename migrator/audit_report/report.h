/* An audit, and what it was made from. */
#pragma once

#include "audit/audit.h"

struct audit_report {
    struct audit audit;
    const char *files[ROLE_COUNT], *monitor; /* NULL for what was not given */

    /* Where the rules are from: arguments, or else one of the backups. */
    struct str rule_arguments;
    enum role rules_from;
    size_t unread_configmap_count; /* in that backup; each may hold rules */
    str_vec sources_in_doubt;      /* whose version in force may not be the one that was used */
    bool is_one_file;              /* given as both backups */
};

/* How much of it to show. */
struct audit_view {
    enum breakdown by;
    size_t key_limit; /* for each group */
};
