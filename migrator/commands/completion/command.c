#include "cli/command.h"
#include "commands/completion/completion.h"

#include <stdio.h>

static enum exit_status run_completion(struct invocation *run)
{
    const char *shell = run->operands.items[0];
    struct buf script = {run->arena};
    if (strcmp(shell, "bash") == 0) {
        completion_bash(&script);
    } else if (strcmp(shell, "zsh") == 0) {
        completion_zsh(&script);
    } else {
        diag_error(run->diags, NO_LOCATION, "usage", "there is no completion for '%s'", shell);
        diag_fix(run->diags, "choose bash or zsh");
        return STATUS_BAD_INPUT;
    }
    fputs(buf_str(&script).ptr, stdout);
    return STATUS_OK;
}

const struct command cmd_completion = {
    .name = "completion",
    .operands = "bash|zsh",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "print a shell's completion script",
    .description = "'make install' and the .deb put both scripts where the shells look for them.",
    .examples = "# Switch it on in this shell\n"
                "source <(syncrules completion bash)\n",
    .run = run_completion,
};
