#include "cli/command.h"
#include "commands/inspect/print.h"
#include "load/decide.h"

static enum exit_status run_inspect(struct invocation *run)
{
    struct decider_request request = {.snapshot = run->operands.items[0], .numbers_suffice = true};
    struct decider decider;
    if (decider_open(&decider, run->arena, &request, run->diags) != STATUS_OK)
        return STATUS_BAD_INPUT;
    print_snapshot(run->arena, request.snapshot, decider.snapshot, !option_given(run, "summary"));
    return STATUS_OK;
}

static const struct option options[] = {
    {"summary", NULL, "leave out the rules and the pre-sync prefixes"},
    {0},
};

const struct command cmd_inspect = {
    .name = "inspect",
    .operands = "SNAPSHOT",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "verify a snapshot and print it as text",
    .description =
        "Runs the checks that libsyncrules runs when it opens the file, then prints the "
        "size of each section, the layers in the order they are asked, every rule, and "
        "the pre-sync prefixes. A file that the library would refuse gives status 2.\n\n"
        "A snapshot.json is shown as the snapshot.bin that it compiles to, checksum included.",
    .examples = "syncrules inspect out/snapshot.bin\n"
                "# Is the copy on the standby whole, and the same as ours?\n"
                "ssh standby cat /etc/etcd-sync/snapshot.bin | syncrules inspect --summary -\n",
    .options = {options},
    .run = run_inspect,
};
