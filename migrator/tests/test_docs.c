/* The README shows real output, the docs' options exist, and their links lead somewhere.
 * scripts/docs_commands.sh runs their commands. */
#include "base/buf.h"
#include "base/file.h"
#include "support/shell.h"

#include <ctype.h>
#include <glob.h>
#include <unistd.h>

static str_vec pages(void)
{
    str_vec paths = {0};
    glob_t found;
    require(glob(SOURCE_DIR "/docs/*.md", 0, NULL, &found) == 0);
    VEC_PUSH(test_arena, &paths, STR(SOURCE_DIR "/README.md"));
    for (size_t i = 0; i < found.gl_pathc; i++)
        VEC_PUSH(test_arena, &paths, str_copy(test_arena, str_of(found.gl_pathv[i])));
    globfree(&found);
    return paths;
}

/* Moves the text between the next opening and its closing from *rest to *inside. */
static bool next_between(struct str *inside, struct str *rest, const char *opening,
                         const char *closing)
{
    size_t start = str_find(*rest, str_of(opening));
    if (start == STR_NOT_FOUND)
        return false;
    *rest = str_from(*rest, start + strlen(opening));
    size_t end = str_find(*rest, str_of(closing));
    require(end != STR_NOT_FOUND);
    *inside = str_slice(*rest, 0, end);
    *rest = str_from(*rest, end);
    return true;
}

static void the_readme_shows_real_output(void **state)
{
    (void)state;
    struct str demo =
        shell_expect(0,
                     "'" SOURCE_DIR "/scripts/example-repo.sh' repo\n"
                     "syncrules migrate --repo repo --products \"$TESTDATA/example/products.yaml\" "
                     "-o build/demo/out")
            .out;
    struct str shown, line, rest = test_read(SOURCE_DIR "/README.md");
    require(next_between(&shown, &rest, "shortened:\n\n```\n", "```"));
    while (str_next(&line, &shown, '\n'))
        if (!str_is(line, "..."))
            assert_contains(demo, str_copy(test_arena, line).ptr);
}

/* Checks the options in "COMMAND ...", up to the end of that command. */
static size_t check_options(struct str page, struct str text)
{
    struct str command, word;
    text.len = strcspn(str_copy(test_arena, text).ptr, "`|>");
    if (!str_next(&command, &text, ' ') || !command.len || command.ptr[0] < 'a' ||
        !str_contains(text, STR("--")))
        return 0;
    struct outcome help = shell("syncrules '%.*s' --help", STR_ARG(command));
    size_t count = 0;
    while (help.status == 0 && str_next(&word, &text, ' ')) {
        if (!str_starts(word, STR("--")) || str_is(word, "--help"))
            continue;
        if (!str_contains(help.out, word))
            test_fail("%s: %.*s has no %.*s", page.ptr, STR_ARG(command), STR_ARG(word));
        count++;
    }
    return count;
}

static void every_option_that_a_page_uses_exists(void **state)
{
    (void)state;
    str_vec paths = pages();
    size_t count = 0;
    VEC_EACH (const struct str, page, &paths)
        for (struct str text, rest = test_read(page->ptr);
             next_between(&text, &rest, "syncrules ", "\n");)
            count += check_options(*page, text);
    assert_true(count > 50);
}

/* As GitHub makes them: lower case, with dashes for spaces and no punctuation. */
static bool has_anchor(struct str page, struct str anchor)
{
    for (struct str heading; next_between(&heading, &page, "# ", "\n");) {
        struct buf slug = {test_arena};
        for (size_t i = 0; i < heading.len; i++) {
            int byte = heading.ptr[i] == ' ' ? '-' : tolower((unsigned char)heading.ptr[i]);
            if (isalnum(byte) || byte == '-' || byte == '_')
                buf_putc(&slug, (char)byte);
        }
        if (str_eq(buf_str(&slug), anchor))
            return true;
    }
    return false;
}

static void every_link_leads_somewhere(void **state)
{
    (void)state;
    str_vec paths = pages();
    VEC_EACH (const struct str, page, &paths) {
        for (struct str link, rest = test_read(page->ptr); next_between(&link, &rest, "](", ")");) {
            struct str file = {0}, anchor = link;
            str_next(&file, &anchor, '#');
            const char *target = file.len
                                     ? path_join(test_arena, path_parent(test_arena, page->ptr),
                                                 str_copy(test_arena, file).ptr)
                                     : page->ptr;
            if (!str_contains(file, STR("://")) &&
                (access(target, F_OK) != 0 ||
                 (anchor.len && !has_anchor(test_read(target), anchor))))
                test_fail("%s: broken link %.*s", page->ptr, STR_ARG(link));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_readme_shows_real_output),
        TEST(every_option_that_a_page_uses_exists),
        TEST(every_link_leads_somewhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
