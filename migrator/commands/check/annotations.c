#include "commands/check/annotations.h"

#include "base/escape.h"
#include "base/file.h"
#include "cli/json_report.h"
#include "lint/codes.h"

#include <ctype.h>
#include <stdio.h>
#include <unistd.h>

/* The top of the work tree around a real path, with a final slash; or "". */
static struct str work_tree_top(struct arena *arena, const char *path)
{
    for (;; path = path_parent(arena, path)) {
        if (access(path_join(arena, path, ".git"), F_OK) == 0)
            return str_of(path_join(arena, path, ""));
        if (strcmp(path, "/") == 0)
            return STR("");
    }
}

/* Hosts match a path as text, from the top of the repository. A file in a submodule is named from
 * the repository around the current folder. */
static struct str host_path(struct arena *arena, const char *file)
{
    char *real = realpath(file, NULL), *here = realpath(".", NULL);
    arena_defer(arena, free, real);
    arena_defer(arena, free, here);
    if (!real && strchr(file, ':')) /* REV:PATH */
        return str_of(strchr(file, ':') + 1);
    struct str top = here ? work_tree_top(arena, here) : STR(""), path = str_of(real);
    if (real && !(top.len && str_starts(path, top)))
        top = work_tree_top(arena, real);
    if (top.len && str_starts(path, top))
        return str_from(path, top.len);
    path = str_of(file);
    while (str_starts(path, STR("./")) && path.len > 2)
        path = str_from(path, 2);
    return path;
}

/* The message, witness and fix, a line each, with every other control character spelt out. */
static struct str full_message(struct arena *arena, const struct diag *diag)
{
    struct buf text = {arena};
    escape_terminal(&text, diag->message);
    if (diag->witness.ptr) {
        buf_puts(&text, "\nkey: ");
        escape_terminal(&text, diag->witness);
    }
    if (diag->fix.len) {
        buf_puts(&text, "\nfix: ");
        escape_terminal(&text, diag->fix);
    }
    return buf_str(&text);
}

static const char *uri_of(struct arena *arena, struct str path)
{
    struct buf uri = {arena};
    if (str_starts(path, STR("/")))
        buf_puts(&uri, "file://");
    for (size_t i = 0; i < path.len; i++) {
        unsigned char byte = path.ptr[i];
        buf_printf(&uri, isalnum(byte) || strchr("/-._~", byte) ? "%c" : "%%%02X", byte);
    }
    return buf_str(&uri).ptr;
}

/* In a SARIF message, "[text](uri)" is a link and "{0}" a placeholder. */
static struct str sarif_text(struct arena *arena, struct str message)
{
    struct buf text = {arena};
    bool has_link = str_contains(message, STR("]("));
    for (size_t i = 0; i < message.len; i++) {
        char byte = message.ptr[i];
        if (byte == '{' || byte == '}')
            buf_putc(&text, byte);
        else if (has_link && (byte == '[' || byte == ']' || byte == '\\'))
            buf_putc(&text, '\\');
        buf_putc(&text, byte);
    }
    return buf_str(&text);
}

static json_t *sarif_result(struct arena *arena, const struct diag *diag, const char *fallback)
{
    struct location loc = diag->loc;
    struct str path = host_path(arena, loc.file ? loc.file : fallback);
    json_t *place = JSON_PACK("{s{ss} s{so so}}", "artifactLocation", "uri",
                              path.len ? uri_of(arena, path) : ".", "region", "startLine",
                              json_count(loc.line ? loc.line : 1), "startColumn",
                              json_count(loc.column ? loc.column : 1));
    return JSON_PACK("{ss ss s{so} s[{so}]}", "ruleId", diag->code, "level",
                     severity_name(diag->severity), "message", "text",
                     json_text(sarif_text(arena, full_message(arena, diag))), "locations",
                     "physicalLocation", place);
}

void print_sarif(const struct diags *diags, const char *source, bool complete)
{
    if (str_starts(str_of(source), STR("git:")) || str_starts(str_of(source), STR("chart:")))
        source = strchr(source, ':') + 1;
    json_t *rules = JSON_PACK("[]"), *results = JSON_PACK("[]");
    for (const struct lint_info *lint = lints; lint < lints + LINT_COUNT; lint++)
        json_add(rules, JSON_PACK("{ss s{ss} s{ss}}", "id", lint->code, "shortDescription", "text",
                                  lint->summary, "defaultConfiguration", "level",
                                  severity_name(lint->severity)));
    VEC_EACH (const struct diag, diag, &diags->list)
        json_add(results, sarif_result(diags->arena, diag, source));
    json_t *driver =
        JSON_PACK("{ss ss so}", "name", "syncrules", "version", SYNCRULES_VERSION, "rules", rules);
    json_t *run = JSON_PACK("{s{so} s[{sb}] ss so}", "tool", "driver", driver, "invocations",
                            "executionSuccessful", complete, "columnKind", "unicodeCodePoints",
                            "results", results);
    print_json(diags->arena,
               JSON_PACK("{ss ss s[o]}", "$schema", "https://json.schemastore.org/sarif-2.1.0.json",
                         "version", "2.1.0", "runs", run));
}

static void print_encoded(struct str text, const char *special)
{
    for (size_t i = 0; i < text.len; i++) {
        unsigned char byte = text.ptr[i];
        printf(strchr(special, byte) ? "%%%02X" : "%c", byte);
    }
}

void print_github_annotations(const struct diags *diags)
{
    VEC_EACH (const struct diag, diag, &diags->list) {
        printf("::%s ", diag->severity == SEVERITY_NOTE ? "notice" : severity_name(diag->severity));
        if (diag->loc.file) {
            fputs("file=", stdout);
            print_encoded(str_of(escaped(diags->arena, escape_terminal,
                                         host_path(diags->arena, diag->loc.file))),
                          "%:,");
            putchar(',');
        }
        if (diag->loc.line)
            printf("line=%u,col=%u,", diag->loc.line, diag->loc.column ? diag->loc.column : 1);
        printf("title=%s::", diag->code);
        print_encoded(full_message(diags->arena, diag), "%\n");
        putchar('\n');
    }
}
