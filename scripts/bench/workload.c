#include "workload.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void die(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    fputs("bench: ", stderr);
    vfprintf(stderr, format, args);
    fputc('\n', stderr);
    va_end(args);
    exit(EXIT_FAILURE);
}

void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count + 1, size);
    if (!memory)
        die("out of memory");
    return memory;
}

char *read_file(const char *path, size_t *len)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return NULL;
    long end = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    if (end < 0)
        die("cannot seek in %s", path);
    rewind(file);
    *len = (size_t)end;
    char *bytes = allocate(*len, 1);
    if (fread(bytes, 1, *len, file) != *len)
        die("cannot read %s", path);
    fclose(file);
    return bytes;
}

static struct line *read_lines(const char *path, size_t *count)
{
    size_t len, capacity = 1;
    char *bytes = read_file(path, &len);
    if (!bytes)
        die("cannot open %s", path);
    for (size_t i = 0; i < len; i++)
        capacity += bytes[i] == '\n';
    struct line *lines = allocate(capacity, sizeof *lines);
    *count = 0;
    for (char *text = strtok(bytes, "\n"); text; text = strtok(NULL, "\n"))
        lines[(*count)++] = (struct line){text, strlen(text)};
    if (*count == 0)
        die("%s is empty", path);
    return lines;
}

static void parse_rule(struct workload *workload, const char *line, size_t rank)
{
    static const struct rule kinds[] = {
        {"\tignore-equal.txt\t", EQUAL},        {"\tsync-equal-file.txt\t", EQUAL},
        {"\tignore-prefix-file.txt\t", PREFIX}, {"\tsync-prefix-file.txt\t", PREFIX},
        {"\tsync-glob-file.txt\t", GLOB},       {"\tsync-regexp-file.txt\t", REGEXP},
    };
    char *rest;
    if (strtoul(line, &rest, 10) != rank)
        die("expected rank %zu: %s", rank, line);
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        size_t len = strlen(kinds[i].text);
        if (strncmp(rest, kinds[i].text, len) == 0) {
            workload->rules[rank] = (struct rule){rest + len, kinds[i].match};
            workload->syncs[rank] = strstr(kinds[i].text, "sync");
            return;
        }
    }
    die("unknown data key: %s", line);
}

struct workload workload_read(void)
{
    struct workload workload = {0};
    struct line *lines = read_lines("rules.tsv", &workload.rule_count);
    workload.rules = allocate(workload.rule_count, sizeof *workload.rules);
    workload.syncs = allocate(workload.rule_count, sizeof *workload.syncs);
    for (size_t rank = 0; rank < workload.rule_count; rank++)
        parse_rule(&workload, lines[rank].text, rank);
    free(lines);
    workload.keys = read_lines("keys.txt", &workload.key_count);
    return workload;
}

static char *append_byte(char *out, char byte)
{
    return out + sprintf(out, "\\x%02x", (unsigned char)byte);
}

/* For the globs of workload.py, which have no backslashes. */
static char *append_glob(char *out, const char *glob)
{
    for (bool in_class = false; *glob; glob++) {
        in_class = in_class || *glob == '[';
        if (in_class)
            *out++ = *glob;
        else if (*glob == '*' || *glob == '?')
            out = stpcpy(out, *glob == '*' ? "[^/]*" : "[^/]");
        else
            out = append_byte(out, *glob);
        in_class = in_class && *glob != ']';
    }
    return out;
}

char *rule_expression(const struct rule *rule, bool floating)
{
    size_t len = strlen(rule->text);
    char *expression = allocate(5 * len + 4, 1), *out = expression;
    if (rule->match == REGEXP)
        return memcpy(expression, rule->text, len);
    if (rule->match == GLOB || !floating)
        *out++ = '^';
    if (rule->match == GLOB)
        out = append_glob(out, rule->text);
    else
        for (size_t i = 0; i < len; i++)
            out = append_byte(out, rule->text[i]);
    if (rule->match != PREFIX)
        stpcpy(out, "\\z");
    return expression;
}
