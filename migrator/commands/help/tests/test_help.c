#include "support/shell.h"

#define EACH_COMMAND                                                                               \
    "for name in $(syncrules --help | sed -n '/^Commands:/,/^$/s/^  \\([a-z][a-z]*\\).*/\\1/p'); " \
    "do\n"

static void the_reference_page_is_current(void **state)
{
    (void)state;
    shell_expect(0, "syncrules help --format markdown | diff \"$TESTDATA/../docs/cli.md\" - ||\n"
                    "    { echo 'run make docs' >&2; exit 1; }");
}

static void every_command_has_help_with_examples(void **state)
{
    (void)state;
    struct outcome outcome = shell_expect(
        0, EACH_COMMAND "syncrules $name --help > long; syncrules $name --wrong -h > short\n"
                        "syncrules help $name | cmp - long; cmp long short\n"
                        "sed -n '/^Examples:/,$p' long | grep -q \"syncrules $name\"\n"
                        "echo $name\n"
                        "done");
    assert_contains(outcome.out, "completion\n");
    assert_str(outcome.err, "");
}

static void the_version_and_a_missing_command(void **state)
{
    (void)state;
    shell_expect(0, "syncrules --version | grep -Ex 'syncrules [0-9]+\\.[0-9]+\\.[0-9]+'");
    struct outcome bare = shell_expect(2, "syncrules");
    assert_str(bare.out, "");
    assert_contains(bare.err, "Commands:");
}

static void slips_get_a_suggestion(void **state)
{
    (void)state;
    assert_contains(shell_expect(2, "syncrules completoin").err, "did you mean 'completion'?");
    assert_contains(shell_expect(2, "syncrules help completoin").err, "did you mean 'completion'?");
    assert_contains(shell_expect(2, "syncrules --verison").err, "did you mean '--version'?");
    assert_contains(shell_expect(2, "syncrules help --fromat man").err, "did you mean '--format'?");
    assert_contains(shell_expect(2, "syncrules completion -- --help").err, "no completion for");
}

static void output_that_cannot_be_written_is_a_failure(void **state)
{
    (void)state;
    assert_contains(shell_expect(2, "syncrules --help > /dev/full").err, "[write-failed]");
    assert_contains(shell_expect(2, "mkfifo pipe; exec 3<>pipe 4>pipe 3<&-\n"
                                    "syncrules help --format man >&4")
                        .err,
                    "Broken pipe");
}

static void bash_completes_commands_options_and_choices(void **state)
{
    (void)state;
    static const struct {
        const char *words, *offered;
    } cases[] = {
        {"comple", "completion\n"},      {"--v", "--version\n"},
        {"help --f", "--format\n"},      {"help --format m", "man markdown\n"},
        {"help --format = t", "text\n"}, {"help comple", "completion\n"},
        {"completion ''", "bash zsh\n"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_write("try", str_printf(test_arena,
                                     "eval \"$(syncrules completion bash)\"\n"
                                     "COMP_WORDS=(syncrules %s)\n"
                                     "COMP_CWORD=$((${#COMP_WORDS[@]} - 1))\n"
                                     "_syncrules; echo \"${COMPREPLY[*]}\"\n",
                                     cases[i].words));
        assert_str(shell_expect(0, "bash try").out, cases[i].offered);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_reference_page_is_current),
        TEST(every_command_has_help_with_examples),
        TEST(the_version_and_a_missing_command),
        TEST(slips_get_a_suggestion),
        TEST(output_that_cannot_be_written_is_a_failure),
        TEST(bash_completes_commands_options_and_choices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
