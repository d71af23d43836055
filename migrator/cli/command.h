/* A command is one row of data and one function. Parsing, --help, the manual page and shell
 * completion all read that row. */
#pragma once

#include "load/request.h"

struct option {
    const char *name;       /* without the dashes; NULL ends a list */
    const char *value_name; /* NULL for a flag; "a|b|c" allows only those words */
    const char *help;
    char letter;
    bool repeatable, required;
    const char *excludes; /* an option that cannot be given with it, or NULL */
};

struct given_option {
    const struct option *option;
    const char *value;
};

/* One run. Whatever is left in diags when the command returns is printed for it. */
struct invocation {
    const struct command *command;
    struct arena *arena;
    struct diags *diags;
    argument_vec operands;
    VEC(struct given_option) options;
    file_set values;
    const struct products *products; /* NULL without a products.yaml */
    str_vec accepted;                /* the codes of --accept, and those in that file */
};

#define MAX_OPTION_LISTS 6
#define ANY_NUMBER SIZE_MAX

struct command {
    const char *name;
    const char *operands; /* "SOURCE..." */
    size_t min_operands, max_operands;
    const char *summary;     /* one line, without a full stop */
    const char *description; /* paragraphs, wrapped when they are shown */
    const char *examples;    /* shell lines, with "# remarks" before them */
    const struct option *options[MAX_OPTION_LISTS];
    enum exit_status (*run)(struct invocation *run);
};

/* NULL ends the list. */
extern const struct command *const commands[];

/* NULL, with an error that suggests a name, when there is none. */
const struct command *command_find(const char *name, struct diags *diags);

typedef VEC(struct option) option_vec;

/* The options of all its lists, in order. */
option_vec command_options(struct arena *arena, const struct command *command);

/* The option's last value, or NULL. */
const char *option_value(const struct invocation *run, const char *name);
argument_vec option_values(const struct invocation *run, const char *name);
bool option_given(const struct invocation *run, const char *name);
bool option_is(const struct invocation *run, const char *name, const char *value);

/* Reads a non-negative integer, leaving *number alone when the option is absent. */
int option_number(int64_t *number, const struct invocation *run, const char *name);

/* Turns success into a finding if a risk, or under --strict a warning, has yet to be printed. */
enum exit_status heed_diags(const struct invocation *run, enum exit_status status);

/* Fills in run->operands and run->options for run->command from the words after its name. */
int options_parse(struct invocation *run, int argc, char **argv);
