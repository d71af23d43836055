#include "cli/command.h"

#define COMMAND(name) extern const struct command name;
#include "commands.inc"
#undef COMMAND

#define COMMAND(name) &(name),
const struct command *const commands[] = {
#include "commands.inc" // NOLINT
    NULL,
};
