#include "load/gather.h"

#include "events/store_reader.h"
#include "events/stored_configmaps.h"
#include "input/caps.h"
#include "input/manifest.h"
#include "input/unrendered.h"
#include "load/baseline.h"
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
    VEC_EACH (const struct configmap, configmap, &snapshot.configmaps)
        VEC_PUSH(gathering->arena, &gathering->configmaps, *configmap);
    return 0;
}

static int add_stream(struct gathering *gathering, struct stream *stream, enum origin origin)
{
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

static int add_from_tree(struct gathering *gathering, const struct file_tree *tree,
                         const char *path, enum origin origin)
{
    if (origin == NAMED && refuse_lone_kustomization(tree, path, gathering->diags) < 0)
        return -1;
    return tree->revision ? add_blob(gathering, tree->revision, path, origin)
                          : add_file(gathering, path, origin);
}

static int add_folder(struct gathering *gathering, const struct file_tree *tree, const char *folder)
{
    struct deployed deployed;
    int status = folder_deployed(&deployed, tree, folder, &gathering->options, gathering->diags);
    VEC_EACH (const struct str, path, &deployed.files)
        status |= add_from_tree(gathering, tree, path->ptr, FOUND_IN_FOLDER);
    VEC_EACH (const struct unread_chart, chart, &deployed.charts)
        VEC_PUSH(gathering->arena, &gathering->unread_charts, *chart);
    VEC_EACH (const struct configmap, configmap, &deployed.built)
        VEC_PUSH(gathering->arena, &gathering->configmaps, *configmap);
    return status;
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
    return add_folder(gathering, &tree, entry.path);
}

static int add_from_git(struct gathering *gathering, const char *rev_and_path)
{
    const char *colon = strchr(rev_and_path, ':');
    if (!colon || colon == rev_and_path) {
        diag_error(gathering->diags, NO_LOCATION, "usage", "'" GIT_PREFIX "%s' is not git:REV:PATH",
                   rev_and_path);
        return diag_fix(gathering->diags, "name a revision and a path, as in git:main:rules");
    }
    if (!gathering->repo && repo_open(&gathering->repo, gathering->arena,
                                      input_repo(gathering->input), gathering->diags) < 0)
        return -1;
    struct str name = {rev_and_path, (size_t)(colon - rev_and_path)};
    struct revision revision;
    if (repo_resolve(&revision, gathering->repo, str_copy(gathering->arena, name).ptr,
                     gathering->diags) < 0)
        return -1;
    return add_tree_entry(gathering, &revision, colon + 1);
}

static int add_chart(struct gathering *gathering, const char *rev_and_path)
{
    if (gathering->baseline_from_chart) {
        diag_error(gathering->diags, NO_LOCATION, "usage",
                   "two charts are given, for one baseline");
        return diag_fix(gathering->diags, "give one " CHART_PREFIX "REV:PATH");
    }
    configmap_vec rendered = {0};
    if (baseline_read_source(&rendered, gathering->arena, gathering->input, rev_and_path,
                             gathering->diags) < 0)
        return -1;
    gathering->baseline_from_chart = true;
    gathering->options.baseline_id = configmap_id(gathering->arena, rendered.items);
    VEC_EACH (const struct configmap, configmap, &rendered)
        VEC_PUSH(gathering->arena, &gathering->configmaps, *configmap);
    return 0;
}

static int add_argument(struct gathering *gathering, const char *argument)
{
    if (str_starts(str_of(argument), STR(GIT_PREFIX)))
        return add_from_git(gathering, argument + strlen(GIT_PREFIX));
    if (str_starts(str_of(argument), STR(CHART_PREFIX)))
        return add_chart(gathering, argument + strlen(CHART_PREFIX));
    struct file_tree disk = {gathering->arena};
    struct stat info;
    if (strcmp(argument, "-") != 0 && stat(argument, &info) == 0 && S_ISDIR(info.st_mode))
        return add_folder(gathering, &disk, argument);
    return add_from_tree(gathering, &disk, argument, NAMED);
}

int gather_source(struct gathering *gathering, const char *argument)
{
    size_t first = gathering->configmaps.count;
    int status = add_argument(gathering, argument);
    for (size_t i = first; i < gathering->configmaps.count; i++)
        warn_of_variables(&gathering->configmaps.items[i], gathering->diags);
    return status;
}

int gather_snapshot(struct gathering *gathering, const char *path)
{
    return add_file(gathering, path, NAMED_AS_SNAPSHOT);
}
