/* The audit of one cluster's backup, or of a pair's. */
#pragma once

#include "audit_report/report.h"
#include "load/backup_input.h"

struct audit_request {
    struct input_options input;
    const char *primary, *standby, *monitor; /* the last two may be NULL */
    argument_vec rules;                      /* without any, those in a backup are used */
    struct watcher watcher;
};

/* STATUS_FINDING means an orphaned object, or a missed or surplus key. *out is only filled in with
 * that, or with STATUS_OK. */
enum exit_status audit_backups(struct audit_report *out, struct arena *arena,
                               const struct audit_request *request, struct diags *diags);
