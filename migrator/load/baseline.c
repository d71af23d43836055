#include "load/baseline.h"

#include <unistd.h>

static str_vec texts_of(struct arena *arena, const argument_vec *arguments)
{
    str_vec texts = {0};
    VEC_EACH (const char *const, argument, arguments)
        VEC_PUSH(arena, &texts, str_of(*argument));
    return texts;
}

/* As in Helm, one --values may name several files. */
static str_vec files_of(struct arena *arena, const argument_vec *arguments)
{
    str_vec files = {0};
    VEC_EACH (const char *const, argument, arguments) {
        char separator = access(*argument, F_OK) == 0 ? (char)0 : ',';
        for (struct str rest = str_of(*argument), file; str_next(&file, &rest, separator);)
            VEC_PUSH(arena, &files, str_copy(arena, file));
    }
    return files;
}

int chart_options_read(struct chart_options *out, struct arena *arena,
                       const struct input_options *input, struct diags *diags)
{
    *out = (struct chart_options){
        .release_ns = str_of(input->release_ns),
        .baseline_id = str_of(input->baseline),
        .kvs_separator = str_of(input->kvs_separator),
        .value_files = files_of(arena, &input->values),
        .sets = texts_of(arena, &input->sets),
        .set_strings = texts_of(arena, &input->set_strings),
        .assumptions = texts_of(arena, &input->assumptions),
        .rendered = input->rendered,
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
static void check_identity(const struct input_options *input, const char *file, struct str id,
                           struct diags *diags)
{
    const char *wanted = input->baseline;
    if (!wanted || str_is(id, wanted))
        return;
    diag_warning(diags, (struct location){file}, "baseline-mismatch",
                 "--baseline names %s, but this is %s, and is ordered among the layers as that",
                 wanted, id.ptr);
    diag_set_fix(diags, "give the release's namespace with --namespace, or correct --baseline");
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
        check_identity(input, chart->file, layer_id(arena, chart->ns, chart->name), diags);
    return status_of_chart(read);
}

static int split_source(struct input_options *input, struct arena *arena, const char *rev_and_path,
                        struct diags *diags)
{
    const char *colon = strchr(rev_and_path, ':');
    if (!colon || colon == rev_and_path) {
        diag_error(diags, NO_LOCATION, "usage", "'" CHART_PREFIX "%s' lacks a revision or a path",
                   rev_and_path);
        return diag_fix(diags, "write chart:REV:PATH, as in chart:HEAD:charts/etcd-sync");
    }
    input->rev = str_copy(arena, (struct str){rev_and_path, (size_t)(colon - rev_and_path)}).ptr;
    input->path = colon[1] ? colon + 1 : NULL;
    return 0;
}

int baseline_read_source(configmap_vec *out, struct arena *arena, const struct input_options *input,
                         const char *rev_and_path, struct diags *diags)
{
    struct input_options at = *input;
    struct chart_options options;
    struct revision revision;
    if (split_source(&at, arena, rev_and_path, diags) < 0 ||
        chart_options_read(&options, arena, input, diags) < 0 ||
        open_revision(&revision, arena, input, at.rev, diags) < 0)
        return -1;
    int status = chart_render_revision(out, arena, &revision, at.path, &options, diags);
    if (status == 0)
        check_identity(input, out->items[0].loc.file, configmap_id(arena, out->items), diags);
    return status;
}

enum exit_status baseline_read_argument(struct chart *chart, struct arena *arena,
                                        const struct input_options *given, const char *argument,
                                        struct diags *diags)
{
    struct input_options input = *given;
    struct revision revision;
    if (str_starts(str_of(argument), STR(CHART_PREFIX))) {
        if (split_source(&input, arena, argument + strlen(CHART_PREFIX), diags) < 0)
            return STATUS_BAD_INPUT;
        argument = NULL;
    }
    return baseline_read(chart, &revision, arena, &input, argument, diags);
}
