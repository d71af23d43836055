#include "cli/annotations.h"

#include "base/escape.h"
#include "cli/json_output.h"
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

static void add_sarif_result(struct buf *out, const struct diag *diag)
{
    struct location loc = diag->loc;
    json_put(out, "{\"ruleId\":\"%s\",\"level\":\"%s\",\"message\":{", diag->code,
             severity_name(diag->severity));
    json_put_text(out, "text", sarif_text(out->arena, full_message(out->arena, diag)));
    buf_putc(out, '}');
    if (loc.file) {
        json_put(out, "\"locations\":[{\"physicalLocation\":{\"artifactLocation\":{\"uri\":\"%s\"}",
                 uri_of(out->arena, plain_path(loc.file)));
        if (loc.line)
            json_put(out, "\"region\":{\"startLine\":%u,\"startColumn\":%u}", loc.line,
                     loc.column ? loc.column : 1);
        buf_puts(out, "}}]");
    }
    buf_putc(out, '}');
}

static void add_sarif_tool(struct buf *out)
{
    json_put(out, "\"tool\":{\"driver\":{\"name\":\"syncrules\",\"version\":\"%s\",\"rules\":[",
             SYNCRULES_VERSION);
    for (const struct lint_info *lint = lints; lint < lints + LINT_COUNT; lint++) {
        json_put(out, "{\"id\":\"%s\",\"shortDescription\":{", lint->code);
        json_put_text(out, "text", str_of(lint->summary));
        buf_printf(out, "},\"defaultConfiguration\":{\"level\":\"%s\"}}",
                   severity_name(lint->severity));
    }
    buf_puts(out, "]}}");
}

void print_sarif(const struct diags *diags, bool complete)
{
    struct buf out = {diags->arena};
    json_put(&out, "{\"$schema\":\"https://json.schemastore.org/sarif-2.1.0.json\"");
    json_put(&out, "\"version\":\"2.1.0\",\"runs\":[{");
    add_sarif_tool(&out);
    json_put(&out, "\"invocations\":[{\"executionSuccessful\":%s}]", complete ? "true" : "false");
    json_put(&out, "\"columnKind\":\"unicodeCodePoints\",\"results\":[");
    VEC_EACH (const struct diag, diag, &diags->list)
        add_sarif_result(&out, diag);
    printf("%s]}]}\n", buf_str(&out).ptr);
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
