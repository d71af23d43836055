#include "commands/help/help.h"

#include "commands/help/markup.h"

#include <ctype.h>

#define SUMMARY "split, prove and compile etcd-sync replication rules"

#define RARE_OPTIONS                                                                       \
    " baseline budget kvs-opaque kvs-separator max-guards path previous reading rendered " \
    "set-string skip-rejected strict "

enum { MIN_SHARING_COMMANDS = 3 };

static const struct markup *const markups[] = {
    [HELP_TEXT] = &text_markup, [HELP_MAN] = &man_markup, [HELP_MARKDOWN] = &markdown_markup};

struct fact {
    const char *term, *meaning; /* NULL ends a list */
};

static const struct fact sources[] = {
    {"FILE", "YAML or JSON: manifests, a kubectl dump, or a snapshot.json"},
    {"FOLDER", "what a chart or a kustomization renders; or the manifests below it"},
    {"-", "standard input"},
    {"git:REV:PATH", "a file or folder at a revision of the current repository"},
    {"chart:REV:PATH", "etcd-sync's chart at a revision"},
    {"site:NAME", "etcd-sync's chart and every product's deployment, with that site's values"},
    {0},
};

static const struct fact statuses[] = {
    {"0", "done, and nothing is wrong"},
    {"1", "a finding: a rejected source, a difference, a failed test, a closed gate, a risk"},
    {"2", "wrong usage, input that cannot be read, or output that cannot be written"},
    {"3", "not known: the budget ran out, or the input leaves it open"},
    {0},
};

static const struct fact variables[] = {
    {"NO_COLOR", "if set, no colour is used, even on a terminal"},
    {"SOURCE_DATE_EPOCH", "the time to take as now, in seconds since 1970"},
    {0},
};

static void add_list(struct buf *out, const struct markup *markup, const struct fact *facts)
{
    help_item_vec list = {0};
    for (; facts->term; facts++)
        VEC_PUSH(out->arena, &list,
                 (struct help_item){str_of(facts->term), str_of(facts->meaning)});
    markup->definitions(out, &list);
}

/* start() begins each topic: a heading in --help, a section in the manual. */
static void add_overview(struct buf *out, const struct markup *markup,
                         void (*start)(struct buf *, struct str))
{
    markup->title(out, STR(SUMMARY));
    start(out, STR("Usage"));
    markup->code(out, STR("syncrules COMMAND [ARGUMENT...] [OPTION...]\n"
                          "syncrules COMMAND --help\n"
                          "syncrules --version"));
    help_item_vec list = {0};
    for (size_t i = 0; commands[i]; i++)
        VEC_PUSH(out->arena, &list,
                 (struct help_item){str_of(commands[i]->name), str_of(commands[i]->summary)});
    start(out, STR("Commands"));
    markup->definitions(out, &list);
    start(out, STR("Examples"));
    markup->code(out, STR("# See who owns what in the chart of this repository\n"
                          "syncrules inventory\n"
                          "# Split it, with a proof, and open out/report.html\n"
                          "syncrules migrate -o out\n"
                          "# Does this change to the rules alter what is replicated?\n"
                          "syncrules diff git:main:rules rules --with baseline.yaml"));
    start(out, STR("Kinds of SOURCE"));
    add_list(out, markup, sources);
    start(out, STR("Exit status"));
    add_list(out, markup, statuses);
}

/* "-o, --output DIR". */
static struct str option_term(struct arena *arena, const struct option *option)
{
    struct buf term = {arena};
    if (option->letter)
        buf_printf(&term, "-%c, ", option->letter);
    buf_printf(&term, "--%s", option->name);
    if (option->value_name)
        buf_printf(&term, " %s", option->value_name);
    return buf_str(&term);
}

static struct str usage_line(struct arena *arena, const struct command *command)
{
    struct buf line = {arena};
    buf_printf(&line, "syncrules %s", command->name);
    if (command->operands && *command->operands)
        buf_printf(&line, " %s", command->operands);
    bool has_optional = false;
    option_vec options = command_options(arena, command);
    VEC_EACH (const struct option, option, &options) {
        if (!option->required)
            has_optional = true;
        else if (option->letter)
            buf_printf(&line, " -%c %s", option->letter, option->value_name);
        else
            buf_printf(&line, " --%s %s", option->name, option->value_name);
    }
    buf_puts(&line, has_optional ? " [OPTION...]" : "");
    return buf_str(&line);
}

static struct str without_final_breaks(struct str text)
{
    while (str_ends(text, STR("\n")))
        text.len--;
    return text;
}

/* Blank lines part the paragraphs, and one that is indented is shown as it is. */
static void add_description(struct buf *out, const struct markup *markup, struct str rest)
{
    while (rest.len) {
        size_t end = str_find(rest, STR("\n\n"));
        struct str paragraph = end == STR_NOT_FOUND ? rest : str_slice(rest, 0, end);
        rest = str_from(rest, end == STR_NOT_FOUND ? rest.len : end + 2);
        (str_starts(paragraph, STR(" ")) ? markup->code : markup->paragraph)(out, paragraph);
    }
}

static struct help_item option_item(struct arena *arena, const struct option *option)
{
    bool add_note = option->repeatable && !strstr(option->help, "repeat");
    return (struct help_item){
        option_term(arena, option),
        str_printf(arena, "%s%s", option->help, add_note ? " (repeatable)" : "")};
}

static const struct option *find_option(const option_vec *options, const char *name)
{
    VEC_EACH (const struct option, option, options)
        if (strcmp(option->name, name) == 0)
            return option;
    return NULL;
}

/* Commands may give one name different meanings. */
static bool has_with_same_meaning(const option_vec *options, const struct option *option)
{
    const struct option *namesake = find_option(options, option->name);
    return namesake && strcmp(namesake->help, option->help) == 0;
}

/* Those that the whole manual describes once, and not under each command. */
static option_vec shared_options(struct arena *arena)
{
    option_vec all = {0}, shared = {0};
    for (size_t i = 0; commands[i]; i++) {
        option_vec options = command_options(arena, commands[i]);
        VEC_EACH (const struct option, option, &options)
            VEC_PUSH(arena, &all, *option);
    }
    VEC_EACH (const struct option, option, &all) {
        size_t users = 0;
        VEC_EACH (const struct option, other, &all)
            users += !strcmp(other->name, option->name) && !strcmp(other->help, option->help);
        if (users >= MIN_SHARING_COMMANDS && !find_option(&shared, option->name))
            VEC_PUSH(arena, &shared, *option);
    }
    return shared;
}

static void add_options(struct buf *out, const struct markup *markup, const option_vec *options)
{
    help_item_vec everyday = {0}, rare = {0};
    VEC_EACH (const struct option, option, options) {
        help_item_vec *list = word_is_among(str_of(option->name), RARE_OPTIONS) ? &rare : &everyday;
        VEC_PUSH(out->arena, list, option_item(out->arena, option));
    }
    if (everyday.count) {
        markup->heading(out, STR("Options"));
        markup->definitions(out, &everyday);
    }
    if (rare.count) {
        markup->heading(out, STR("Rarer options"));
        markup->definitions(out, &rare);
    }
}

/* Of the options in shared, it gives only the names. */
static void add_command(struct buf *out, const struct markup *markup, const struct command *command,
                        const option_vec *shared)
{
    struct arena *arena = out->arena;
    markup->paragraph(out, str_printf(arena, "%c%s.", toupper((unsigned char)command->summary[0]),
                                      command->summary + 1));
    markup->heading(out, STR("Usage"));
    markup->code(out, usage_line(arena, command));
    add_description(out, markup, without_final_breaks(str_of(command->description)));

    option_vec options = command_options(arena, command), own = {0};
    str_vec names = {0};
    VEC_EACH (const struct option, option, &options) {
        if (has_with_same_meaning(shared, option))
            VEC_PUSH(arena, &names, str_printf(arena, "--%s", option->name));
        else
            VEC_PUSH(arena, &own, *option);
    }
    add_options(out, markup, &own);
    if (names.count)
        markup->paragraph(
            out, str_printf(arena, "Shared options: %s", str_join(arena, &names, ", ").ptr));
    markup->heading(out, STR("Examples"));
    markup->code(out, without_final_breaks(str_of(command->examples)));
}

struct str help_overview(struct arena *arena)
{
    struct buf out = {arena};
    add_overview(&out, &text_markup, text_markup.heading);
    return buf_str(&out);
}

struct str help_command(struct arena *arena, const struct command *command, enum help_format format)
{
    const struct markup *markup = markups[format];
    struct buf out = {arena};
    if (format == HELP_MAN)
        markup->title(&out, STR(SUMMARY));
    if (format != HELP_TEXT)
        markup->section(&out, str_printf(arena, "syncrules %s", command->name));
    add_command(&out, markup, command, &(option_vec){0});
    return buf_str(&out);
}

struct str help_manual(struct arena *arena, enum help_format format)
{
    const struct markup *markup = markups[format];
    struct buf out = {arena};
    add_overview(&out, markup, markup->section);
    markup->section(&out, STR("Environment"));
    add_list(&out, markup, variables);
    option_vec shared = shared_options(arena);
    markup->section(&out, STR("Shared options"));
    add_options(&out, markup, &shared);
    for (size_t i = 0; commands[i]; i++) {
        markup->section(&out, str_printf(arena, "syncrules %s", commands[i]->name));
        add_command(&out, markup, commands[i], &shared);
    }
    return buf_str(&out);
}
