#include "cli/help/help.h"

#include <stdio.h>

static const struct option options[] = {
    {"format", "text|man|markdown", "without COMMAND, write the whole manual in this format"},
    {0},
};

static enum exit_status run_help(struct invocation *run)
{
    enum help_format format = option_is(run, "format", "man")        ? HELP_MAN
                              : option_is(run, "format", "markdown") ? HELP_MARKDOWN
                                                                     : HELP_TEXT;
    struct str text;
    if (run->operands.count) {
        const struct command *command = command_find(run->operands.items[0], run->diags);
        if (!command)
            return STATUS_BAD_INPUT;
        text = help_command(run->arena, command, format);
    } else if (option_given(run, "format")) {
        text = help_manual(run->arena, format);
    } else {
        text = help_overview(run->arena);
    }
    fputs(text.ptr, stdout);
    return STATUS_OK;
}

const struct command cmd_help = {
    .name = "help",
    .operands = "[COMMAND]",
    .max_operands = 1,
    .summary = "show the commands, or one command's options and examples",
    .description = "The manual page and docs/cli.md are written by this command.",
    .examples = "syncrules help migrate\n"
                "# Read the manual page without installing it\n"
                "syncrules help --format man | man -l -\n",
    .options = {options},
    .run = run_help,
};
