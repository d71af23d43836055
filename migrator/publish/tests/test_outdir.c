#include "support/sample_output.h"
#include "support/shell.h"

#include <sys/wait.h>
#include <unistd.h>

#define OUT test_path("top/out")

static void assert_refused(const char *path, const char *message)
{
    test_diags->list.count = 0;
    assert_int_equal(sample_output_write(path, 9, test_diags), -1);
    assert_contains(test_diags_text(), message);
}

static void a_rerun_leaves_nothing_stale(void **state)
{
    (void)state;
    for (int generation = 1; generation <= 2; generation++) {
        assert_ok(sample_output_write(OUT, generation, test_diags));
        assert_true(sample_output_is_in(OUT, generation));
        assert_str(folder_names(test_path("top")), "out");
    }
    assert_int_equal(test_diags->list.count, 0);
}

static void an_empty_folder_is_taken_and_stays_private(void **state)
{
    (void)state;
    shell_expect(0, "mkdir top; mkdir -m 700 top/out");
    assert_ok(sample_output_write(OUT, 1, test_diags));
    assert_str(shell_expect(0, "stat -c %%a top/out").out, "700\n");
}

static void what_we_did_not_write_is_never_deleted(void **state)
{
    (void)state;
    static const struct {
        const char *setup, *stranger;
    } cases[] = {
        {"touch notes.txt", "notes.txt"},
        {"touch products/p1/.notes", "products/p1/.notes"},
        {"mkdir products/mine", "products/mine"},
        {"rm plan.json; ln -s ../../elsewhere/p1/PR.md plan.json", "plan.json"},
        {"rm -r products; ln -s ../../elsewhere products", "products"},
        {"rm plan.json; mkdir plan.json", "plan.json"},
        {"rm .syncrules", "plan.json"},
        {"echo plan.json > .syncrules", ".syncrules"},
    };
    test_write("elsewhere/p1/PR.md", STR("mine"));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        shell_expect(0, "rm -rf top");
        assert_ok(sample_output_write(OUT, 1, test_diags));
        struct str before = shell_expect(0, "cd top/out; %s; find .. | sort", cases[i].setup).out;
        assert_refused(OUT, str_printf(test_arena, "holds '%s'", cases[i].stranger).ptr);
        assert_str(shell_expect(0, "cd top/out; find .. | sort").out, before.ptr);
    }
}

static void a_list_cannot_reach_outside_the_folder(void **state)
{
    (void)state;
    assert_ok(sample_output_write(OUT, 1, test_diags));
    shell_expect(0, "touch top/mine; printf '../mine\\n%%s\\n' \"$PWD/top/mine\" "
                    ">> top/out/.syncrules");
    assert_ok(sample_output_write(OUT, 2, test_diags));
    assert_str(folder_names(test_path("top")), "mine out");

    struct outdir *outdir;
    out_file_vec files = {0};
    VEC_PUSH(test_arena, &files, (struct file_content){"products/../../escaped"});
    assert_ok(outdir_open(&outdir, test_arena, OUT, test_diags));
    assert_int_equal(outdir_commit(outdir, &files, test_diags), -1);
    assert_true(sample_output_is_in(OUT, 2));
}

static void a_file_saved_during_the_run_survives(void **state)
{
    (void)state;
    struct outdir *outdir;
    out_file_vec files = sample_output(test_arena, 2);
    assert_ok(sample_output_write(OUT, 1, test_diags));
    assert_ok(outdir_open(&outdir, test_arena, OUT, test_diags));
    test_write("top/out/notes.txt", STR("mine"));
    assert_int_equal(outdir_commit(outdir, &files, test_diags), -1);
    assert_str(folder_names(OUT), ".syncrules notes.txt plan.json products");
}

static void every_spelling_leads_to_the_same_folder(void **state)
{
    (void)state;
    static const char *const spellings[] = {"link",      "link/",     "top/out//",
                                            "top/out/.", "top/./out", "top/out/products/.."};
    shell_expect(0, "ln -s top/out link");
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        assert_ok(sample_output_write(test_path(spellings[i]), (int)i, test_diags));
        assert_true(sample_output_is_in(OUT, (int)i));
    }
    shell_expect(0, "test -L link");
}

static void what_cannot_be_replaced_is_refused(void **state)
{
    (void)state;
    shell_expect(0, "touch file; ln -s loop loop; mkdir newer here\n"
                    "echo 'syncrules output, version 3' > newer/.syncrules");
    assert_refused(test_path("file"), "not a folder");
    assert_refused(test_path("file/out"), "[write-failed]");
    assert_refused(test_path("loop"), "symbolic links");
    assert_refused(test_path("newer"), "has version 3");
    assert_int_equal(chdir(test_path("here")), 0);
    assert_refused(".", "[out-is-current]");
    assert_refused("../here/", "[out-is-current]");
    assert_int_equal(chdir("/"), 0);
}

static void the_old_output_can_be_read_under_the_lock(void **state)
{
    (void)state;
    struct outdir *outdir;
    assert_ok(sample_output_write(OUT, 1, test_diags));
    assert_ok(outdir_open(&outdir, test_arena, OUT, test_diags));
    assert_str(test_read(outdir_previous(outdir, "plan.json")), "generation 1\n");
    assert_null(outdir_previous(outdir, "staging.db"));
    assert_refused(test_path("top/out/"), "[out-locked]");
}

static _Noreturn void write_until_it_is_our_turn(const char *path, int generation)
{
    for (int wins = 0; wins < 3; test_diags->list.count = 0) {
        if (sample_output_write(path, generation, test_diags) == 0 && !test_diags->list.count)
            wins++;
        else if (!str_contains(test_diags_text(), STR("[out-locked]")))
            _exit(1);
        usleep(1000);
    }
    _exit(0);
}

static void racing_runs_take_turns(void **state)
{
    (void)state;
    enum { RUNS = 4 };
    const char *path = OUT;
    for (int i = 0; i < RUNS; i++)
        if (fork() == 0)
            write_until_it_is_our_turn(path, i);
    int whole = 0;
    for (int i = 0, status = -1; i < RUNS; i++)
        require(wait(&status) > 0 && status == 0);
    for (int i = 0; i < RUNS; i++)
        whole += sample_output_is_in(path, i);
    assert_int_equal(whole, 1);
    assert_str(folder_names(test_path("top")), "out");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_rerun_leaves_nothing_stale),
        TEST(an_empty_folder_is_taken_and_stays_private),
        TEST(what_we_did_not_write_is_never_deleted),
        TEST(a_list_cannot_reach_outside_the_folder),
        TEST(a_file_saved_during_the_run_survives),
        TEST(every_spelling_leads_to_the_same_folder),
        TEST(what_cannot_be_replaced_is_refused),
        TEST(the_old_output_can_be_read_under_the_lock),
        TEST(racing_runs_take_turns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
