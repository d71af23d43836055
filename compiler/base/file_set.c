#include "base/file_set.h"

#include "base/file.h"
#include "base/signals.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>

struct set_file *file_set_find(const file_set *files, struct str path)
{
    VEC_EACH (struct set_file, file, files)
        if (str_eq(file->path, path))
            return file;
    return NULL;
}

static int remove_path(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    remove(path);
    return 0;
}

static void remove_folder(void *folder)
{
    enum { MAX_OPEN_FOLDERS = 16 };
    nftw(folder, remove_path, MAX_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    free(folder);
}

static int refuse(const char *path, struct diags *diags)
{
    diag_error(diags, (struct location){path}, "write-failed", "cannot make a temporary copy: %s",
               strerror(errno));
    return diag_fix(diags, "set TMPDIR to a folder that you can write to");
}

int folder_temporary(const char **out, struct arena *arena, struct diags *diags)
{
    const char *parent = getenv("TMPDIR");
    char *name = (char *)path_join(arena, parent && *parent ? parent : "/tmp", "syncrules-XXXXXX");
    stop_signals_hold(arena);
    char *absolute = mkdtemp(name) ? realpath(name, NULL) : NULL;
    if (!absolute)
        return refuse(name, diags);
    arena_defer(arena, remove_folder, absolute);
    *out = absolute;
    return 0;
}

static int write_file(const struct set_file *file, const char *folder, struct arena *scratch,
                      struct diags *diags)
{
    if (str_contains(str_printf(scratch, "/%s/", file->path.ptr), STR("/../"))) {
        diag_error(diags, (struct location){file->path.ptr}, "unreadable-file",
                   "this name leads out of its folder");
        return diag_fix(diags, "remove the file from the archive or the commit");
    }
    const char *path = path_join(scratch, folder, file->path.ptr);
    if (folder_create(path_parent(scratch, path), diags) < 0)
        return -1;
    FILE *stream = fopen(path, "we");
    if (!stream)
        return refuse(path, diags);
    bool written = !file->bytes.len || fwrite(file->bytes.ptr, file->bytes.len, 1, stream) == 1;
    return fclose(stream) == 0 && written ? 0 : refuse(path, diags);
}

int file_set_write(const file_set *files, const char *folder, struct diags *diags)
{
    struct arena scratch = {0};
    int status = 0;
    for (size_t i = 0; i < files->count && status == 0; i++)
        if (!files->items[i].problem)
            status = write_file(&files->items[i], folder, &scratch, diags);
    arena_release(&scratch);
    return status;
}
