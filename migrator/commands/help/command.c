#include "commands/help/help.h"

#include "rules/codes.h"

#include <stdio.h>

static const struct option options[] = {
    {"format", "text|man|markdown", "without COMMAND, write the whole manual in this format"},
    {0},
};

static struct str codes_page(struct arena *arena)
{
    static const char *const levels[][2] = {
        {"risk",
         "Risks\n\nEach stops a command, unless `--accept CODE` is given, or products.yaml has it "
         "under `accept`."},
        {"error", "Errors"},
        {"warning", "Warnings\n\nNone can change replication. `--strict` fails on them too."},
        {"note", "Notes"}};
    struct buf page = {arena};
    code_vec codes = codes_all(arena);
    buf_puts(&page, "# Codes\n\nEvery diagnostic ends in its code. Those of `check` are the "
                    "[lints](lint.md).\n");
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        buf_printf(&page, "\n## %s\n\n", levels[i][1]);
        VEC_EACH (const struct code, code, &codes)
            if (str_is(code->level, levels[i][0]))
                buf_printf(&page, "- `%.*s`: %.*s\n", STR_ARG(code->name), STR_ARG(code->meaning));
    }
    return buf_str(&page);
}

static enum exit_status run_help(struct invocation *run)
{
    enum help_format format = option_is(run, "format", "man")        ? HELP_MAN
                              : option_is(run, "format", "markdown") ? HELP_MARKDOWN
                                                                     : HELP_TEXT;
    struct str text;
    if (run->operands.count && strcmp(run->operands.items[0], "codes") == 0) {
        text = codes_page(run->arena);
    } else if (run->operands.count) {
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
    .description = "'help codes' explains the codes of the diagnostics.",
    .examples = "syncrules help migrate\n"
                "# Read the manual page without installing it\n"
                "syncrules help --format man | man -l -\n",
    .options = {options},
    .run = run_help,
};
