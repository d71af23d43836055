/* Parses a command's words against its option lists. */
#include "cli/command.h"

#include "base/suggest.h"
#include "rules/codes.h"

argument_vec option_values(const struct invocation *run, const char *name)
{
    argument_vec values = {0};
    VEC_EACH (const struct given_option, given, &run->options)
        if (strcmp(given->option->name, name) == 0)
            VEC_PUSH(run->arena, &values, given->value);
    return values;
}

const char *option_value(const struct invocation *run, const char *name)
{
    argument_vec values = option_values(run, name);
    return values.count ? *VEC_LAST(&values) : NULL;
}

bool option_given(const struct invocation *run, const char *name)
{
    return option_value(run, name) != NULL;
}

bool option_is(const struct invocation *run, const char *name, const char *value)
{
    return str_is(str_of(option_value(run, name)), value);
}

enum exit_status heed_diags(const struct invocation *run, enum exit_status status)
{
    bool fails = diags_at_risk(run->diags) ||
                 (option_given(run, "strict") && diag_count(run->diags, SEVERITY_WARNING));
    return status == STATUS_OK && fails ? STATUS_FINDING : status;
}

static int point_to_help(const struct invocation *run)
{
    return diag_fix(run->diags, "see 'syncrules %s --help'", run->command->name);
}

#define usage_error(run, ...) \
    (diag_error((run)->diags, NO_LOCATION, "usage", __VA_ARGS__), point_to_help(run))

int option_number(int64_t *number, const struct invocation *run, const char *name)
{
    const char *value = option_value(run, name);
    if (value && !str_to_int64(number, str_of(value)))
        return usage_error(run, "--%s takes a whole number, not '%s'", name, value);
    return 0;
}

/* Finds the option that a word starts with, and any value that is attached to it. */
static const struct option *find_option(const char **value, const struct invocation *run,
                                        const char *word)
{
    bool is_long = word[1] == '-';
    const char *start = word + 1 + is_long;
    struct str name = {start, strcspn(start, "=")};
    struct suggestion suggestion = {name};
    option_vec options = command_options(run->arena, run->command);
    VEC_EACH (const struct option, option, &options) {
        if (is_long && str_is(name, option->name)) {
            *value = start[name.len] ? start + name.len + 1 : NULL;
            return option;
        }
        suggestion_offer(&suggestion, str_of(option->name));
    }
    /* "-output" is a slip for "--output", not "-o utput". */
    bool lacks_dash = suggestion.best.len && suggestion.distance == 0;
    VEC_EACH (const struct option, option, &options) {
        if (!is_long && !lacks_dash && option->letter == *start) {
            *value = start[1] ? start + 1 + (start[1] == '=') : NULL;
            return option;
        }
    }
    usage_error(run, "%s has no option '%.*s'", run->command->name, (int)strcspn(word, "="), word);
    if (suggestion.best.len)
        diag_fix(run->diags, "did you mean '--%.*s'?", STR_ARG(suggestion.best));
    return NULL;
}

/* A choice becomes the one that is meant: "JSON" is "json", and "zh-CN" is "zh". */
static int check_value(const struct invocation *run, const struct option *option,
                       const char **typed)
{
    const char *value = *typed;
    if (!option->value_name)
        return value ? usage_error(run, "--%s takes no value", option->name) : 0;
    if (!value || (!*value && strcmp(option->value_name, "TEXT") != 0))
        return usage_error(run, "--%s needs a value: %s", option->name, option->value_name);
    if (!option->repeatable && option_given(run, option->name))
        return usage_error(run, "--%s is given twice", option->name);
    if (!strchr(option->value_name, '|'))
        return 0;
    struct str word = {value, strcspn(value, strcmp(option->name, "lang") == 0 ? "-_" : "")};
    for (struct str choice, rest = str_of(option->value_name); str_next(&choice, &rest, '|');) {
        *typed = str_copy(run->arena, choice).ptr;
        if (str_is_any_case(word, *typed))
            return 0;
    }
    return usage_error(run, "--%s takes %s, not '%s'", option->name, option->value_name, value);
}

static int check_complete(const struct invocation *run)
{
    const struct command *command = run->command;
    if (run->operands.count < command->min_operands)
        return usage_error(run, "%s needs %s", command->name, command->operands);
    if (run->operands.count > command->max_operands)
        return usage_error(run, "unexpected argument '%s'",
                           run->operands.items[command->max_operands]);
    option_vec options = command_options(run->arena, command);
    VEC_EACH (const struct option, option, &options) {
        if (option->required && !option_given(run, option->name))
            return usage_error(run, "%s needs --%s %s", command->name, option->name,
                               option->value_name);
        if (option->excludes && option_given(run, option->name) &&
            option_given(run, option->excludes))
            return usage_error(run, "--%s and --%s exclude each other", option->name,
                               option->excludes);
    }
    return 0;
}

int options_parse(struct invocation *run, int argc, char **argv)
{
    bool options_ended = false;
    for (int i = 0; i < argc; i++) {
        const char *word = argv[i], *value = NULL;
        if (options_ended || word[0] != '-' || !word[1]) {
            VEC_PUSH(run->arena, &run->operands, word);
        } else if (strcmp(word, "--") == 0) {
            options_ended = true;
        } else {
            const struct option *option = find_option(&value, run, word);
            if (option && option->value_name && !value && i + 1 < argc)
                value = argv[++i];
            if (!option || check_value(run, option, &value) < 0)
                return -1;
            VEC_PUSH(run->arena, &run->options, (struct given_option){option, value ? value : ""});
        }
    }
    argument_vec codes = option_values(run, "accept");
    VEC_EACH (const char *const, list, &codes)
        if (codes_accept(&run->accepted, str_of(*list), NO_LOCATION, run->diags) < 0)
            return -1;
    return check_complete(run);
}

option_vec command_options(struct arena *arena, const struct command *command)
{
    option_vec options = {0};
    for (size_t list = 0; list < MAX_OPTION_LISTS && command->options[list]; list++)
        for (const struct option *option = command->options[list]; option->name; option++)
            VEC_PUSH(arena, &options, *option);
    return options;
}
