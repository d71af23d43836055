#include "base/file.h"

#include "base/buf.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_LEN = 1 << 16 };

static int fail(struct diags *diags, const char *code, const char *verb, const char *path)
{
    int error = errno;
    diag_error(diags, (struct location){path}, code, "cannot %s: %s", verb, strerror(error));
    if (error == ENOSPC || error == EDQUOT)
        return diag_fix(diags, "free some space, or write somewhere else");
    return diag_fix(diags, "check the path and its permissions");
}

static int read_all(struct buf *text, int fd, const char *path, size_t max_len, struct diags *diags)
{
    struct stat info;
    bool sized = fstat(fd, &info) == 0 && S_ISREG(info.st_mode);
    size_t size = sized ? (size_t)info.st_size : 0;
    while (size <= max_len && text->len <= max_len) {
        /* Room for a sized file and for the read that finds its end, without growing. */
        size_t spare = text->capacity > text->len + 1 ? text->capacity - text->len - 1 : 0;
        size_t wanted = spare ? spare : size + READ_LEN;
        ssize_t got = read(fd, buf_extend(text, wanted), wanted);
        text->len -= wanted - (got > 0 ? (size_t)got : 0);
        if (got == 0)
            return 0;
        if (got < 0 && errno != EINTR)
            return fail(diags, "unreadable-file", "read", path);
    }
    diag_error(diags, (struct location){path}, "file-too-large",
               "larger than the limit of %zu bytes", max_len);
    return diag_fix(diags, "check that this is the right file, or split it");
}

int file_read(struct str *out, struct arena *arena, const char *path, size_t max_len,
              struct diags *diags)
{
    bool is_stdin = strcmp(path, "-") == 0;
    int fd = is_stdin ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return fail(diags, "unreadable-file", "open", path);
    struct buf text = {arena};
    int status = read_all(&text, fd, is_stdin ? "<stdin>" : path, max_len, diags);
    if (!is_stdin)
        close(fd);
    *out = buf_str(&text);
    return status;
}

/* Leaves errno set, and no file behind, on failure. */
static int write_new(const char *path, struct str content, const struct stat *like)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (fd < 0)
        return -1;
    /* Only root may give a file away, and some file systems have no modes. */
    if (like && (fchown(fd, like->st_uid, like->st_gid) == 0 || errno == EPERM))
        fchmod(fd, like->st_mode & 0777);
    int error = 0;
    while (content.len && !error) {
        ssize_t written = write(fd, content.ptr, content.len);
        if (written >= 0)
            content = str_from(content, (size_t)written);
        else if (errno != EINTR)
            error = errno;
    }
    if (!error && fsync(fd) < 0)
        error = errno;
    if (close(fd) < 0 && !error)
        error = errno;
    if (error)
        unlink(path);
    errno = error;
    return error ? -1 : 0;
}

int file_create(const char *path, struct str content, struct diags *diags)
{
    return write_new(path, content, NULL) < 0 ? fail(diags, "write-failed", "write", path) : 0;
}

/* The path of the new file, or NULL. */
static const char *write_beside(struct arena *arena, const struct file_content *file)
{
    struct stat old;
    bool exists = stat(file->path, &old) == 0;
    /* Another container may run under our process id, so a taken name is not ours to remove. */
    for (unsigned attempt = 0;; attempt++) {
        const char *path =
            str_printf(arena, "%s.%ld-%u.tmp", file->path, (long)getpid(), attempt).ptr;
        if (write_new(path, file->content, exists ? &old : NULL) == 0)
            return path;
        if (errno != EEXIST)
            return NULL;
    }
}

int file_replace_all(const struct file_content *files, size_t count, struct diags *diags)
{
    struct arena scratch = {0};
    const char **temporaries = ARENA_ARRAY(&scratch, const char *, count);
    int status = 0;
    for (size_t i = 0; i < count && status == 0; i++) {
        temporaries[i] = write_beside(&scratch, &files[i]);
        if (!temporaries[i])
            status = fail(diags, "write-failed", "write", files[i].path);
    }
    for (size_t i = 0; i < count && temporaries[i]; i++) {
        if (status == 0 && rename(temporaries[i], files[i].path) < 0)
            status = fail(diags, "write-failed", "replace", files[i].path);
        if (status < 0)
            unlink(temporaries[i]);
    }
    if (status == 0 && count)
        status = folder_sync(path_parent(&scratch, files[0].path), diags);
    arena_release(&scratch);
    return status;
}

int file_replace(const char *path, struct str content, struct diags *diags)
{
    return file_replace_all(&(struct file_content){path, content}, 1, diags);
}

int folder_create(const char *path, struct diags *diags)
{
    struct stat info;
    if (stat(path, &info) == 0 && S_ISDIR(info.st_mode))
        return 0;
    struct arena scratch = {0};
    const char *parent = path_parent(&scratch, path);
    int status = strcmp(parent, path) != 0 ? folder_create(parent, diags) : 0;
    arena_release(&scratch);
    if (status < 0 || mkdir(path, 0777) == 0)
        return status;
    /* Another process may have been quicker. */
    if (errno == EEXIST && stat(path, &info) == 0 && S_ISDIR(info.st_mode))
        return 0;
    return fail(diags, "write-failed", "create the folder", path);
}

int folder_sync(const char *path, struct diags *diags)
{
    int fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    /* EINVAL: this file system cannot sync a folder, so there is nothing more to do. */
    bool synced = fd >= 0 && (fsync(fd) == 0 || errno == EINVAL);
    int status = synced ? 0 : fail(diags, "write-failed", "sync the folder", path);
    if (fd >= 0)
        close(fd);
    return status;
}

const char *path_join(struct arena *arena, const char *folder, const char *name)
{
    bool bare = !*folder || str_ends(str_of(folder), STR("/"));
    return str_printf(arena, "%s%s%s", folder, bare ? "" : "/", name).ptr;
}

const char *path_from(struct arena *arena, const char *folder, const char *path)
{
    return *path == '/' ? path : path_join(arena, folder, path);
}

const char *path_parent(struct arena *arena, const char *path)
{
    size_t len = strlen(path);
    while (len > 1 && path[len - 1] == '/')
        len--;
    while (len > 0 && path[len - 1] != '/')
        len--;
    while (len > 1 && path[len - 1] == '/')
        len--;
    return len ? str_copy(arena, (struct str){path, len}).ptr : ".";
}

const char *path_real(struct arena *arena, const char *path)
{
    char real[PATH_MAX];
    if (realpath(path, real))
        return str_copy(arena, str_of(real)).ptr;
    struct str name = str_of(path);
    while (name.len > 1 && str_ends(name, STR("/")))
        name.len--;
    path = str_copy(arena, name).ptr;
    const char *parent = path_parent(arena, path), *slash = strrchr(path, '/');
    return strcmp(parent, path) == 0
               ? path
               : path_join(arena, path_real(arena, parent), slash ? slash + 1 : path);
}

const char *path_way(struct arena *arena, struct str from, struct str to)
{
    size_t shared = str_common_len(from, to);
    while (shared && from.ptr[shared - 1] != '/')
        shared--;
    struct buf way = {arena};
    for (size_t i = shared; i < from.len; i++)
        buf_puts(&way, from.ptr[i] == '/' ? "../" : "");
    buf_add(&way, str_from(to, shared));
    return buf_str(&way).ptr;
}

const char *path_relative(struct arena *arena, const char *folder, const char *file)
{
    return path_way(arena, str_printf(arena, "%s/", path_real(arena, folder)),
                    str_of(path_real(arena, file)));
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}
