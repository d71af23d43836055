#include "load/deployment.h"

#include "base/file.h"
#include "folders/kustomization.h"
#include "folders/search.h"
#include "helm/locate.h"
#include "load/baseline.h"
#include "load/sites.h"

#include <assert.h>
#include <unistd.h>

const char *checkout_of(struct arena *arena, const char *folder)
{
    struct repo *repo;
    if (repo_open(&repo, arena, folder, &(struct diags){arena}) < 0 || !repo_work_tree(repo))
        return folder;
    const char *top = path_relative(arena, ".", repo_work_tree(repo));
    return *top ? top : ".";
}

static const char *folder_of_repo(struct arena *arena, const struct product *product,
                                  const struct input_options *input)
{
    if (!product->repo.len)
        return checkout_of(arena, input_repo(input));
    return product->repo.ptr + (str_starts(product->repo, STR("file://")) ? strlen("file://") : 0);
}

int team_repo_on_disk(struct team_repo *out, struct arena *arena, const struct product *product,
                      const struct input_options *input, struct diags *diags)
{
    *out = (struct team_repo){{arena}, folder_of_repo(arena, product, input)};
    if (access(out->top, F_OK) == 0)
        return 0;
    diag_error(diags, (struct location){out->top}, "no-repository",
               "the repository of %s is not here", product->name.ptr);
    return diag_fix(diags, "check it out there, or correct its 'repo' in " PRODUCTS_FILE);
}

static struct str for_site(struct arena *arena, struct str path, const struct planned_site *site)
{
    return site->name.len ? str_replace(arena, path, STR(SITE_IN_PATH), site->name) : path;
}

const char *team_repo_path(const struct team_repo *repo, struct str folder,
                           const struct planned_site *site)
{
    struct arena *arena = repo->tree.arena;
    return str_is(folder, ".") ? repo->top
                               : path_join(arena, repo->top, for_site(arena, folder, site).ptr);
}

struct str deployment_home(const struct team_repo *repo, const struct product *product,
                           const struct planned_site *site)
{
    struct arena *arena = repo->tree.arena;
    struct str start = product->path.len     ? product->path
                       : product->deploy.len ? product->deploy
                                             : product_own_folder(arena, product);
    for (const char *folder = start.ptr;; folder = path_parent(arena, folder)) {
        if (tree_has_file(&repo->tree, team_repo_path(repo, str_of(folder), site), "Chart.yaml") &&
            (product->path.len || !product->deploy.len || folder == start.ptr))
            return str_of(folder);
        if (strcmp(folder, ".") == 0)
            break;
    }
    /* One copy serves the overlays of all sites. */
    if (!product->path.len && str_contains(start, STR(SITE_IN_PATH)) &&
        folder_has_kustomization(&repo->tree, team_repo_path(repo, start, site)))
        start = product_own_folder(arena, product);
    return product->ship == SHIP_HELM ? str_of(path_join(arena, start.ptr, PRODUCT_CHART_FOLDER))
                                      : start;
}

struct str deployment_folder(const struct team_repo *repo, const struct product *product,
                             const struct planned_site *site)
{
    return product->deploy.len ? product->deploy : deployment_home(repo, product, site);
}

planned_site_vec deployment_sites(struct arena *arena, const struct input_options *input)
{
    if (input->products && input->products->sites.count)
        return input->products->sites;
    return (planned_site_vec){ARENA_NEW(arena, struct planned_site), 1, 1};
}

/* A product's own values may lie in its repository, or beside products.yaml. */
static int add_own_values(struct input_options *input, struct arena *arena,
                          const struct product *product, struct str name, struct diags *diags)
{
    assert(input->products);
    const char *theirs = path_join(arena, folder_of_repo(arena, product, input), name.ptr);
    const char *ours = path_from(arena, path_parent(arena, input->products->file), name.ptr);
    bool is_ours = access(ours, F_OK) == 0;
    if (is_ours && access(theirs, F_OK) == 0 &&
        strcmp(path_real(arena, ours), path_real(arena, theirs)) != 0) {
        diag_error(diags, (struct location){input->products->file}, "invalid-path",
                   "the values of %s could be %s or %s", product->name.ptr, theirs, ours);
        return diag_fix(diags, "write the way from this file to the one that is meant, through its "
                               "repository's folder");
    }
    return values_add_file(&input->values, arena, str_of(is_ours ? ours : theirs), diags);
}

static int add_site_values(struct input_options *input, struct arena *arena,
                           const struct planned_site *site, struct diags *diags)
{
    int status = 0;
    VEC_EACH (const struct str, file, &site->value_files)
        status |= values_add_file(&input->values, arena, *file, diags);
    return status;
}

int deployment_options(struct input_options *input, struct arena *arena,
                       const struct product *product, const struct planned_site *site,
                       struct diags *diags)
{
    input->release_ns = product->ns.ptr;
    if (!product->has_values)
        return add_site_values(input, arena, site, diags);
    input->values = (file_set){0};
    input->sets = input->set_strings = (argument_vec){0};
    int status = 0;
    VEC_EACH (const struct str, file, &product->value_files)
        status |= add_own_values(input, arena, product, for_site(arena, *file, site), diags);
    return status;
}

int deployment_find(const char **out, const struct team_repo *repo, const struct product *product,
                    const struct planned_site *site, struct diags *diags)
{
    struct tree_entry entry;
    const char *folder = team_repo_path(repo, deployment_folder(repo, product, site), site);
    if (tree_find(&entry, &repo->tree, folder, diags) < 0)
        return -1;
    str_vec found = {0};
    if (entry.type == TREE_FOLDER) /* an empty one may be a checkout that has failed */
        folder_search(&found, &found, &repo->tree, folder, &(struct diags){repo->tree.arena});
    *out = found.count ? folder : NULL;
    if (*out)
        return 0;
    struct location loc = {tree_label(&repo->tree, folder)};
    int status =
        product->deploy.len
            ? diag_error(diags, loc, "no-such-path",
                         "%s deploys this folder, which is not there or is empty",
                         product->name.ptr)
            : diag_risk(diags, loc, "no-deployment",
                        "%s names no 'deploy', and this folder is not there", product->name.ptr);
    diag_set_fix(diags, "name its chart or kustomization as 'deploy' in " PRODUCTS_FILE
                        "; " SITE_IN_PATH " there stands for each of 'sites'");
    return status;
}

int gather_deployment(struct gathering *gathering, const struct team_repo *repo,
                      const struct product *product, const struct planned_site *site)
{
    const struct input_options *given = gathering->input;
    struct input_options input = *given;
    const char *folder;
    if (deployment_find(&folder, repo, product, site, gathering->diags) < 0 ||
        deployment_options(&input, gathering->arena, product, site, gathering->diags) < 0)
        return -1;
    gathering->input = &input;
    gathering->release = product->name;
    int status = folder ? gather_folder(gathering, &repo->tree, folder) : 0;
    gathering->input = given;
    gathering->release = STR("");
    return status;
}

/* Its own folder if that is checked out, since that leads to its umbrella too. */
static int find_baseline_chart(const char **out, struct arena *arena,
                               const struct input_options *input, struct diags *diags)
{
    const struct file_tree disk = {arena};
    const char *top =
        checkout_of(arena, input->repo ? input->repo : path_parent(arena, input->products->file));
    str_vec files = {0}, charts = {0}, own = {0}, holding = {0};
    struct diags unheard = {arena}; /* other charts are none of our business */
    folder_search(&files, &charts, &disk, top, &unheard);
    VEC_EACH (const struct str, chart, &charts)
        if (tree_has_file(&disk, chart->ptr, "templates/" CHART_FILE_NAME))
            VEC_PUSH(arena, &own, *chart);
    for (size_t i = 0; !own.count && i < charts.count; i++) {
        struct located located;
        if (locate_on_disk(&located, arena, charts.items[i].ptr, CHART_FILE_NAME, &unheard) == 0)
            VEC_PUSH(arena, &holding, charts.items[i]);
    }
    const str_vec *found = own.count ? &own : &holding;
    *out = found->count ? found->items[0].ptr : NULL;
    if (found->count == 1)
        return 0;
    diag_error(diags, (struct location){top},
               found->count ? "several-chart-files" : "no-chart-file",
               "%zu charts here have a template " CHART_FILE_NAME "%s%s", found->count,
               found->count ? ": " : "", str_join(arena, found, ", ").ptr);
    return diag_fix(diags,
                    "keep " PRODUCTS_FILE
                    " in the repository of etcd-sync's one chart, with its dependencies built");
}

static struct str release_identity(const struct team_repo *repo, const struct product *product,
                                   const struct planned_site *site)
{
    struct arena *arena = repo->tree.arena;
    const char *folder = team_repo_path(repo, deployment_folder(repo, product, site), site);
    return str_printf(arena, "%s %d %.*s", path_real(arena, folder), product->has_values,
                      STR_ARG(str_join(arena, &product->value_files, " ")));
}

int gather_site(struct gathering *gathering, const char *name)
{
    struct arena *arena = gathering->arena;
    struct diags *diags = gathering->diags;
    const struct input_options *given = gathering->input;
    struct input_options input = *given;
    const struct planned_site *site;
    const char *chart;
    if (site_find(&site, input.products ? &input.products->sites : &(planned_site_vec){0},
                  str_of(name), diags) < 0)
        return -1;
    if (!site->has_values) {
        diag_error(diags, (struct location){input.products->file}, "values-unknown",
                   "the values of %s are not given", name);
        return diag_fix(diags,
                        "name its files under 'values', or write 'values: []' if it has none");
    }
    if (find_baseline_chart(&chart, arena, given, diags) < 0 ||
        add_site_values(&input, arena, site, diags) < 0)
        return -1;
    gathering->input = &input;
    gathering->ns_is_shared = false; /* each product has its own */
    int status = gather_baseline(gathering, &(struct file_tree){arena}, chart);
    gathering->input = given;
    struct intern seen = {arena}; /* one chart may hold the rules of several products */
    VEC_EACH (const struct product, product, &input.products->list) {
        struct team_repo repo;
        bool is_new = false;
        if (team_repo_on_disk(&repo, arena, product, given, diags) < 0)
            status = -1;
        else
            intern_add(&seen, release_identity(&repo, product, site), &is_new);
        status |= is_new ? gather_deployment(gathering, &repo, product, site) : 0;
    }
    return status;
}
