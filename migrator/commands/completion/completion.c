#include "commands/completion/completion.h"

#include "base/escape.h"
#include "cli/command.h"

/* The words of "a|b|c", parted by spaces; empty if the text is no such list. */
static const char *choices(struct arena *arena, const char *text)
{
    str_vec words = {0};
    if (text && strchr(text, '|'))
        for (struct str word, rest = str_of(text); str_next(&word, &rest, '|');)
            VEC_PUSH(arena, &words, word);
    return str_join(arena, &words, " ").ptr;
}

static const char *command_names(struct arena *arena)
{
    str_vec names = {0};
    for (size_t i = 0; commands[i]; i++)
        VEC_PUSH(arena, &names, str_of(commands[i]->name));
    return str_join(arena, &names, " ").ptr;
}

static const char *operand_choices(struct arena *arena, const struct command *command)
{
    if (str_is(str_of(command->operands), "[COMMAND]"))
        return command_names(arena);
    return choices(arena, command->operands);
}

static void add_bash_command(struct buf *out, const struct command *command)
{
    option_vec options = command_options(out->arena, command);
    buf_printf(out, "    %s)\n        words='%s'\n        options='--help", command->name,
               operand_choices(out->arena, command));
    VEC_EACH (const struct option, option, &options)
        buf_printf(out, " --%s", option->name);
    buf_puts(out, "'\n        case $previous in\n");
    VEC_EACH (const struct option, option, &options) {
        if (!option->value_name)
            continue;
        buf_printf(out, "        --%s", option->name);
        if (option->letter)
            buf_printf(out, " | -%c", option->letter);
        buf_printf(out, ") words='%s' ;;\n", choices(out->arena, option->value_name));
    }
    buf_puts(out, "        esac\n        ;;\n");
}

void completion_bash(struct buf *out)
{
    buf_printf(
        out, "# bash completion for syncrules\n"
             "_syncrules() {\n"
             "    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}\n"
             "    local words='' options=''\n"
             "    # bash splits --name=value into three words.\n"
             "    [[ $current != = ]] || current=\n"
             "    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
             "    case ${COMP_WORDS[1]} in\n");
    for (size_t i = 0; commands[i]; i++)
        add_bash_command(out, commands[i]);
    buf_printf(out,
               "    esac\n"
               "    ((COMP_CWORD > 1)) || words='%s' options='--help --version'\n"
               "    [[ $current != -* ]] || words=$options\n"
               "    COMPREPLY=($(compgen -W \"$words\" -- \"$current\"))\n"
               "}\n"
               "complete -o default -F _syncrules syncrules\n",
               command_names(out->arena));
}

static void add_zsh_word(struct buf *out, struct str word)
{
    buf_puts(out, " \\\n            ");
    escape_shell(out, word);
}

static const char *zsh_action(struct arena *arena, const char *words)
{
    return *words ? str_printf(arena, "(%s)", words).ptr : "_files";
}

/* One specification for _arguments, such as "*--with=[help]:value:_files". */
static void add_zsh_option(struct buf *out, const struct option *option, bool by_letter)
{
    struct buf spec = {out->arena};
    buf_puts(&spec, option->repeatable ? "*" : "");
    if (by_letter)
        buf_printf(&spec, "-%c%s[", option->letter, option->value_name ? "+" : "");
    else
        buf_printf(&spec, "--%s%s[", option->name, option->value_name ? "=" : "");
    for (const char *byte = option->help; *byte; byte++)
        buf_printf(&spec, "%s%c", strchr("[]:\\", *byte) ? "\\" : "", *byte);
    buf_putc(&spec, ']');
    if (option->value_name)
        buf_printf(&spec, ":value:%s",
                   zsh_action(out->arena, choices(out->arena, option->value_name)));
    add_zsh_word(out, buf_str(&spec));
}

static void add_zsh_command(struct buf *out, const struct command *command)
{
    struct arena *arena = out->arena;
    option_vec options = command_options(arena, command);
    buf_printf(out, "    %s)\n        _arguments '--help[show options and examples]'",
               command->name);
    VEC_EACH (const struct option, option, &options) {
        add_zsh_option(out, option, false);
        if (option->letter)
            add_zsh_option(out, option, true);
    }
    if (command->max_operands)
        add_zsh_word(out, str_printf(arena, "*:argument:%s",
                                     zsh_action(arena, operand_choices(arena, command))));
    buf_puts(out, "\n        ;;\n");
}

void completion_zsh(struct buf *out)
{
    buf_puts(out, "#compdef syncrules\n"
                  "_syncrules() {\n"
                  "    if ((CURRENT == 2)); then\n"
                  "        local -a names\n"
                  "        set -A names");
    for (size_t i = 0; commands[i]; i++)
        add_zsh_word(out, str_printf(out->arena, "%s:%s", commands[i]->name, commands[i]->summary));
    buf_puts(out, "\n        _describe command names || compadd -- --help --version\n"
                  "        return\n"
                  "    fi\n"
                  "    shift words\n"
                  "    ((CURRENT--))\n"
                  "    case $words[1] in\n");
    for (size_t i = 0; commands[i]; i++)
        add_zsh_command(out, commands[i]);
    buf_puts(out, "    esac\n"
                  "}\n"
                  "if [[ $funcstack[1] == _syncrules ]]; then\n"
                  "    _syncrules \"$@\"\n"
                  "else\n"
                  "    compdef _syncrules syncrules\n"
                  "fi\n");
}
