#include "cli/baseline.h"

#include "base/file.h"
#include "input/caps.h"
#include "owners/owners.h"

#include <unistd.h>

const struct option baseline_options[] = {
    {"repo", "PATH", "the chart's git repository, a path or a file:// URL (default: .)"},
    {"rev", "REV", "the revision to read (default: HEAD)"},
    {"path", "PATH", "the chart file, or its folder, in the repository (default: search it)"},
    {"products", "FILE", "who owns what (default: guess from API groups)"},
    {0},
};

const struct option chart_options[] = {
    {"namespace", "NS", "the Helm release's namespace (default: " BASELINE_NAMESPACE ")", 'n'},
    {"values", "FILE", "values over the chart's own, as in Helm", .repeatable = true},
    {"set", "KEY=VALUE", "a value over those, as in Helm", .repeatable = true},
    {"assume", "SWITCH=BOOL", "fix a switch, which frees the lines under it to move",
     .repeatable = true},
    {"rendered", "FILE", "the output of 'helm template', for a template that needs Helm"},
    {0},
};

static str_vec option_texts(const struct invocation *run, const char *name)
{
    str_vec texts = {0};
    argument_vec values = option_values(run, name);
    for (size_t i = 0; i < values.count; i++)
        VEC_PUSH(run->arena, &texts, str_of(values.items[i]));
    return texts;
}

static int read_options(struct chart_options *out, struct invocation *run)
{
    *out = (struct chart_options){
        .release_ns = str_of(option_value(run, "namespace")),
        .baseline_id = str_of(option_value(run, "baseline")),
        .kvs_separator = str_of(option_value(run, "kvs-separator")),
        .sets = option_texts(run, "set"),
        .assumptions = option_texts(run, "assume"),
        .rendered = option_value(run, "rendered"),
    };
    struct str name = out->baseline_id, ns;
    if (str_next(&ns, &name, '/') && (!is_namespace_name(ns) || !is_object_name(name))) {
        diag_error(run->diags, NO_LOCATION, "usage", "--baseline cannot read '%s'",
                   out->baseline_id.ptr);
        return diag_fix(run->diags, "write NAMESPACE/NAME, as in kube-system/" BASELINE_NAME);
    }
    argument_vec files = option_values(run, "values");
    for (size_t i = 0; i < files.count; i++)
        if (chart_merge_values(&out->values, run->arena, files.items[i], run->diags) < 0)
            return -1;
    return 0;
}

static int open_revision(struct revision *out, struct invocation *run, const char *name)
{
    const char *where = option_value(run, "repo");
    struct repo *repo;
    if (repo_open(&repo, run->arena, where ? where : ".", run->diags) < 0)
        return -1;
    return repo_resolve(out, repo, name ? name : "HEAD", run->diags);
}

/* The input is the baseline whatever its name, but its namespace decides the layer order. */
static void check_identity(struct invocation *run, const char *file, struct str ns, struct str name)
{
    const char *wanted = option_value(run, "baseline");
    struct str id = layer_id(run->arena, ns, name);
    if (!wanted || str_is(id, wanted))
        return;
    diag_warning(run->diags, (struct location){file}, "baseline-mismatch",
                 "--baseline names %s, but this is %s, and is ordered among the layers as that",
                 wanted, id.ptr);
    diag_set_fix(run->diags,
                 "give the release's namespace with --namespace, or correct --baseline");
}

/* Leaves revision->repo NULL for a plain file. */
static int read_chart(struct chart *chart, struct revision *revision, struct invocation *run)
{
    struct chart_options options;
    *revision = (struct revision){0};
    if (read_options(&options, run) < 0)
        return -1;
    if (!run->operands.count) {
        if (open_revision(revision, run, option_value(run, "rev")) < 0)
            return -1;
        return chart_read_revision(chart, run->arena, revision, option_value(run, "path"), &options,
                                   run->diags);
    }
    if (option_given(run, "rev") || option_given(run, "path")) {
        diag_error(run->diags, NO_LOCATION, "usage",
                   "--rev and --path read from git, but a FILE is given too");
        return diag_fix(run->diags, "leave out either them or '%s'", run->operands.items[0]);
    }
    return chart_read_file(chart, run->arena, run->operands.items[0], &options, run->diags);
}

static int read_products(struct products *out, struct invocation *run, const char *file)
{
    struct str bytes;
    if (file_read(&bytes, run->arena, file, LIMIT_FILE_LEN, run->diags) < 0)
        return -1;
    return products_parse(out, run->arena, bytes, file, run->diags);
}

static void infer_products(struct products *out, struct invocation *run,
                           const struct migration *migration)
{
    products_infer(out, run->arena, migration);
    if (option_given(run, "draft") || access("products.yaml", F_OK) != 0)
        return;
    diag_note(run->diags, (struct location){"products.yaml"}, "products-not-read",
              "this file is not read, and the products are guessed");
    diag_set_fix(run->diags, "add --products products.yaml");
}

int baseline_take_inventory(struct migration *migration, struct chart *chart,
                            struct invocation *run)
{
    const char *products_file = option_value(run, "products");
    struct revision revision;
    struct products products;
    int status = read_chart(chart, &revision, run);
    if (products_file && read_products(&products, run, products_file) < 0)
        return -1;
    if (status < 0)
        return status;

    check_identity(run, chart->file, chart->ns, chart->name);
    migration_start(migration, run->arena, chart);
    if (!products_file)
        infer_products(&products, run, migration);
    struct history history;
    if (revision.repo) {
        migration->commit = str_copy(run->arena, str_of(revision.commit));
        history_read(&history, run->arena, &revision, chart->path.ptr, chart->root,
                     migration->release_ns);
    }
    return owners_assign(migration, run->arena, &products, revision.repo ? &history : NULL,
                         run->diags);
}

int baseline_read_source(struct configmap *out, struct invocation *run, const char *rev_and_path)
{
    struct str path = str_of(rev_and_path), name = {0};
    struct chart_options options;
    struct revision revision;
    str_next(&name, &path, ':');
    if (!name.len || name.len == strlen(rev_and_path)) {
        diag_error(run->diags, NO_LOCATION, "usage", "'chart:%s' lacks a revision or a path",
                   rev_and_path);
        return diag_fix(run->diags, "write chart:REV:PATH, as in chart:HEAD:charts/etcd-sync");
    }
    if (read_options(&options, run) < 0 ||
        open_revision(&revision, run, str_copy(run->arena, name).ptr) < 0)
        return -1;
    int status = chart_render_revision(out, run->arena, &revision, path.len ? path.ptr : NULL,
                                       &options, run->diags);
    if (status == 0)
        check_identity(run, out->loc.file, out->ns, out->name);
    return status;
}
