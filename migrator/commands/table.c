/* The command table. */
#include "cli/command.h"

#include "base/suggest.h"

extern const struct command cmd_inventory, cmd_migrate, cmd_status, cmd_cleanup, cmd_rollback,
    cmd_refresh, cmd_check, cmd_diff, cmd_test, cmd_explain, cmd_eval, cmd_audit, cmd_compile,
    cmd_inspect, cmd_help, cmd_completion;

/* In the order of --help: a migration, then daily work on rules, then snapshots. */
const struct command *const commands[] = {
    &cmd_inventory, &cmd_migrate, &cmd_status, &cmd_cleanup,    &cmd_rollback, &cmd_refresh,
    &cmd_check,     &cmd_diff,    &cmd_test,   &cmd_explain,    &cmd_eval,     &cmd_audit,
    &cmd_compile,   &cmd_inspect, &cmd_help,   &cmd_completion, NULL,
};

const struct command *command_find(const char *name, struct diags *diags)
{
    struct suggestion suggestion = {str_of(name)};
    for (size_t i = 0; commands[i]; i++) {
        if (strcmp(commands[i]->name, name) == 0)
            return commands[i];
        suggestion_offer(&suggestion, str_of(commands[i]->name));
    }
    if (*name == '-') {
        suggestion_offer(&suggestion, STR("--help"));
        suggestion_offer(&suggestion, STR("--version"));
        diag_error(diags, NO_LOCATION, "usage", "a command must come before '%s'", name);
    } else {
        diag_error(diags, NO_LOCATION, "usage", "no command is named '%s'", name);
    }
    if (suggestion.best.len)
        diag_fix(diags, "did you mean '%.*s'?", STR_ARG(suggestion.best));
    else
        diag_fix(diags, "see 'syncrules --help'");
    return NULL;
}
