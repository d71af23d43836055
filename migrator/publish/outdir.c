#include "publish/outdir.h"

#include "base/file.h"
#include "base/system.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40 };

struct outdir {
    struct arena *arena;
    const char *given; /* as the user wrote it */
    const char *path;  /* absolute, without links */
    const char *lock_path;
    const char *spare; /* never of value: the new output before the swap, the old one after it */
    const char *aside; /* always whole: the old output, in a swap that takes two renames */
    int lock_fd;
};

static int fail(const struct outdir *outdir, const char *verb, struct diags *diags)
{
    int error = errno;
    diag_error(diags, (struct location){outdir->given}, "write-failed", "cannot %s: %s", verb,
               strerror(error));
    if (error == EBUSY || error == EXDEV)
        return diag_fix(diags, "a mount point cannot be replaced: name a folder inside it");
    return diag_fix(diags, "check that the folder above it can be written to, and has space");
}

static bool exists(const char *path)
{
    struct stat info;
    return lstat(path, &info) == 0;
}

static struct str without_final_slashes(struct str path)
{
    while (path.len > 1 && str_ends(path, STR("/")))
        path.len--;
    return path;
}

/* Like realpath(), for a path that need not exist yet. */
static int resolve(struct outdir *outdir, struct diags *diags)
{
    struct arena *arena = outdir->arena;
    char text[PATH_MAX];
    const char *path = outdir->given;
    for (int links = 0; links <= MAX_LINKS; links++) {
        path = str_copy(arena, without_final_slashes(str_of(path))).ptr;
        ssize_t len = readlink(path, text, sizeof text);
        if (len < 0)
            break;
        const char *target = str_copy(arena, (struct str){text, (size_t)len}).ptr;
        path = path_from(arena, path_parent(arena, path), target);
    }
    const char *parent = path_parent(arena, path);
    if (folder_create(parent, diags) < 0)
        return -1;
    if (realpath(path, text))
        outdir->path = str_copy(arena, str_of(text)).ptr;
    else if (errno == ENOENT && realpath(parent, text))
        outdir->path = path_join(arena, text, path_name(path));
    else
        return fail(outdir, "resolve the path", diags);
    return 0;
}

static int check_not_current(const struct outdir *outdir, struct diags *diags)
{
    char current[PATH_MAX];
    if (!getcwd(current, sizeof current) ||
        !str_starts(str_of(path_join(outdir->arena, current, "")),
                    str_of(path_join(outdir->arena, outdir->path, ""))))
        return 0;
    diag_error(diags, (struct location){outdir->given}, "out-is-current",
               "the output folder is replaced whole, so it cannot hold the current folder");
    return diag_fix(diags, "name a new folder, such as '-o out', or run this from outside it");
}

static void unlock(void *handle)
{
    const struct outdir *outdir = handle;
    unlink(outdir->lock_path);
    close(outdir->lock_fd);
}

static bool is_open_as(const char *path, int fd)
{
    struct stat named, opened;
    return stat(path, &named) == 0 && fstat(fd, &opened) == 0 && named.st_dev == opened.st_dev &&
           named.st_ino == opened.st_ino;
}

/* The kernel holds the lock, so it dies with its process. */
static int lock(struct outdir *outdir, struct diags *diags)
{
    int fd = open(outdir->lock_path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
    if (fd < 0)
        return fail(outdir, "create a lock file beside it", diags);
    int error = flock(fd, LOCK_EX | LOCK_NB) < 0 ? errno : 0;
    if (!error && is_open_as(outdir->lock_path, fd)) {
        outdir->lock_fd = fd;
        arena_defer(outdir->arena, unlock, outdir);
        return 0;
    }
    close(fd);
    if (!error) /* its holder finished, and removed the file that we had opened */
        return lock(outdir, diags);
    errno = error;
    if (error != EWOULDBLOCK)
        return fail(outdir, "lock it", diags);
    diag_error(diags, (struct location){outdir->given}, "out-locked",
               "another run of syncrules is writing to this folder");
    return diag_fix(diags, "wait for it to end, or write to another folder");
}

/* Removes what has no more value. */
static int clear_beside(const struct outdir *outdir, struct diags *diags)
{
    if (listed_folder_remove(outdir->spare, diags) < 0)
        return -1;
    if (!exists(outdir->aside))
        return 0;
    if (rename(outdir->aside, exists(outdir->path) ? outdir->spare : outdir->path) < 0)
        return fail(outdir, "recover from an interrupted run", diags);
    return listed_folder_remove(outdir->spare, diags);
}

static const char *sibling(const struct outdir *outdir, const char *role)
{
    struct arena *arena = outdir->arena;
    return path_join(arena, path_parent(arena, outdir->path),
                     str_printf(arena, ".%s.syncrules-%s", path_name(outdir->path), role).ptr);
}

int outdir_open(struct outdir **out, struct arena *arena, const char *path, struct diags *diags)
{
    struct outdir *outdir = ARENA_NEW(arena, struct outdir);
    *outdir = (struct outdir){arena, str_copy(arena, str_of(path)).ptr};
    *out = outdir;
    if (resolve(outdir, diags) < 0 || check_not_current(outdir, diags) < 0)
        return -1;
    outdir->lock_path = sibling(outdir, "lock");
    outdir->spare = sibling(outdir, "spare");
    outdir->aside = sibling(outdir, "old");
    if (lock(outdir, diags) < 0 || clear_beside(outdir, diags) < 0)
        return -1;
    return listed_folder_check(outdir->path, NULL, diags);
}

const char *outdir_previous(const struct outdir *outdir, const char *name)
{
    const char *path = path_join(outdir->arena, outdir->given, name);
    return exists(path) ? path : NULL;
}

static int build(const struct outdir *outdir, const out_file_vec *files, struct diags *diags)
{
    if (mkdir(outdir->spare, 0777) < 0)
        return fail(outdir, "create the new folder beside it", diags);
    /* A folder that was made private stays private. */
    struct stat old;
    if (stat(outdir->path, &old) == 0 && chmod(outdir->spare, old.st_mode & 07777) < 0)
        return fail(outdir, "copy its permissions", diags);
    return listed_folder_fill(outdir->spare, files, diags);
}

static int swap(const struct outdir *outdir, struct diags *diags)
{
    if (exists(outdir->path)) {
        if (system_exchange(outdir->spare, outdir->path) == 0)
            return 0;
        /* NFS and some others cannot exchange. There OUT is absent for a moment, and
         * clear_beside() puts the old one back if the second rename never happens. */
        if (errno != ENOSYS || rename(outdir->path, outdir->aside) < 0)
            return fail(outdir, "replace it", diags);
    }
    return rename(outdir->spare, outdir->path) < 0 ? fail(outdir, "replace it", diags) : 0;
}

int outdir_commit(struct outdir *outdir, const out_file_vec *files, struct diags *diags)
{
    /* Checked again, since someone may have saved a file there while we worked. */
    bool done = build(outdir, files, diags) == 0 &&
                listed_folder_check(outdir->path, files, diags) == 0 && swap(outdir, diags) == 0 &&
                folder_sync(path_parent(outdir->arena, outdir->path), diags) == 0;

    /* Leftovers spoil neither outcome, and the next run tries again. */
    size_t first = diags->list.count;
    clear_beside(outdir, diags);
    for (size_t i = first; i < diags->list.count; i++)
        diags->list.items[i].severity = SEVERITY_WARNING;
    return done ? 0 : -1;
}
