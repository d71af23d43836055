#include "cli/junit.h"

#include "base/escape.h"
#include "base/intern.h"

struct junit_case junit_case_of_diag(struct arena *arena, const struct diag *diag,
                                     enum severity failing)
{
    struct str place = location_text(arena, diag->loc);
    struct buf detail = {arena};
    if (diag->witness.ptr)
        buf_printf(&detail, "key: %s\n", escaped(arena, escape_terminal, diag->witness));
    if (diag->fix.len)
        buf_printf(&detail, "fix: %.*s", STR_ARG(diag->fix));
    return (struct junit_case){
        .name = str_printf(arena, "%s%s%.*s", diag->code, place.len ? " at " : "", STR_ARG(place)),
        .loc = diag->loc,
        .message =
            str_printf(arena, "%s: %.*s", severity_name(diag->severity), STR_ARG(diag->message)),
        .detail = buf_str(&detail),
        .failed = diag->severity >= failing,
    };
}

static void add_attribute(struct buf *out, const char *name, struct str value)
{
    buf_printf(out, " %s=\"", name);
    escape_markup(out, value);
    buf_putc(out, '"');
}

static void add_body(struct buf *out, const struct junit_case *test)
{
    escape_markup(out, test->message);
    for (struct str line, rest = test->detail; str_next(&line, &rest, '\n');) {
        buf_putc(out, '\n');
        escape_markup(out, line);
    }
}

static void add_case(struct buf *out, const char *suite, const struct junit_case *test)
{
    buf_puts(out, "    <testcase");
    add_attribute(out, "classname", str_of(test->loc.file ? test->loc.file : suite));
    add_attribute(out, "name", test->name);
    if (test->loc.file)
        add_attribute(out, "file", str_of(test->loc.file));
    if (test->loc.line)
        buf_printf(out, " line=\"%u\"", test->loc.line);
    if (!test->failed && !test->message.len) {
        buf_puts(out, "/>\n");
        return;
    }
    const char *element = test->failed ? "failure" : "system-out";
    buf_printf(out, ">\n      <%s", element);
    if (test->failed)
        add_attribute(out, "message", test->message);
    buf_putc(out, '>');
    add_body(out, test);
    buf_printf(out, "</%s>\n    </testcase>\n", element);
}

void junit_print(FILE *stream, struct arena *arena, const char *suite, const junit_case_vec *cases)
{
    size_t failed_count = 0;
    VEC_EACH (const struct junit_case, test, cases)
        failed_count += test->failed;
    struct buf counts = {arena}, out = {arena};
    add_attribute(&counts, "name", str_of(suite));
    buf_printf(&counts, " tests=\"%zu\" failures=\"%zu\" errors=\"0\"", cases->count, failed_count);

    buf_puts(&out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    buf_printf(&out, "<testsuites%s>\n", buf_str(&counts).ptr);
    buf_printf(&out, "  <testsuite%s>\n", buf_str(&counts).ptr);
    struct intern names = {arena};
    VEC_EACH (const struct junit_case, each, cases) {
        struct junit_case test = *each;
        bool is_new;
        intern_add(
            &names,
            str_printf(arena, "%s %.*s", test.loc.file ? test.loc.file : "", STR_ARG(test.name)),
            &is_new);
        if (!is_new) /* GitLab keeps only the first of a name */
            test.name =
                str_printf(arena, "%.*s (case %td)", STR_ARG(test.name), each - cases->items + 1);
        add_case(&out, suite, &test);
    }
    buf_puts(&out, "  </testsuite>\n</testsuites>\n");
    fputs(buf_str(&out).ptr, stream);
}
