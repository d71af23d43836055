#include "emit/product_branches.h"

#include "base/buf.h"
#include "base/file.h"
#include "emit/files.h"
#include "emit/manifests.h"
#include "emit/product_chart.h"
#include "emit/wording.h"
#include "rules/configmap.h"

#define BRANCH_PREFIX "syncrules/"
#define DEFAULT_FOLDER "rules/"

static const char *target_folder(struct arena *arena, const struct product *product)
{
    if (!product->path.len)
        return str_printf(arena, DEFAULT_FOLDER "%.*s", STR_ARG(product->name)).ptr;
    str_vec names = {0};
    for (struct str name, rest = product->path; str_next(&name, &rest, '/');)
        if (name.len && !str_is(name, "."))
            VEC_PUSH(arena, &names, name);
    return str_join(arena, &names, "/").ptr;
}

static const char *commit_message(struct arena *arena, const struct migration *migration,
                                  const struct product *product)
{
    return str_printf(arena,
                      "Add the etcd-sync rules of %.*s\n\n"
                      "They move here so that they can change without an etcd-sync release.\n"
                      "Every installation needs them before it gets the cleaned chart.\n\n"
                      "Moved-from: %s\n",
                      STR_ARG(product->name), origin_text(arena, migration).ptr)
        .ptr;
}

/* Adds a file, unless the base has one of that name without the mark, which is then someone
 * else's. 1 if it was added, 0 if not, -1 on an error. */
static int add_file(struct branch *branch, struct arena *arena, struct file_content file,
                    struct str mark, struct diags *diags)
{
    struct tree_entry entry;
    struct str present = mark;
    if (revision_find(&entry, arena, &branch->base, file.path, diags) < 0 ||
        (entry.type == TREE_FILE &&
         revision_read(&present, arena, &branch->base, file.path, diags) < 0))
        return -1;
    if (!str_contains(present, mark))
        return 0;
    VEC_PUSH(arena, &branch->files, file);
    return 1;
}

/* People add to a kustomization.yaml and a tests.yaml, so only missing ones are written. */
static int add_companion(struct branch *branch, struct arena *arena, struct file_content file,
                         struct diags *diags)
{
    int added = add_file(branch, arena, file, file.content, diags);
    if (added == 0) {
        diag_warning(diags, (struct location){branch->repo_name}, "file-kept",
                     "'%s' exists already, and the branch '%s' leaves it as it is", file.path,
                     branch->name);
        diag_set_fix(diags, "merge it by hand with the one in the output folder");
    }
    return added < 0 ? -1 : 0;
}

/* A file that the plan needs as it is. */
static int add_own(struct branch *branch, struct arena *arena, const struct product *product,
                   struct file_content file, struct str mark, struct diags *diags)
{
    int added = add_file(branch, arena, file, mark, diags);
    if (added != 0)
        return added < 0 ? -1 : 0;
    diag_error(diags, (struct location){branch->repo_name}, "foreign-file",
               "'%s' exists already, and holds no etcd-sync rules", file.path);
    return diag_fix(diags, "give %.*s another 'path' in products.yaml", STR_ARG(product->name));
}

static int add_chart(struct branch *branch, struct arena *arena, const struct migration *migration,
                     const struct product *product, struct diags *diags)
{
    const char *folder = path_join(arena, target_folder(arena, product), PRODUCT_CHART_FOLDER);
    out_file_vec files = emit_product_chart(arena, migration, product);
    int status = 0;
    VEC_EACH (const struct file_content, each, &files) {
        struct file_content file = {path_join(arena, folder, each->path), each->content};
        struct str mark = str_is(str_of(each->path), "values.yaml") ? STR(CHART_VALUES_TITLE)
                                                                    : STR(LABEL_ENABLED);
        /* Its owners count the versions. */
        status |= str_is(str_of(each->path), "Chart.yaml")
                      ? add_companion(branch, arena, file, diags)
                      : add_own(branch, arena, product, file, mark, diags);
    }
    return status;
}

/* A chart gets no kustomization.yaml, which would deploy one rendering to every site. */
static int add_files(struct branch *branch, struct arena *arena, const struct migration *migration,
                     const struct product *product, struct diags *diags)
{
    const char *folder = target_folder(arena, product);
    struct file_content configmaps = {path_join(arena, folder, "configmap.yaml"),
                                      emit_configmaps(arena, migration, product)};
    struct file_content kustomization = {path_join(arena, folder, "kustomization.yaml"),
                                         emit_kustomization(arena)};
    struct file_content tests = {path_join(arena, folder, "tests.yaml"),
                                 emit_tests(arena, product)};
    if (add_own(branch, arena, product, configmaps, STR(LABEL_ENABLED), diags) < 0 ||
        (product->ship == SHIP_HELM ? add_chart(branch, arena, migration, product, diags)
                                    : add_companion(branch, arena, kustomization, diags)) < 0)
        return -1;
    return add_companion(branch, arena, tests, diags);
}

static int find_base(struct branch *branch, struct arena *arena, const branch_vec *earlier,
                     const char *rev, struct diags *diags)
{
    VEC_EACH (const struct branch, other, earlier)
        if (strcmp(other->repo_name, branch->repo_name) == 0)
            return repo_resolve(&branch->base, other->base.repo, rev, diags);
    struct repo *repo;
    if (repo_open(&repo, arena, branch->repo_name, diags) < 0)
        return -1;
    return repo_resolve(&branch->base, repo, rev, diags);
}

int product_branches(branch_vec *out, struct arena *arena, const struct migration *migration,
                     const struct product *only, const struct branch_defaults *defaults,
                     struct diags *diags)
{
    VEC_EACH (const struct product, product, &migration->products) {
        if (!migration->proved || !is_emitted(product, only))
            continue;
        struct branch branch = {
            .repo_name = product->repo.len ? str_copy(arena, product->repo).ptr : defaults->repo,
            .name = str_printf(arena, BRANCH_PREFIX "%.*s", STR_ARG(product->name)).ptr,
            .message = commit_message(arena, migration, product),
        };
        if (find_base(&branch, arena, out, product->repo.len ? "HEAD" : defaults->rev, diags) < 0 ||
            add_files(&branch, arena, migration, product, diags) < 0)
            return -1;
        VEC_PUSH(arena, out, branch);
    }
    return branches_check(out, diags);
}
