#include "base/file.h"
#include "base/file_set.h"
#include "base/program.h"
#include "base/system.h"
#include "support/testing.h"

#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

static struct program_result run(const char *path, const char *first, const char *second)
{
    struct program_call call = {.path = path, .folder = "/"};
    struct program_result result;
    VEC_PUSH(test_arena, &call.arguments, str_of(first));
    VEC_PUSH(test_arena, &call.arguments, str_of(second));
    VEC_PUSH(test_arena, &call.variables, STR("GIVEN=1"));
    assert_ok(program_run(&result, test_arena, &call, 100, test_diags));
    return result;
}

static void test_a_program_sees_only_what_it_is_given(void **state)
{
    (void)state;
    setenv("OURS", "1", 1);
    struct program_result result =
        run(program_find(test_arena, "sh"), "-c", "echo $GIVEN,$OURS,$PWD; echo why >&2; exit 3");
    assert_false(result.succeeded);
    assert_str(result.output, "1,,/\n");
    assert_str(result.errors, "why\n");
}

static void test_a_program_gets_no_socket(void **state)
{
    (void)state;
    assert_str(run("/proc/self/exe", "socket", "").output, "refused");
    assert_int_equal(test_diags->list.count, 0);
}

/* The kernel limits the length of a process's filters, so after enough of them the next fails. */
static int report_with_filters_used_up(void)
{
    struct arena arena = {0};
    struct diags diags = {&arena};
    struct program_call call = {program_find(&arena, "true")};
    struct program_result result;
    while (system_forbid_sockets() == 0)
        continue;
    for (int i = 0; i < 2; i++)
        if (program_run(&result, &arena, &call, 100, &diags) < 0 || !result.succeeded)
            return 1;
    VEC_EACH (const struct diag, diag, &diags.list)
        dprintf(STDOUT_FILENO, "%s\n", diag->code);
    return 0;
}

static void test_a_filter_that_fails_is_told_once(void **state)
{
    (void)state;
    assert_str(run("/proc/self/exe", "no-filter", "").output, "sockets-allowed\n");
}

static void test_a_program_that_cannot_start_is_an_error(void **state)
{
    (void)state;
    struct program_call call = {test_write("plain", STR("text"))};
    struct program_result result;
    assert_int_equal(program_run(&result, test_arena, &call, 100, test_diags), -1);
    assert_contains(test_diags_text(), "[program-failed]");
}

static void test_a_program_reads_its_input(void **state)
{
    (void)state;
    struct program_call call = {program_find(test_arena, "cat"), .input = STR("secret")};
    struct program_result result;
    assert_ok(program_run(&result, test_arena, &call, 100, test_diags));
    assert_str(result.output, "secret");
}

static void test_a_program_that_hangs_is_stopped(void **state)
{
    (void)state;
    struct program_call call = {program_find(test_arena, "sleep"), .max_seconds = 1};
    struct program_result result;
    VEC_PUSH(test_arena, &call.arguments, STR("1000"));
    assert_int_equal(program_run(&result, test_arena, &call, 100, test_diags), -1);
    assert_contains(test_diags_text(), "does not end in time");
}

static void test_a_temporary_copy_goes_with_its_arena(void **state)
{
    (void)state;
    struct arena arena = {0};
    const char *folder;
    file_set files = {0};
    VEC_PUSH(test_arena, &files, (struct set_file){STR("a/b"), STR("text")});
    assert_ok(folder_temporary(&folder, &arena, test_diags));
    assert_ok(file_set_write(&files, folder, test_diags));
    const char *path = path_join(test_arena, folder, "a/b");
    assert_str(test_read(path), "text");
    files.items[0].path = STR("a/../c");
    assert_int_equal(file_set_write(&files, folder, test_diags), -1);
    arena_release(&arena);
    assert_int_equal(access(path, F_OK), -1);
}

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "socket") == 0)
        _exit(socket(AF_INET, SOCK_STREAM, 0) >= 0 || write(STDOUT_FILENO, "refused", 7) < 0);
    if (argc > 1 && strcmp(argv[1], "no-filter") == 0)
        _exit(report_with_filters_used_up());
    const struct CMUnitTest tests[] = {
        TEST(test_a_program_sees_only_what_it_is_given),
        TEST(test_a_program_gets_no_socket),
        TEST(test_a_filter_that_fails_is_told_once),
        TEST(test_a_program_that_cannot_start_is_an_error),
        TEST(test_a_program_reads_its_input),
        TEST(test_a_program_that_hangs_is_stopped),
        TEST(test_a_temporary_copy_goes_with_its_arena),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
