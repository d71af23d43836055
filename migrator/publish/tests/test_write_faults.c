/* Strikes the first call that changes the disk, then the second, until a run meets no fault. The
 * linker sends those calls here (--wrap). */
#include "base/file.h"
#include "support/sample_output.h"
#include "support/testing.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum fault_kind { FAULT_NONE, FAULT_ONCE, FAULT_FROM_THEN_ON, FAULT_KILL };

enum { OLD = 1, NEW = 2, NEXT = 3 };

struct fault {
    enum fault_kind kind;
    int step;
    bool cannot_exchange;
    int calls;
    bool lost_data; /* a call failed without which the new output may not be on the disk */
};

static struct fault fault;

static bool strikes(void)
{
    if (fault.kind == FAULT_NONE)
        return false;
    int call = fault.calls++;
    if (call < fault.step || (call > fault.step && fault.kind == FAULT_ONCE))
        return false;
    if (fault.kind == FAULT_KILL)
        raise(SIGKILL);
    errno = fault.kind == FAULT_ONCE ? EIO : ENOSPC;
    return true;
}

static bool loses_data(void)
{
    bool struck = strikes();
    fault.lost_data |= struck;
    return struck;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and lists */
#define WRAP(type, name, parameters)                        \
    type real_##name parameters __asm__("__real_" #name);   \
    type faulty_##name parameters __asm__("__wrap_" #name); \
    type faulty_##name parameters
/* NOLINTEND(bugprone-macro-parentheses) */

WRAP(int, open, (const char *path, int flags, mode_t mode))
{
    return (flags & O_CREAT) && loses_data() ? -1 : real_open(path, flags, mode);
}

/* Writes are short, so that faults come in the middle of files too. */
WRAP(ssize_t, write, (int fd, const void *bytes, size_t len))
{
    return loses_data() ? -1 : real_write(fd, bytes, fault.kind && len > 12 ? 12 : len);
}

/* No power is cut here, so a real sync would only cost time. */
WRAP(int, fsync, (int fd))
{
    (void)fd;
    return loses_data() ? -1 : 0;
}

/* NFS reports a failed write when the file is closed. */
WRAP(int, close, (int fd))
{
    bool written = (fcntl(fd, F_GETFL) & O_ACCMODE) == O_WRONLY;
    int status = real_close(fd);
    return written && loses_data() ? -1 : status;
}

WRAP(int, mkdir, (const char *path, mode_t mode))
{
    return loses_data() ? -1 : real_mkdir(path, mode);
}

WRAP(int, rename, (const char *from, const char *to))
{
    return strikes() ? -1 : real_rename(from, to);
}

WRAP(int, system_exchange, (const char *path, const char *other))
{
    errno = ENOSYS;
    return fault.cannot_exchange || loses_data() ? -1 : real_system_exchange(path, other);
}

WRAP(int, remove, (const char *path))
{
    return strikes() ? -1 : real_remove(path);
}

enum result { SUCCEEDED, FAILED, KILLED, MET_NO_FAULT };

static enum result run_here(int (*work)(const char *path), const char *path, struct fault planned)
{
    test_diags->list.count = 0;
    fault = planned;
    int status = work(path);
    struct fault seen = fault;
    fault = (struct fault){0};
    if (seen.calls <= seen.step)
        return status == 0 ? MET_NO_FAULT : FAILED;
    if (planned.kind != FAULT_KILL) {
        require((status < 0) == (diag_count(test_diags, SEVERITY_ERROR) > 0));
        require(status < 0 || !seen.lost_data);
    }
    return status == 0 ? SUCCEEDED : FAILED;
}

static enum result run(int (*work)(const char *path), const char *path, struct fault planned)
{
    if (planned.kind != FAULT_KILL)
        return run_here(work, path, planned);
    pid_t child = fork();
    if (child == 0)
        _exit((int)run_here(work, path, planned));
    int status = 0;
    require(child > 0 && waitpid(child, &status, 0) == child);
    require(WIFSIGNALED(status) ? WTERMSIG(status) == SIGKILL
                                : WEXITSTATUS(status) == MET_NO_FAULT);
    return WIFSIGNALED(status) ? KILLED : MET_NO_FAULT;
}

static int write_new_output(const char *path)
{
    return sample_output_write(path, NEW, test_diags);
}

static void open_and_leave(const char *path)
{
    struct arena arena = {0};
    struct outdir *outdir;
    assert_ok(outdir_open(&outdir, &arena, path, test_diags));
    arena_release(&arena);
}

static bool is_old_or_new(const char *out, bool had_old)
{
    return sample_output_is_in(out, NEW) ||
           (had_old ? sample_output_is_in(out, OLD) : access(out, F_OK) < 0);
}

static void assert_next_run_clears_up(const char *out)
{
    assert_ok(sample_output_write(out, NEXT, test_diags));
    assert_true(sample_output_is_in(out, NEXT));
    assert_str(folder_names(path_parent(test_arena, out)), "out");
}

static void strike_each_step_of_out(struct fault planned, bool had_old)
{
    for (enum result result = FAILED; result != MET_NO_FAULT; planned.step++) {
        require(planned.step < 100);
        const char *out = test_path(str_printf(test_arena, "%d-%d-%d-%d/out", (int)planned.kind,
                                               planned.cannot_exchange, had_old, planned.step)
                                        .ptr);
        if (had_old)
            assert_ok(sample_output_write(out, OLD, test_diags));
        result = run(write_new_output, out, planned);
        if (result == SUCCEEDED || result == MET_NO_FAULT)
            assert_true(sample_output_is_in(out, NEW));
        /* Stopped between two renames, the old output waits beside OUT for the next run. */
        if (planned.cannot_exchange && planned.kind != FAULT_ONCE)
            open_and_leave(out);
        assert_true(is_old_or_new(out, had_old));
        assert_next_run_clears_up(out);
    }
    assert_true(planned.step > 20);
}

static void out_is_old_or_new_after_any_fault(void **state)
{
    (void)state;
    for (enum fault_kind kind = FAULT_ONCE; kind <= FAULT_KILL; kind++) {
        strike_each_step_of_out((struct fault){kind}, false);
        strike_each_step_of_out((struct fault){kind}, true);
        strike_each_step_of_out((struct fault){kind, .cannot_exchange = true}, true);
    }
}

static void kills_during_recovery_lose_nothing(void **state)
{
    (void)state;
    struct rng rng = {1};
    const char *out = test_path("top/out");
    for (int round = 0; round < 60; round++) {
        assert_ok(sample_output_write(out, OLD, test_diags));
        for (size_t limit = 45; limit > 1; limit /= 3)
            run(write_new_output, out,
                (struct fault){FAULT_KILL, (int)rng_below(&rng, limit), round % 4 != 0});
        open_and_leave(out);
        assert_true(is_old_or_new(out, true));
        assert_next_run_clears_up(out);
    }
}

#define NEW_TEXT "the new text, which takes several writes"

static int replace_pair(const char *folder)
{
    const struct file_content files[] = {{path_join(test_arena, folder, "a"), STR(NEW_TEXT)},
                                         {path_join(test_arena, folder, "b"), STR(NEW_TEXT)}};
    return file_replace_all(files, COUNT_OF(files), test_diags);
}

static void assert_old_or_new(const char *path, bool must_be_new)
{
    struct str text = test_read(path);
    assert_true(str_is(text, NEW_TEXT) || (!must_be_new && str_is(text, "old")));
}

static void replaced_files_are_old_or_new_after_any_fault(void **state)
{
    (void)state;
    for (enum fault_kind kind = FAULT_ONCE; kind <= FAULT_KILL; kind++) {
        struct fault planned = {kind};
        const char *folder = test_path("folder");
        for (enum result result = FAILED; result != MET_NO_FAULT; planned.step++) {
            require(planned.step < 100);
            const char *a = test_write("folder/a", STR("old"));
            const char *b = test_write("folder/b", STR("old"));
            result = run(replace_pair, folder, planned);
            assert_int_not_equal(result, SUCCEEDED);
            assert_old_or_new(a, result == MET_NO_FAULT);
            assert_old_or_new(b, result == MET_NO_FAULT);
            /* A kill leaves temporary files, which must not stop the runs after it. */
            if (kind != FAULT_KILL)
                assert_str(folder_names(folder), "a b");
        }
        assert_true(planned.step > 16);
    }
}

int main(void)
{
    /* Thousands of folders come and go, which takes a disk many times as long. */
    if (access("/dev/shm", W_OK) == 0)
        setenv("TMPDIR", "/dev/shm", false);
    const struct CMUnitTest tests[] = {
        TEST(out_is_old_or_new_after_any_fault),
        TEST(kills_during_recovery_lose_nothing),
        TEST(replaced_files_are_old_or_new_after_any_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
