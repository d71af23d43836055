#include "support/sample_output.h"

#include "base/file.h"
#include "support/testing.h"

#include <dirent.h>

out_file_vec sample_output(struct arena *arena, int generation)
{
    out_file_vec files = {0};
    struct str content = str_printf(arena, "generation %d\n", generation);
    VEC_PUSH(arena, &files, (struct file_content){"plan.json", content});
    VEC_PUSH(
        arena, &files,
        (struct file_content){str_printf(arena, "products/p%d/PR.md", generation).ptr, content});
    return files;
}

int sample_output_write(const char *path, int generation, struct diags *diags)
{
    struct arena arena = {0};
    struct outdir *outdir;
    out_file_vec files = sample_output(&arena, generation);
    int status = outdir_open(&outdir, &arena, path, diags);
    if (status == 0)
        status = outdir_commit(outdir, &files, diags);
    arena_release(&arena);
    return status;
}

bool sample_output_is_in(const char *path, int generation)
{
    if (!str_is(folder_names(path), ".syncrules plan.json products") ||
        !str_eq(folder_names(path_join(test_arena, path, "products")),
                str_printf(test_arena, "p%d", generation)))
        return false;
    out_file_vec files = sample_output(test_arena, generation);
    struct str list = test_read(path_join(test_arena, path, ".syncrules"));
    VEC_EACH (const struct file_content, file, &files)
        if (!str_contains(list, str_of(file->path)) ||
            !str_eq(test_read(path_join(test_arena, path, file->path)), file->content))
            return false;
    return true;
}

struct str folder_names(const char *path)
{
    str_vec names = {0};
    DIR *folder = opendir(path);
    if (!folder)
        return STR("(absent)");
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            VEC_PUSH(test_arena, &names, str_copy(test_arena, str_of(entry->d_name)));
    closedir(folder);
    VEC_SORT(&names, str_compare_items);
    return str_join(test_arena, &names, " ");
}
