#include "cli/terminal.h"
#include "commands/help/help.h"
#include "load/baseline.h"
#include "owners/products.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

static bool asks_for_help(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

/* No command lists --help, so it is among the words only if they did not parse. */
static enum exit_status help_or_refuse(struct invocation *run, int argc, char **argv)
{
    for (int i = 0; i < argc && strcmp(argv[i], "--") != 0; i++) {
        if (asks_for_help(argv[i])) {
            run->diags->list.count = 0;
            fputs(help_command(run->arena, run->command, HELP_TEXT).ptr, stdout);
            return STATUS_OK;
        }
    }
    return STATUS_BAD_INPUT;
}

static int read_products(struct invocation *run)
{
    const char *file = option_value(run, "products");
    option_vec options = command_options(run->arena, run->command);
    VEC_EACH (const struct option, option, &options)
        if (!file && strcmp(option->name, "products") == 0 && access(PRODUCTS_FILE, F_OK) == 0)
            file = PRODUCTS_FILE;
    if (!file || option_given(run, "draft"))
        return 0;
    struct products *products = ARENA_NEW(run->arena, struct products);
    if (products_read(products, run->arena, file, run->diags) < 0)
        return -1;
    VEC_EACH (const struct str, code, &products->accepted)
        VEC_PUSH(run->arena, &run->accepted, *code);
    run->products = products;
    return 0;
}

/* As in Helm, one --values may name several files. */
static int read_values(struct invocation *run)
{
    argument_vec arguments = option_values(run, "values");
    int status = 0;
    VEC_EACH (const char *const, argument, &arguments) {
        char separator = access(*argument, F_OK) == 0 ? (char)0 : ',';
        for (struct str rest = str_of(*argument), file; str_next(&file, &rest, separator);)
            status |= values_add_file(&run->values, run->arena, file, run->diags);
    }
    return status;
}

static enum exit_status dispatch(struct invocation *run, int argc, char **argv)
{
    if (argc < 2) {
        fputs(help_overview(run->arena).ptr, stderr);
        return STATUS_BAD_INPUT;
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts("syncrules " SYNCRULES_VERSION);
        return STATUS_OK;
    }
    run->command = command_find(asks_for_help(argv[1]) ? "help" : argv[1], run->diags);
    if (!run->command)
        return STATUS_BAD_INPUT;
    if (options_parse(run, argc - 2, argv + 2) < 0)
        return help_or_refuse(run, argc - 2, argv + 2);
    if (read_products(run) < 0 || read_values(run) < 0)
        return STATUS_BAD_INPUT;
    return heed_diags(run, run->command->run(run));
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
    diags.accepted = &run.accepted;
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
