#include "support/shell.h"

#include "base/escape.h"

#include <sys/wait.h>

enum { SANITIZER_STATUS = 99 };

static const char preamble[] =
    "export TESTDATA='" TESTDATA "' PATH='" BIN_DIR "':\"$PATH\"\n"
    "export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 HOME=\"$PWD\"\n"
    "export GIT_AUTHOR_NAME=tester GIT_AUTHOR_EMAIL=tester@example.com\n"
    "export GIT_COMMITTER_NAME=tester GIT_COMMITTER_EMAIL=tester@example.com\n"
    "export ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99\n";

__attribute__((format(printf, 2, 0))) static struct outcome run(const int *expected,
                                                                const char *format, va_list args)
{
    struct buf script = {test_arena};
    buf_puts(&script, preamble);
    buf_vprintf(&script, format, args);
    test_write(".script", buf_str(&script));

    const char *folder = escaped(test_arena, escape_shell, str_of(test_path("")));
    int result = system(
        str_printf(test_arena, "cd %s && sh -e .script </dev/null >.out 2>.err", folder).ptr);
    struct outcome outcome = {WIFEXITED(result) ? WEXITSTATUS(result) : 128,
                              test_read(test_path(".out")), test_read(test_path(".err"))};
    if (expected ? outcome.status != *expected : outcome.status >= SANITIZER_STATUS)
        test_fail("status %d from:\n%s\n-- stdout\n%s-- stderr\n%s", outcome.status,
                  script.ptr + sizeof preamble - 1, outcome.out.ptr, outcome.err.ptr);
    return outcome;
}

struct outcome shell(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    struct outcome outcome = run(NULL, format, args);
    va_end(args);
    return outcome;
}

struct outcome shell_expect(int status, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    struct outcome outcome = run(&status, format, args);
    va_end(args);
    return outcome;
}

void test_require_helm(void)
{
    if (shell("command -v helm || exit 1").status != 0)
        skip();
}

static void release_json(void *json)
{
    json_decref(json);
}

json_t *test_json(struct str text)
{
    json_error_t error;
    json_t *json = json_loadb(text.ptr, text.len, JSON_ALLOW_NUL | JSON_REJECT_DUPLICATES, &error);
    if (!json)
        test_fail("not JSON (%s):\n%.*s", error.text, STR_ARG(text));
    arena_defer(test_arena, release_json, json);
    return json;
}
