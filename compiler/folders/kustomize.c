#include "folders/kustomize.h"

#include "base/file.h"
#include "base/program.h"
#include "input/caps.h"

#include <errno.h>
#include <unistd.h>

static int copy_parts(const char *top, struct arena *scratch,
                      const struct kustomization *kustomization, struct diags *diags)
{
    file_set files = {0};
    VEC_EACH (const struct part, part, &kustomization->parts)
        VEC_PUSH(scratch, &files, (struct set_file){str_of(part->real), part->bytes});
    if (file_set_write(&files, top, diags) < 0)
        return -1;
    VEC_EACH (const struct part_link, link, &kustomization->links) {
        if (intern_find(&kustomization->places, str_of(link->real)) == INTERN_ABSENT)
            continue;
        const char *name = path_join(scratch, top, link->name);
        if (folder_create(path_parent(scratch, name), diags) < 0)
            return -1;
        if (symlink(path_join(scratch, top, link->real), name) < 0 && errno != EEXIST)
            return diag_error(diags, (struct location){name}, "write-failed",
                              "cannot make a temporary link: %s", strerror(errno));
    }
    return 0;
}

/* Its last complaint, on one line, without the name of our copy. */
static struct str complaint_of(struct arena *arena, struct str errors, const char *top)
{
    str_vec lines = {0};
    for (struct str line; str_next(&line, &errors, '\n');)
        if (str_trim(line).len && !str_starts(line, STR("# Warning")))
            VEC_PUSH(arena, &lines, str_trim(line));
    struct str text = lines.count ? str_join(arena, &lines, " ") : STR("it gave no reason");
    if (str_starts(text, STR("Error: ")) || str_starts(text, STR("error: ")))
        text = str_from(text, strlen("Error: "));
    text = str_replace(arena, text, STR("map[string]interface {}(nil): "), STR(""));
    /* It goes on to print objects, patches and literals, which may be Secrets. "[noNs]" is part of
     * a name.
     */
    for (size_t i = 0; i < text.len; i++)
        if (text.ptr[i] == '{' || text.ptr[i] == '`' || str_starts(str_from(text, i), STR("\\n")) ||
            (text.ptr[i] == '[' && !str_starts(str_from(text, i), STR("[no"))))
            text = str_printf(arena, "%.*s...", STR_ARG(str_slice(text, 0, i)));
    return top ? str_replace(arena, text, str_of(path_join(arena, top, "")), STR("")) : text;
}

bool kustomize_is_installed(struct arena *arena)
{
    return program_find(arena, "kustomize") || program_find(arena, "kubectl");
}

static int find_program(struct program_call *call, struct arena *scratch, struct location loc,
                        struct diags *diags)
{
    static const char *const commands[][2] = {{"kustomize", "build"}, {"kubectl", "kustomize"}};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        call->path = program_find(scratch, commands[i][0]);
        if (call->path) {
            VEC_PUSH(scratch, &call->arguments, str_of(commands[i][1]));
            return 0;
        }
    }
    diag_error(diags, loc, "needs-kustomize",
               "this kustomization does more than list files, and neither kustomize nor kubectl "
               "is on PATH");
    return diag_fix(diags, "install one of them, or give what 'kustomize build' prints");
}

static int build(struct str *out, struct arena *scratch, const struct file_tree *tree,
                 const struct kustomization *kustomization, struct diags *diags)
{
    struct program_call call = {.folder = kustomization->real_folder};
    if (find_program(&call, scratch, kustomization->loc, diags) < 0)
        return -1;
    const char *top = NULL;
    if (tree->revision) {
        if (folder_temporary(&top, scratch, diags) < 0 ||
            copy_parts(top, scratch, kustomization, diags) < 0)
            return -1;
        call.folder = path_join(scratch, top, kustomization->real_folder);
    }
    VEC_PUSH(scratch, &call.arguments, STR("."));
    /* A user's contexts and aliases have no say in this. */
    VEC_PUSH(scratch, &call.variables, STR("KUBECONFIG=/dev/null"));
    VEC_PUSH(scratch, &call.variables, STR("KUBERC=off"));
    struct program_result result;
    if (program_run(&result, tree->arena, &call, LIMIT_FILE_LEN, diags) < 0)
        return -1;
    *out = result.output;
    if (result.succeeded)
        return 0;
    diag_error(diags, kustomization->loc, "kustomize-failed", "kustomize cannot build this: %.*s",
               STR_ARG(complaint_of(scratch, result.errors, top)));
    return diag_fix(diags, "mend it; if it needs the network, Helm, a plug-in or another option, "
                           "give what 'kustomize build' prints");
}

int kustomize_build(struct str *out, const struct file_tree *tree,
                    const struct kustomization *kustomization, struct diags *diags)
{
    struct arena scratch = {0};
    int status = build(out, &scratch, tree, kustomization, diags);
    arena_release(&scratch);
    return status;
}
