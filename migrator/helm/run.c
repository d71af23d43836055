#include "helm/run.h"

#include "base/base64.h"
#include "base/file.h"
#include "base/program.h"
#include "input/caps.h"
#include "rules/configmap.h"

#include <ctype.h>
#include <jansson.h>

enum { SHORTEST_SECRET = 4 };
#define WORD_BREAKS " \t\r\n\"'\\,={}*&!"

bool helm_is_installed(struct arena *arena)
{
    return program_find(arena, "helm") != NULL;
}

/* Helm's complaint on one line, without its warnings and its advice to use --debug. */
static struct str complaint_of(struct arena *arena, struct str errors)
{
    size_t start = str_find(errors, STR("Error: "));
    str_vec lines = {0};
    errors = str_from(errors, start == STR_NOT_FOUND ? 0 : start + strlen("Error: "));
    for (struct str line; str_next(&line, &errors, '\n') && str_trim(line).len;)
        VEC_PUSH(arena, &lines, str_trim(line));
    return lines.count ? str_join(arena, &lines, " ") : STR("it gave no reason");
}

static bool is_word_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte == '/';
}

/* Word by word, since Helm may quote, wrap or escape a value. A word of a path is left alone. */
static void hide_text(struct str complaint, struct str value)
{
    char *text = (char *)complaint.ptr, *rest;
    for (char *word = strtok_r((char *)value.ptr, WORD_BREAKS, &rest); word;
         word = strtok_r(NULL, WORD_BREAKS, &rest)) {
        size_t len = strlen(word);
        for (char *at = text; len >= SHORTEST_SECRET && (at = strstr(at, word)); at += len)
            if (len >= 3 * SHORTEST_SECRET ||
                ((at == text || !is_word_byte(at[-1])) && !is_word_byte(at[len])))
                memset(at, '*', len);
    }
}

/* Charts hand a password to b64enc on its way into a Secret. */
static void hide_value(struct str complaint, struct arena *arena, struct str value)
{
    struct buf encoded = {arena};
    base64_encode(&encoded, value);
    hide_text(complaint, str_copy(arena, buf_str(&encoded)));
    hide_text(complaint, str_copy(arena, value));
}

/* Go may print 73519846 as 7.3519846e+07, or with a power of ten. */
static void hide_number(struct str complaint, struct arena *arena, double number)
{
    struct str digits = str_printf(arena, "%.14e", number);
    digits.len = str_find_byte(digits, 'e');
    while (str_ends(digits, STR("0")))
        digits.len--;
    hide_text(complaint,
              str_printf(arena, "%.0f %.*s %.*se", number, STR_ARG(digits), STR_ARG(digits)));
}

static void hide_values(struct str complaint, struct arena *arena, json_t *values)
{
    const char *key;
    size_t index;
    json_t *value;
    if (json_is_string(values))
        hide_value(complaint, arena, str_of(json_string_value(values)));
    if (json_is_number(values))
        hide_number(complaint, arena, json_number_value(values));
    json_object_foreach (values, key, value)
        hide_values(complaint, arena, value);
    json_array_foreach (values, index, value)
        hide_values(complaint, arena, value);
}

/* Any value that we were given may be a secret. */
static struct str without_values(struct arena *arena, struct str complaint,
                                 const struct helm_call *call)
{
    const str_vec *settings[] = {&call->sets, &call->set_strings};
    complaint = str_copy(arena, complaint);
    json_t *values = json_loadb(call->values.ptr, call->values.len, JSON_ALLOW_NUL, NULL);
    hide_values(complaint, arena, values);
    json_decref(values);
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        VEC_EACH (const struct str, setting, settings[i])
            hide_value(complaint, arena, str_from(*setting, str_find_byte(*setting, '=') + 1));
    return complaint;
}

static void add_options(str_vec *arguments, struct arena *arena, const char *name,
                        const str_vec *values)
{
    VEC_EACH (const struct str, value, values)
        VEC_PUSH(arena, arguments, str_printf(arena, "--%s=%.*s", name, STR_ARG(*value)));
}

static int run(struct program_result *out, struct arena *arena, struct arena *scratch,
               const file_set *files, const struct helm_call *call, struct diags *diags)
{
    const struct str arguments[] = {STR("template"),
                                    is_object_name(call->release) &&
                                            call->release.len <= HELM_MAX_RELEASE_LEN
                                        ? call->release
                                        : STR(HELM_RELEASE_NAME),
                                    STR("./chart"), STR("--values=-")};
    static const char *const homes[] = {"HELM_CONFIG_HOME", "HELM_CACHE_HOME", "HELM_DATA_HOME",
                                        "KUBECONFIG"};
    struct program_call program = {program_find(scratch, "helm"), .input = call->values};
    if (!program.path) {
        diag_error(diags, NO_LOCATION, "helm-failed", "there is no helm on PATH");
        return diag_fix(diags, "install Helm 3 or 4");
    }
    if (folder_temporary(&program.folder, scratch, diags) < 0 ||
        file_set_write(files, path_join(scratch, program.folder, "chart"), diags) < 0)
        return -1;
    for (size_t i = 0; i < COUNT_OF(arguments); i++)
        VEC_PUSH(scratch, &program.arguments, arguments[i]);
    add_options(&program.arguments, scratch, "namespace",
                &(str_vec){(struct str[]){call->ns}, call->ns.len > 0});
    add_options(&program.arguments, scratch, "set", &call->sets);
    add_options(&program.arguments, scratch, "set-string", &call->set_strings);
    for (size_t i = 0; i < COUNT_OF(homes); i++)
        VEC_PUSH(scratch, &program.variables,
                 str_printf(scratch, "%s=%s/none", homes[i], program.folder));
    return program_run(out, arena, &program, LIMIT_FILE_LEN, diags);
}

int helm_template(struct str *out, struct arena *arena, const file_set *files,
                  const struct helm_call *call, struct diags *diags)
{
    struct arena scratch = {0};
    struct program_result result;
    int status = run(&result, arena, &scratch, files, call, diags);
    arena_release(&scratch);
    if (status < 0)
        return -1;
    *out = result.output;
    if (result.succeeded)
        return 0;
    diag_error(diags, NO_LOCATION, "helm-failed", "helm template failed: %s",
               without_values(arena, complaint_of(arena, result.errors), call).ptr);
    return diag_fix(diags,
                    "mend the chart or its values, or render it yourself and use --rendered FILE");
}

int helm_merges_documents(bool *out, struct arena *arena, struct diags *diags)
{
    struct set_file files[] = {
        {STR("Chart.yaml"), STR("{apiVersion: v2, name: test, version: 1.0.0}")},
        {STR("templates/test.yaml"), STR("answer: {{ .Values.answer }}")},
    };
    struct helm_call call = {.values = STR("answer: first\n---\nanswer: merged\n")};
    struct str output;
    if (helm_template(&output, arena, &(file_set){files, COUNT_OF(files)}, &call, diags) < 0)
        return -1;
    *out = str_contains(output, STR("merged"));
    return 0;
}
