#include "publish/patch.h"

#include "git/git.h"

#include <git2.h>

int emit_patch(struct str *out, struct arena *arena, const char *path, struct str before,
               struct str after, struct diags *diags)
{
    *out = STR("");
    if (str_eq(before, after))
        return 0;
    git_diff_options options = GIT_DIFF_OPTIONS_INIT;
    options.flags = GIT_DIFF_SHOW_BINARY | GIT_DIFF_MINIMAL;
    options.id_abbrev = GIT_OID_HEXSZ; /* git applies no binary patch without whole ids */
    git_patch *patch = NULL;
    git_buf text = {0};
    int status = 0;
    if (git_libgit2_init() < 0 ||
        git_patch_from_buffers(&patch, before.ptr, before.len, path, after.ptr, after.len, path,
                               &options) < 0 ||
        git_patch_to_buf(&text, patch) < 0)
        status = diag_error(diags, (struct location){path}, "git-failed",
                            "cannot make the patch: %s", repo_last_error());
    else
        *out = str_copy(arena, (struct str){text.ptr, text.size});
    git_buf_dispose(&text);
    git_patch_free(patch);
    git_libgit2_shutdown();
    return status;
}
