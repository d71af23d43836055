#include "cli/output/annotations.h"

#include "base/escape.h"
#include "cli/output/json_report.h"
#include "lint/codes.h"

#include <ctype.h>
#include <stdio.h>

/* Hosts match paths to the repository's as text, and miss "./rules/a.yaml". */
static struct str plain_path(const char *file)
{
    struct str path = str_of(file);
    while (str_starts(path, STR("./")))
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

static json_t *sarif_result(struct arena *arena, const struct diag *diag)
{
    struct location loc = diag->loc;
    json_t *result =
        JSON_PACK("{ss ss s{so}}", "ruleId", diag->code, "level", severity_name(diag->severity),
                  "message", "text", json_text(sarif_text(arena, full_message(arena, diag))));
    if (!loc.file)
        return result;
    json_t *place =
        JSON_PACK("{s{ss}}", "artifactLocation", "uri", uri_of(arena, plain_path(loc.file)));
    if (loc.line)
        json_put(place, "region",
                 JSON_PACK("{so so}", "startLine", json_count(loc.line), "startColumn",
                           json_count(loc.column ? loc.column : 1)));
    json_put(result, "locations", JSON_PACK("[{so}]", "physicalLocation", place));
    return result;
}

void print_sarif(const struct diags *diags, bool complete)
{
    json_t *rules = JSON_PACK("[]"), *results = JSON_PACK("[]");
    for (const struct lint_info *lint = lints; lint < lints + LINT_COUNT; lint++)
        json_add(rules, JSON_PACK("{ss s{ss} s{ss}}", "id", lint->code, "shortDescription", "text",
                                  lint->summary, "defaultConfiguration", "level",
                                  severity_name(lint->severity)));
    VEC_EACH (const struct diag, diag, &diags->list)
        json_add(results, sarif_result(diags->arena, diag));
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
            print_encoded(
                str_of(escaped(diags->arena, escape_terminal, plain_path(diag->loc.file))), "%:,");
            putchar(',');
        }
        if (diag->loc.line)
            printf("line=%u,col=%u,", diag->loc.line, diag->loc.column ? diag->loc.column : 1);
        printf("title=%s::", diag->code);
        print_encoded(full_message(diags->arena, diag), "%\n");
        putchar('\n');
    }
}
