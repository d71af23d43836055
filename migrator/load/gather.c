#include "load/gather.h"

#include "base/file.h"
#include "events/store_reader.h"
#include "events/stored_configmaps.h"
#include "helm/run.h"
#include "input/caps.h"
#include "input/manifest.h"
#include "load/baseline.h"
#include "load/chart_source.h"
#include "snapshot/json.h"

#include <sys/stat.h>

#define GIT_PREFIX "git:"

/* How a file came to be read. */
enum origin { NAMED, FOUND_IN_FOLDER, NAMED_AS_SNAPSHOT };

int refuse_separator(struct diags *diags, const char *snapshot)
{
    diag_error(diags, (struct location){snapshot}, "separator-mismatch",
               "this snapshot was compiled with another kvs separator");
    return diag_fix(diags, "leave out --kvs-separator, or compile the snapshot again");
}

static void add_configmaps(struct gathering *gathering, const configmap_vec *configmaps)
{
    VEC_EACH (const struct configmap, configmap, configmaps)
        VEC_PUSH(gathering->arena, &gathering->configmaps, *configmap);
}

static int add_snapshot(struct gathering *gathering, struct stream *stream)
{
    struct snapshot_json snapshot;
    if (snapshot_json_read(&snapshot, gathering->arena, stream, gathering->diags) < 0)
        return -1;
    /* Any line can be taken as opaque, however it was split before. */
    if (kvs_is_opaque(str_of(gathering->input->kvs_separator)))
        snapshot.kvs_separator = STR(KVS_OPAQUE);
    if (gathering->separator_fixed &&
        !str_eq(snapshot.kvs_separator, gathering->options.kvs_separator))
        return refuse_separator(gathering->diags, stream->file);
    gathering->separator_fixed = true;
    gathering->options.kvs_separator = snapshot.kvs_separator;
    gathering->reading = snapshot.reading;
    if (!gathering->options.baseline_id.len)
        gathering->options.baseline_id = snapshot.baseline_id;
    add_configmaps(gathering, &snapshot.configmaps);
    return 0;
}

/* Beside other SOURCEs, its layers would go missing unseen. */
static int refuse_empty(struct diags *diags, const char *source, const char *what)
{
    int status =
        diag_risk(diags, (struct location){source}, "empty-input", "this SOURCE holds %s", what);
    diag_set_fix(diags, "check its path, and the command that was to write it");
    return status;
}

static int add_stream(struct gathering *gathering, struct stream *stream, enum origin origin)
{
    if (origin == NAMED && !gathering->may_be_new && !stream_want(stream, 1) &&
        stream->state == STREAM_ENDED)
        return refuse_empty(gathering->diags, stream->file, "no text");
    if (origin == NAMED_AS_SNAPSHOT || snapshot_json_recognise(stream))
        return origin == FOUND_IN_FOLDER ? 0 : add_snapshot(gathering, stream);
    if (stream->binary == BINARY_SNAPSHOT) {
        diag_error(gathering->diags, (struct location){stream->file}, "not-a-source",
                   "a binary snapshot is not a SOURCE");
        return diag_fix(gathering->diags, "give the snapshot.json beside it");
    }
    if (stream_is_backup(stream))
        return backup_configmaps_read(&gathering->configmaps, gathering->arena, stream,
                                      &gathering->options, gathering->diags);
    return manifest_read(&gathering->configmaps, gathering->arena, stream, &gathering->options,
                         gathering->diags);
}

static int add_file(struct gathering *gathering, const char *path, enum origin origin)
{
    struct arena scratch = {0};
    struct stream *stream;
    int status = stream_open(&stream, &scratch, path, LIMIT_FILE_LEN, gathering->diags);
    if (status == 0)
        status = add_stream(gathering, stream, origin);
    arena_release(&scratch);
    return status;
}

static int add_blob(struct gathering *gathering, const struct revision *revision, const char *path,
                    enum origin origin)
{
    struct arena scratch = {0};
    struct str bytes;
    const char *label = revision_label(gathering->arena, revision, path);
    int status = revision_read(&bytes, &scratch, revision, path, gathering->diags);
    if (status == 0)
        status = add_stream(gathering, stream_of_bytes(&scratch, bytes, label), origin);
    arena_release(&scratch);
    return status;
}

/* Of the places in which etcd-sync is known to be installed. */
static bool is_usual_namespace(const char *ns)
{
    return word_is_among(str_of(ns), " " BASELINE_NAMESPACE " kube-system ");
}

static bool has_same_place_and_data(const struct configmap *a, const struct configmap *b)
{
    bool is_same = str_eq(a->ns, b->ns) && a->data.count == b->data.count;
    for (size_t i = 0; is_same && i < a->data.count; i++)
        is_same = str_eq(a->data.items[i].value, b->data.items[i].value);
    return is_same;
}

/* A team's --namespace must not move the baseline too, since that would change the layer order. */
static int render_baseline(configmap_vec *out, const struct gathering *gathering,
                           const struct file_tree *tree, const char *path)
{
    struct input_options input = *gathering->input;
    bool is_in_doubt =
        gathering->ns_is_shared && input.release_ns && !is_usual_namespace(input.release_ns);
    if (is_in_doubt && input.baseline)
        input.release_ns = path_parent(gathering->arena, input.baseline);
    if (baseline_render(out, tree, path, &input, gathering->diags) < 0)
        return -1;
    if (!is_in_doubt || input.baseline)
        return 0;
    configmap_vec usual = {0};
    input.release_ns = NULL;
    if (baseline_render(&usual, tree, path, &input, &(struct diags){gathering->arena}) == 0 &&
        has_same_place_and_data(out->items, usual.items))
        return 0;
    diag_error(gathering->diags, out->items[0].loc, "usage",
               "--namespace %s changes the baseline too, but may be meant for another SOURCE",
               gathering->input->release_ns);
    return diag_fix(gathering->diags,
                    "say where etcd-sync is, as in --baseline " BASELINE_NAMESPACE "/%s",
                    out->items[0].name.ptr);
}

int gather_baseline(struct gathering *gathering, const struct file_tree *tree, const char *path)
{
    const char *place = tree_label(tree, path ? path : "");
    if (gathering->baseline_chart) {
        diag_error(gathering->diags, (struct location){place}, "usage",
                   "this is the second of etcd-sync's charts, for one baseline");
        return diag_fix(gathering->diags, "give only the one that the site installs");
    }
    configmap_vec rendered = {0};
    if (render_baseline(&rendered, gathering, tree, path) < 0)
        return -1;
    gathering->baseline_chart =
        tree->revision ? str_printf(gathering->arena, CHART_PREFIX "%s", place).ptr : place;
    gathering->options.baseline_id = configmap_id(gathering->arena, rendered.items);
    add_configmaps(gathering, &rendered);
    return 0;
}

static int add_chart(struct gathering *gathering, const struct file_tree *tree, const char *path)
{
    struct package package;
    struct rendered_chart rendered;
    struct input_options input = *gathering->input;
    struct diags found = diags_aside(gathering->diags);
    bool has_baseline =
        package_load(&package, tree, path, NULL, &found) == 0 && package_has_baseline(&package);
    if (has_baseline && !input.values_are_helms)
        return gather_baseline(gathering, tree, path);
    if (diags_append(gathering->diags, &found) < 0)
        return -1;
    if (has_baseline && !input.release_ns)
        input.release_ns = BASELINE_NAMESPACE;
    if (gathering->chart_yaml.len)
        file_set_find(&package.files, STR("Chart.yaml"))->bytes = gathering->chart_yaml;
    int status = chart_source_render(&rendered, &package,
                                     has_baseline ? STR(HELM_RELEASE_NAME) : gathering->release,
                                     &input, &gathering->options, gathering->diags);
    add_configmaps(gathering, &rendered.configmaps);
    VEC_PUSH(gathering->arena, &gathering->outputs, rendered.output);
    package_list_conditional_rules(&gathering->conditional_rules, &package);
    if (!tree->revision)
        VEC_PUSH(gathering->arena, &gathering->charts, str_of(path));
    return status;
}

static int add_from_tree(struct gathering *gathering, const struct file_tree *tree,
                         const char *path, enum origin origin)
{
    if (str_ends(str_of(path), STR(".tgz")))
        return add_chart(gathering, tree, path);
    if (origin == NAMED && refuse_lone_kustomization(tree, path, gathering->diags) < 0)
        return -1;
    return tree->revision ? add_blob(gathering, tree->revision, path, origin)
                          : add_file(gathering, path, origin);
}

static int add_folder(struct gathering *gathering, const struct file_tree *tree, const char *folder,
                      bool may_be_empty)
{
    struct deployed deployed;
    int status = folder_deployed(&deployed, tree, folder, &gathering->options, gathering->diags);
    size_t count = deployed.files.count + deployed.charts.count + deployed.outputs.count;
    gathering->ns_is_shared |= count > 1;
    if (status == 0 && !may_be_empty && !count)
        return refuse_empty(gathering->diags, tree_label(tree, folder), "no manifest");
    VEC_EACH (const struct str, path, &deployed.files)
        status |= add_from_tree(gathering, tree, path->ptr, FOUND_IN_FOLDER);
    VEC_EACH (const struct str, chart, &deployed.charts)
        status |= add_chart(gathering, tree, chart->ptr);
    VEC_EACH (const struct str, output, &deployed.outputs)
        VEC_PUSH(gathering->arena, &gathering->outputs, *output);
    add_configmaps(gathering, &deployed.built);
    return status;
}

int gather_folder(struct gathering *gathering, const struct file_tree *tree, const char *folder)
{
    return add_folder(gathering, tree, folder, true);
}

static int add_tree_entry(struct gathering *gathering, const struct revision *revision,
                          const char *typed_path)
{
    struct tree_entry entry;
    if (revision_find_typed(&entry, gathering->arena, revision, typed_path, gathering->diags) < 0)
        return -1;
    struct file_tree tree = {gathering->arena, revision};
    if (entry.type == TREE_FILE)
        return add_from_tree(gathering, &tree, entry.path, NAMED);
    if (entry.type == TREE_ABSENT) {
        diag_add(gathering->diags, gathering->may_be_new ? SEVERITY_WARNING : SEVERITY_ERROR,
                 NO_LOCATION, "no-such-path", "revision '%s' has no file or folder '%s'%s",
                 revision->name, typed_path,
                 gathering->may_be_new ? ", so it is taken to hold no rules" : "");
        diag_set_fix(gathering->diags,
                     "unless it is new, give its path from the top of the repository");
        return gathering->may_be_new ? 0 : -1;
    }
    return add_folder(gathering, &tree, entry.path, gathering->may_be_new);
}

static int add_from_git(struct gathering *gathering, const char *argument)
{
    struct arena *arena = gathering->arena;
    struct input_options at = *gathering->input;
    struct revision *revision = ARENA_NEW(arena, struct revision);
    if (source_split(&at, arena, argument, gathering->diags) < 0 ||
        (!gathering->repo &&
         repo_open(&gathering->repo, arena, input_repo(&at), gathering->diags) < 0) ||
        repo_resolve(revision, gathering->repo, at.rev, gathering->diags) < 0)
        return -1;
    return str_starts(str_of(argument), STR(CHART_PREFIX))
               ? gather_baseline(gathering, &(struct file_tree){arena, revision}, at.path)
               : add_tree_entry(gathering, revision, at.path ? at.path : "");
}

static int add_argument(struct gathering *gathering, const char *argument)
{
    if (str_starts(str_of(argument), STR(GIT_PREFIX)) ||
        str_starts(str_of(argument), STR(CHART_PREFIX)))
        return add_from_git(gathering, argument);
    struct file_tree disk = {gathering->arena};
    struct stat info;
    if (strcmp(argument, "-") != 0 && stat(argument, &info) == 0 && S_ISDIR(info.st_mode))
        return add_folder(gathering, &disk, argument, gathering->may_be_new);
    return add_from_tree(gathering, &disk, argument, NAMED);
}

int gather_source(struct gathering *gathering, const char *argument)
{
    size_t first = gathering->configmaps.count;
    int status = add_argument(gathering, argument);
    const char *ns = gathering->input->release_ns;
    for (size_t i = first; i < gathering->configmaps.count; i++) {
        struct configmap *configmap = &gathering->configmaps.items[i];
        if (configmap->ns_missing && ns) /* as in kubectl */
            configmap->ns = str_of(ns);
        configmap->ns_missing &= !ns;
    }
    return status;
}

int gather_snapshot(struct gathering *gathering, const char *path)
{
    return add_file(gathering, path, NAMED_AS_SNAPSHOT);
}
