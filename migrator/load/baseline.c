#include "load/baseline.h"

#include "base/file.h"
#include "input/caps.h"

static str_vec texts_of(struct arena *arena, const argument_vec *arguments)
{
    str_vec texts = {0};
    VEC_EACH (const char *const, argument, arguments)
        VEC_PUSH(arena, &texts, str_of(*argument));
    return texts;
}

int values_add_file(file_set *values, struct arena *arena, struct str path, struct diags *diags)
{
    struct set_file file = {str_copy(arena, path)};
    VEC_UNSHARE(arena, values);
    int status = file_read(&file.bytes, arena, file.path.ptr, LIMIT_FILE_LEN, diags);
    VEC_PUSH(arena, values, file);
    return status;
}

int chart_options_read(struct chart_options *out, struct arena *arena,
                       const struct input_options *input, struct diags *diags)
{
    *out = (struct chart_options){
        .release_ns = str_of(input->release_ns),
        .baseline_id = str_of(input->baseline),
        .kvs_separator = str_of(input->kvs_separator),
        .files_read = input->values,
        .sets = texts_of(arena, &input->sets),
        .set_strings = texts_of(arena, &input->set_strings),
        .assumptions = texts_of(arena, &input->assumptions),
        .rendering_file = input->rendering_file,
        .as_rendered = input->accepted & RISK_AS_RENDERED,
        .from_plan = input->assumes_as_before,
    };
    struct str name = out->baseline_id, ns;
    if (str_next(&ns, &name, '/') && (!is_namespace_name(ns) || !is_object_name(name))) {
        diag_error(diags, NO_LOCATION, "usage", "--baseline cannot read '%s'",
                   out->baseline_id.ptr);
        return diag_fix(diags, "write NAMESPACE/NAME, as in kube-system/" BASELINE_NAME);
    }
    return 0;
}

static int open_revision(struct revision *out, struct arena *arena,
                         const struct input_options *input, const char *name, struct diags *diags)
{
    struct repo *repo;
    if (repo_open(&repo, arena, input_repo(input), diags) < 0)
        return -1;
    return repo_resolve(out, repo, name, diags);
}

/* The input is the baseline whatever its name, but its namespace decides the layer order. */
static int check_identity(const struct input_options *input, const char *file, struct str id,
                          struct diags *diags)
{
    if (!input->baseline || str_is(id, input->baseline))
        return 0;
    diag_error(diags, (struct location){file}, "baseline-mismatch",
               "--baseline names %s, but this is %s", input->baseline, id.ptr);
    return diag_fix(diags, "give the release's namespace with --namespace, or correct --baseline");
}

void input_settle_kvs(struct input_options *input)
{
    if (!input->kvs_separator && !(input->accepted & RISK_KVS_GUESS))
        input->kvs_separator = KVS_OPAQUE;
    input->accepted &= ~(unsigned)RISK_KVS_GUESS;
    input->accepted |= kvs_is_opaque(str_of(input->kvs_separator)) ? 0 : RISK_KVS_GUESS;
}

enum exit_status status_of_chart(int read)
{
    return read == CHART_REJECTED ? STATUS_FINDING : read < 0 ? STATUS_BAD_INPUT : STATUS_OK;
}

enum exit_status baseline_read(struct chart *chart, struct revision *revision, struct arena *arena,
                               const struct input_options *input, const char *file,
                               struct diags *diags)
{
    struct chart_options options;
    *revision = (struct revision){0};
    if (chart_options_read(&options, arena, input, diags) < 0 ||
        (!file && open_revision(revision, arena, input, input_rev(input), diags) < 0))
        return STATUS_BAD_INPUT;
    if (file && (input->rev || input->path)) {
        diag_error(diags, NO_LOCATION, "usage",
                   "--rev and --path read from git, but a FILE is given too");
        diag_set_fix(diags, "leave out either them or '%s'", file);
        return STATUS_BAD_INPUT;
    }
    int read = file ? chart_read_file(chart, arena, file, &options, diags)
                    : chart_read_revision(chart, arena, revision, input->path, &options, diags);
    if (read == 0)
        read = check_identity(input, chart->file, layer_id(arena, chart->ns, chart->name), diags);
    return status_of_chart(read);
}

int source_split(struct input_options *input, struct arena *arena, const char *argument,
                 struct diags *diags)
{
    struct str rest = str_of(argument), form, rev = {0};
    str_next(&form, &rest, ':');
    if (!str_contains(rest, STR(":")) || !str_next(&rev, &rest, ':') || !rev.len) {
        diag_error(diags, NO_LOCATION, "usage", "'%s' is not %.*s:REV:PATH", argument,
                   STR_ARG(form));
        return diag_fix(diags, "name a revision and a path, as in %.*s:main:charts/rules",
                        STR_ARG(form));
    }
    input->rev = str_copy(arena, rev).ptr;
    input->path = rest.len ? rest.ptr : NULL;
    return 0;
}

int baseline_render(configmap_vec *out, const struct file_tree *tree, const char *path,
                    const struct input_options *input, struct diags *diags)
{
    struct chart_options options;
    if (chart_options_read(&options, tree->arena, input, diags) < 0 ||
        chart_render(out, tree->arena, tree->revision, path, &options, diags) < 0)
        return -1;
    return check_identity(input, out->items[0].loc.file, configmap_id(tree->arena, out->items),
                          diags);
}

enum exit_status baseline_read_argument(struct chart *chart, struct arena *arena,
                                        const struct input_options *given, const char *argument,
                                        struct diags *diags)
{
    struct input_options input = *given;
    struct revision revision;
    if (str_starts(str_of(argument), STR(CHART_PREFIX))) {
        if (source_split(&input, arena, argument, diags) < 0)
            return STATUS_BAD_INPUT;
        argument = NULL;
    }
    return baseline_read(chart, &revision, arena, &input, argument, diags);
}
