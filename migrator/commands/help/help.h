/* The command table, written out for people: as --help, as the manual page and as docs/cli.md. */
#pragma once

#include "cli/command.h"

enum help_format { HELP_TEXT, HELP_MAN, HELP_MARKDOWN };

/* The list of commands, and what they have in common. */
struct str help_overview(struct arena *arena);

struct str help_command(struct arena *arena, const struct command *command,
                        enum help_format format);

/* The overview and every command, as one document. */
struct str help_manual(struct arena *arena, enum help_format format);
