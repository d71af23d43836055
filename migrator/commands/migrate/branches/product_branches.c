#include "commands/migrate/branches/product_branches.h"

#include "base/file.h"
#include "emit/manifests.h"
#include "emit/team_files.h"
#include "folders/kustomize.h"
#include "input/manifest.h"
#include "migration/planned_lines.h"
#include "pages/wording.h"
#include "rules/marks.h"
#include "ship/chart_files.h"

#define TRIAL_NAME "syncrules-trial"
#define OWN_MANIFEST "configmap.yaml"
#define GUEST_MANIFEST "etcd-sync-rules.yaml" /* among a team's own manifests */

struct writer {
    struct arena *arena;
    struct diags *diags;
    const struct migration *migration;
    const struct product *product;
    struct team_repo repo;
    struct branch *branch;
};

static int open_base(struct writer *writer, const struct input_options *input)
{
    const struct product *product = writer->product;
    struct branch *branch = writer->branch;
    struct repo *repo;
    *branch = (struct branch){
        .repo_name = product->repo.len ? product->repo.ptr : input_repo(input), .may_update = true};
    writer->repo = (struct team_repo){{writer->arena, &branch->base}, ""};
    if (repo_open(&repo, writer->arena, branch->repo_name, writer->diags) < 0)
        return -1;
    return repo_resolve(&branch->base, repo, product->repo.len ? "HEAD" : input_rev(input),
                        writer->diags);
}

static struct location place_of(const struct writer *writer, const char *path)
{
    return (struct location){
        str_printf(writer->arena, "%s:%s", writer->branch->repo_name, path).ptr};
}

static struct file_content *pending(const struct writer *writer, const char *path)
{
    VEC_EACH (struct file_content, file, &writer->branch->files)
        if (strcmp(file->path, path) == 0)
            return file;
    return NULL;
}

/* What the base has there; a NULL text if nothing. */
static int read_base(struct str *out, const struct writer *writer, const char *path)
{
    struct tree_entry entry;
    *out = (struct str){0};
    if (tree_find(&entry, &writer->repo.tree, path, writer->diags) < 0)
        return -1;
    return entry.type == TREE_FILE
               ? tree_read(out, writer->arena, &writer->repo.tree, path, writer->diags)
               : 0;
}

static void put(const struct writer *writer, const char *path, struct str content)
{
    if (!pending(writer, path))
        VEC_PUSH(writer->arena, &writer->branch->files, (struct file_content){path, content});
}

/* Rules are held to the proof. This is for what else a team may have added to our file. */
static bool is_teams_line(struct str line)
{
    bool is_ours = str_contains(line, STR("syncrules")) || str_contains(line, STR("etcd-sync")) ||
                   str_contains(line, STR("uard")) || str_contains(line, STR(".txt"));
    return !is_ours && (str_starts(line, STR("#")) || str_starts(line, STR("{{")) ||
                        (!str_starts(line, STR("/")) && str_contains(line, STR(": "))));
}

static int check_edits_kept(const struct writer *writer, const char *path, struct str present,
                            struct str content)
{
    struct location loc = place_of(writer, path);
    for (struct str line; str_next(&line, &present, '\n');) {
        loc.line++;
        if (!is_teams_line(str_trim(line)) || str_contains(content, str_trim(line)))
            continue;
        int status =
            diag_risk(writer->diags, loc, "edited-output", "the branch would erase this line");
        diag_set_fix(writer->diags, "give each site's dump with --cluster if the line is deployed; "
                                    "or else leave this product out with --only");
        return status;
    }
    return 0;
}

/* Gives 1 if that changes the base, or 0. */
static int put_rules(const struct writer *writer, const char *path, struct str content)
{
    struct str present;
    if (read_base(&present, writer, path) < 0)
        return -1;
    put(writer, path, content);
    if (!present.ptr)
        return 1;
    if (str_contains(present, STR(LABEL_ENABLED)))
        return check_edits_kept(writer, path, present, content) < 0 ? -1
                                                                    : !str_eq(present, content);
    diag_error(writer->diags, place_of(writer, path), "foreign-file",
               "this file exists already, and holds no etcd-sync rules");
    return diag_fix(writer->diags, "give %s another 'path' or 'name' in " PRODUCTS_FILE,
                    writer->product->name.ptr);
}

/* People add to their tests, so a file that is there stays. */
static int put_tests(const struct writer *writer, const char *folder)
{
    const char *path = path_join(writer->arena, folder, "tests.yaml");
    struct str present, tests = emit_tests(writer->arena, writer->product);
    if (read_base(&present, writer, path) < 0)
        return -1;
    if (!present.ptr)
        put(writer, path, tests);
    else if (!str_eq(present, tests))
        diag_note(writer->diags, place_of(writer, path), "file-kept",
                  "this file stays as it is; the plan's own tests are in the output folder");
    return 0;
}

/* Gives 1 if the file changes, or 0. */
static int put_defaults(const struct writer *writer, const char *path, const struct chart *baseline)
{
    struct arena *arena = writer->arena;
    const struct product *product = writer->product;
    struct set_file values = {str_of(place_of(writer, path).file)};
    struct str present, clash;
    if (read_base(&present, writer, path) < 0)
        return -1;
    values.bytes = present.ptr ? present : STR("");
    for (size_t i = product->chart_values.count; i-- > 0;)
        if (values_complete(&values.bytes, arena, values.path.ptr, product->chart_values.items[i],
                            writer->diags) < 0)
            return -1;
    struct str text =
        lines_template(arena, writer->migration, product_lines(arena, writer->migration, product));
    if (chart_changed_default(&clash, arena, baseline, text, &values, writer->diags) < 0)
        return -1;
    if (clash.len) {
        diag_error(writer->diags, place_of(writer, path), "default-clash",
                   "the rules of %s use the value '%.*s', which has another default here than in "
                   "etcd-sync's chart",
                   product->name.ptr, STR_ARG(clash));
        return diag_fix(writer->diags,
                        "give both the same default, or rename one of the two values");
    }
    if (str_eq(values.bytes, present))
        return 0;
    put(writer, path, values.bytes);
    return 1;
}

/* A subchart keeps its version, which its parent may pin. */
static int put_in_chart(const struct writer *writer, const char *folder, const char *deployed,
                        const struct chart *baseline)
{
    struct arena *arena = writer->arena;
    const struct product *product = writer->product;
    const char *metadata = path_join(arena, folder, "Chart.yaml");
    struct str bytes;
    if (read_base(&bytes, writer, metadata) < 0)
        return -1;
    if (!bytes.ptr) {
        out_file_vec files = emit_product_chart(arena, writer->migration, product);
        VEC_EACH (const struct file_content, file, &files)
            put(writer, path_join(arena, folder, file->path), file->content);
        return 0;
    }
    int changed = product->ship == SHIP_HELM
                      ? put_defaults(writer, path_join(arena, folder, "values.yaml"), baseline)
                      : 0;
    VEC_EACH (const struct planned_configmap, configmap, &product->configmaps) {
        struct file_content template = emit_chart_template(arena, writer->migration, configmap);
        changed |= put_rules(writer, path_join(arena, folder, template.path), template.content);
    }
    metadata = path_join(arena, deployed, "Chart.yaml");
    if (changed <= 0 || read_base(&bytes, writer, metadata) < 0 ||
        chart_raise_version(&bytes, arena, place_of(writer, metadata).file, writer->diags) < 0)
        return changed ? -1 : 0;
    put(writer, metadata, bytes);
    return 0;
}

/* Reads the base's kustomization in that folder. It has no parts if there is none. */
static int read_kustomization(struct kustomization *out, const struct writer *writer,
                              const char *folder)
{
    *out = (struct kustomization){.places = {writer->arena}};
    return folder_has_kustomization(&writer->repo.tree, folder)
               ? kustomization_read(out, &writer->repo.tree, folder, writer->diags)
               : 0;
}

static int list_resource(const struct writer *writer, const struct kustomization *kustomization,
                         const char *path)
{
    struct arena *arena = writer->arena;
    struct part own = kustomization->parts.items[0];
    if (intern_find(&kustomization->places, str_of(path)) != INTERN_ABSENT)
        return 0;
    struct str from = str_printf(arena, "%s%s", kustomization->real_folder,
                                 *kustomization->real_folder ? "/" : "");
    if (kustomization_add_resource(&own.bytes, arena, place_of(writer, own.real).file,
                                   path_way(arena, from, str_of(path)), writer->diags) < 0)
        return -1;
    put(writer, own.real, own.bytes);
    return 0;
}

/* The manifest's name is without what the kustomization puts before it. */
static struct str manifest_text(const struct writer *writer)
{
    struct arena *arena = writer->arena;
    struct str prefixed =
        str_printf(arena, "\n  name: %.*s", STR_ARG(writer->product->name_prefix));
    return str_replace(arena, emit_configmaps(arena, writer->migration, writer->product), prefixed,
                       STR("\n  name: "));
}

/* Gives 1 if the folder is the product's rules alone, or 0. */
static int put_in_kustomization(const struct writer *writer, const char *home, const char *deployed)
{
    struct arena *arena = writer->arena;
    struct kustomization at_home, outer;
    struct str present;
    if (read_kustomization(&at_home, writer, home) < 0 ||
        read_kustomization(&outer, writer, deployed) < 0 ||
        read_base(&present, writer, path_join(arena, home, OWN_MANIFEST)) < 0)
        return -1;
    bool is_bare =
        !outer.parts.count && writer->product->deploy.len; /* and must stay without one */
    bool is_own = (!at_home.parts.count && !is_bare) || str_contains(present, STR(LABEL_ENABLED));
    const char *manifest = path_join(arena, home, is_own ? OWN_MANIFEST : GUEST_MANIFEST);
    if (read_base(&present, writer, manifest) < 0)
        return -1;
    if (str_starts(present, STR(MANIFEST_TITLE)) && /* and so it is some product's */
        !str_starts(str_replace(arena, present, STR("\r"), STR("")),
                    str_printf(arena, MANIFEST_TITLE "%s\n", writer->product->name.ptr)))
        manifest = path_join(
            arena, home, str_printf(arena, "%s-" GUEST_MANIFEST, writer->product->name.ptr).ptr);
    if (put_rules(writer, manifest, manifest_text(writer)) < 0 ||
        (at_home.parts.count && list_resource(writer, &at_home, manifest) < 0) ||
        (outer.parts.count && list_resource(writer, &outer, home) < 0))
        return -1;
    if (!at_home.parts.count && !is_bare)
        put(writer, path_join(arena, home, "kustomization.yaml"), emit_kustomization(arena));
    return is_own && !is_bare;
}

static int put_for_site(const struct writer *writer, const struct planned_site *site,
                        const struct chart *baseline)
{
    struct arena *arena = writer->arena;
    const struct product *product = writer->product;
    const struct team_repo *repo = &writer->repo;
    const char *home = team_repo_path(repo, deployment_home(repo, product, site), site);
    const char *tests = product_own_folder(arena, product).ptr;
    const char *deployed = team_repo_path(repo, deployment_folder(repo, product, site), site);
    if (!product->deploys_chart) {
        int is_own = put_in_kustomization(writer, home, deployed);
        return is_own < 0 ? -1 : put_tests(writer, is_own ? home : tests);
    }
    const char *parent = tree_parent(&repo->tree, home);
    if (!tree_has_file(&repo->tree, home, "Chart.yaml") ||
        (str_ends(str_of(home), STR("/" PRODUCT_CHART_FOLDER)) &&
         tree_has_file(&repo->tree, parent, OWN_MANIFEST))) {
        tests = parent;
        if (put_rules(writer, path_join(arena, parent, OWN_MANIFEST), manifest_text(writer)) < 0)
            return -1;
    }
    return put_in_chart(writer, home, deployed, baseline) < 0 ? -1 : put_tests(writer, tests);
}

int product_branch(branch_vec *branches, struct arena *arena, const struct migration *migration,
                   const struct product *product, const struct chart *baseline,
                   const struct input_options *input, struct diags *diags)
{
    struct branch *out = &branches->items[product - migration->products.items];
    struct writer writer = {
        .arena = arena, .diags = diags, .migration = migration, .product = product, .branch = out};
    if (open_base(&writer, input) < 0)
        return -1;
    /* Two branches of one deployment would edit the same lines, so one starts from the other. */
    for (const struct branch *other = branches->items; other < out; other++)
        if (other->start && other->outcome != BRANCH_NEEDLESS &&
            str_eq(migration->products.items[other - branches->items].deployed,
                   product->deployed) &&
            strcmp(path_real(arena, other->repo_name), path_real(arena, out->repo_name)) == 0)
            out->base = other->own;
    out->name = str_printf(arena, BRANCH_PREFIX "%s", product->name.ptr).ptr;
    out->message =
        str_printf(arena,
                   "Add the etcd-sync rules of %s\n\n"
                   "They move here so that they can change without an etcd-sync release.\n"
                   "Every installation needs them before it gets the cleaned chart.\n\n"
                   "Moved-from: %s\n",
                   product->name.ptr, origin_text(arena, migration).ptr)
            .ptr;
    planned_site_vec sites = deployment_sites(arena, input);
    bool varies =
        str_contains(deployment_folder(&writer.repo, product, sites.items), STR(SITE_IN_PATH));
    for (size_t i = 0; i < (varies ? sites.count : 1); i++)
        if (put_for_site(&writer, &sites.items[i], baseline) < 0)
            return -1;
    return branch_prepare(out, arena, diags);
}

/* Has kustomize build the deployment with one more ConfigMap, to see what becomes of it. */
static int try_names(struct product *product, const struct writer *writer, const char *home,
                     const char *deployed)
{
    struct arena *arena = writer->arena;
    struct kustomization outer, at_home;
    if (read_kustomization(&outer, writer, deployed) < 0 ||
        read_kustomization(&at_home, writer, home) < 0)
        return -1;
    if (!outer.parts.count || outer.only_lists)
        return 0;
    struct part *host = outer.parts.items;
    VEC_EACH (struct part, part, &outer.parts)
        host = at_home.parts.count && strcmp(part->real, at_home.parts.items[0].real) == 0 ? part
                                                                                           : host;
    const char *path =
        path_join(arena, tree_parent(&writer->repo.tree, host->real), TRIAL_NAME ".yaml");
    if (kustomization_add_resource(&host->bytes, arena, place_of(writer, host->real).file,
                                   TRIAL_NAME ".yaml", writer->diags) < 0)
        return -1;
    VEC_PUSH(arena, &outer.parts,
             (struct part){.real = path,
                           .bytes = str_printf(
                               arena,
                               "{apiVersion: v1, kind: ConfigMap, metadata: {name: " TRIAL_NAME
                               ", namespace: '%s', labels: {" LABEL_ENABLED ": 'true'}}}",
                               product->ns.ptr)});
    struct str text;
    configmap_vec built = {0};
    if (kustomize_build(&text, &writer->repo.tree, &outer, writer->diags) < 0 ||
        manifest_parse(&built, arena, text, outer.loc.file, writer->diags) < 0)
        return -1;
    VEC_EACH (const struct configmap, configmap, &built) {
        size_t prefix_len = str_find(configmap->name, STR(TRIAL_NAME));
        if (prefix_len == STR_NOT_FOUND)
            continue;
        if (!str_eq(configmap->ns, product->ns))
            diag_note(writer->diags, place_of(writer, deployed), "deployed-elsewhere",
                      "this puts the ConfigMaps of %s in %s, and not in %s, so the plan does too",
                      product->name.ptr, configmap->ns.ptr, product->ns.ptr);
        product->ns = configmap->ns;
        product->name_prefix = str_slice(configmap->name, 0, prefix_len);
        if (prefix_len)
            product->stem = str_printf(arena, "%.*s%.*s", STR_ARG(product->name_prefix),
                                       STR_ARG(product_stem(product)));
    }
    return 0;
}

/* By the first site. The proof of the branch covers the names of the others. */
static int settle(struct product *product, struct writer *writer, const struct planned_site *site)
{
    const struct team_repo *repo = &writer->repo;
    struct str folder = deployment_folder(repo, product, site);
    const char *deployed = team_repo_path(repo, folder, site);
    struct tree_entry entry;
    if (tree_find(&entry, &repo->tree, deployed, writer->diags) < 0)
        return -1;
    product->deploys_chart = tree_has_file(&repo->tree, deployed, "Chart.yaml") ||
                             (!product->deploy.len && product->ship == SHIP_HELM);
    if (product->deploy.len && entry.type != TREE_FOLDER) {
        diag_error(writer->diags, place_of(writer, deployed), "no-such-path",
                   "%s deploys this folder, which is not committed", product->name.ptr);
        return diag_fix(writer->diags, "correct its 'deploy' in " PRODUCTS_FILE "; " SITE_IN_PATH
                                       " there stands for each of 'sites'");
    }
    const char *home = team_repo_path(repo, deployment_home(repo, product, site), site);
    bool home_is_chart =
        product->ship == SHIP_HELM || tree_has_file(&repo->tree, home, "Chart.yaml");
    if (product->deploy.len &&
        (product->deploys_chart ? !tree_has_file(&repo->tree, home, "Chart.yaml")
                                : home_is_chart)) {
        diag_error(writer->diags, place_of(writer, deployed), "invalid-path",
                   "%s deploys this %s, but its 'ship' or 'path' puts its rules in %s",
                   product->name.ptr, product->deploys_chart ? "chart" : "kustomization",
                   product->deploys_chart ? "no chart" : "a chart");
        return diag_fix(writer->diags, "leave that member out of " PRODUCTS_FILE);
    }
    product->deployed = folder;
    return product->deploys_chart ? 0 : try_names(product, writer, home, deployed);
}

int deployments_settle(struct migration *migration, struct arena *arena,
                       const struct input_options *input, bool all, struct diags *diags)
{
    int status = 0;
    VEC_EACH (struct product, product, &migration->products) {
        struct branch branch;
        struct writer writer = {
            .arena = arena, .diags = diags, .product = product, .branch = &branch};
        if (all || product->deploy.len)
            status |= open_base(&writer, input) < 0
                          ? -1
                          : settle(product, &writer, deployment_sites(arena, input).items);
    }
    return status;
}

int deployments_refuse_earlier(const struct migration *migration, struct arena *arena,
                               const struct input_options *input, struct diags *diags)
{
    VEC_EACH (const struct product, product, &migration->products) {
        struct branch branch;
        struct writer writer = {
            .arena = arena, .diags = diags, .product = product, .branch = &branch};
        if (!product->deploy.len)
            continue;
        if (open_base(&writer, input) < 0)
            return -1;
        const struct planned_site *site = deployment_sites(arena, input).items;
        const char *home =
            team_repo_path(&writer.repo, deployment_home(&writer.repo, product, site), site);
        const char *template =
            str_printf(arena, "templates/%.*s-rules.yaml", STR_ARG(product_stem(product))).ptr;
        bool has_own_folder = str_contains(product->deploy, STR(SITE_IN_PATH));
        if (!tree_has_file(&writer.repo.tree, home,
                           has_own_folder ? OWN_MANIFEST : GUEST_MANIFEST) &&
            !tree_has_file(&writer.repo.tree, home, template))
            continue;
        diag_error(diags, place_of(&writer, home), "earlier-round",
                   "%s deploys rules already, which new manifests would erase", product->name.ptr);
        return diag_fix(diags, "give each site's dump with --cluster");
    }
    return 0;
}
