/* The audit of one cluster's backup, or of a pair's. */
#pragma once

#include "commands/audit/report.h"
#include "load/backup_input.h"

struct audit_request {
    struct input_options input;
    const char *primary, *standby, *monitor;    /* the last two may be NULL */
    const char *encryption_configs[ROLE_COUNT]; /* each may be NULL */
    bool is_strict;                             /* a warning makes the pair not ready */
    argument_vec rules;                         /* without any, those in a backup are used */
    struct watcher watcher;
};

/* The status is the verdict. With STATUS_BAD_INPUT, *out is not filled in. */
enum exit_status audit_backups(struct audit_report *out, struct arena *arena,
                               const struct audit_request *request, struct diags *diags);
