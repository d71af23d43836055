#include "cli/command.h"

extern const struct command cmd_inventory, cmd_migrate, cmd_status, cmd_cleanup, cmd_rollback,
    cmd_check, cmd_diff, cmd_test, cmd_explain, cmd_eval, cmd_compile, cmd_inspect, cmd_help,
    cmd_completion;

/* In the order of --help: a migration, then daily work on rules, then snapshots. */
const struct command *const commands[] = {
    &cmd_inventory, &cmd_migrate, &cmd_status, &cmd_cleanup,    &cmd_rollback,
    &cmd_check,     &cmd_diff,    &cmd_test,   &cmd_explain,    &cmd_eval,
    &cmd_compile,   &cmd_inspect, &cmd_help,   &cmd_completion, NULL,
};
