#include "base/suggest.h"
#include "cli/command.h"
#include "cli/terminal.h"

#include <errno.h>
#include <signal.h>

static const struct command *find_command(const char *name, struct diags *diags)
{
    struct suggestion suggestion = {str_of(name)};
    for (size_t i = 0; commands[i]; i++) {
        if (strcmp(commands[i]->name, name) == 0)
            return commands[i];
        suggestion_offer(&suggestion, str_of(commands[i]->name));
    }
    diag_error(diags, NO_LOCATION, "usage", "no command is named '%s'", name);
    if (suggestion.best.len)
        diag_fix(diags, "did you mean '%.*s'?", STR_ARG(suggestion.best));
    else
        diag_fix(diags, "see 'syncrules --help'");
    return NULL;
}

static enum exit_status dispatch(struct invocation *run, int argc, char **argv)
{
    run->command = find_command(argc > 1 ? argv[1] : "", run->diags);
    if (!run->command || options_parse(run, argc - 2, argv + 2) < 0)
        return STATUS_BAD_INPUT;
    return run->command->run(run);
}

int main(int argc, char **argv)
{
    /* A closed pipe or a file size limit must end in a message and a status, not a signal. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    setvbuf(stderr, NULL, _IOLBF, 0);

    struct arena arena = {0};
    struct diags diags = {&arena};
    struct invocation run = {.arena = &arena, .diags = &diags};
    enum exit_status status = dispatch(&run, argc, argv);

    if (fflush(stdout) != 0 || ferror(stdout)) {
        diag_error(&diags, NO_LOCATION, "write-failed", "cannot write the output: %s",
                   strerror(errno));
        status = STATUS_BAD_INPUT;
    }
    print_diags(&diags);
    arena_release(&arena);
    return (int)status;
}
