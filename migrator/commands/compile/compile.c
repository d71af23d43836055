#include "commands/compile/compile.h"

#include "base/file.h"
#include "rollout/observed.h"
#include "rollout/status_patch.h"
#include "snapshot/compile.h"
#include "snapshot/json.h"
#include "stage/stage_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

/* Without the lock, two runs could leave one's snapshot.bin beside the other's snapshot.json. Where
 * folders cannot be locked, each file is still whole. */
static int replace_under_lock(const char *folder, const struct file_content *files, size_t count,
                              struct diags *diags)
{
    int lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock >= 0)
        flock(lock, LOCK_EX);
    int status = file_replace_all(files, count, diags);
    if (lock >= 0)
        close(lock);
    return status;
}

bool snapshot_can_decide(const struct ruleset *set, struct diags *diags)
{
    const struct rule *opaque = ruleset_opaque_rule(set);
    if (!opaque)
        return true;
    diag_note(diags, NO_LOCATION, "no-snapshot",
              "no snapshot was written: without a syntax for kvs lines it could not tell what "
              "'%.*s' matches",
              STR_ARG(opaque->text));
    diag_set_fix(diags, "'eval' and 'test' take the sources themselves, with --rules");
    return false;
}

static int write_snapshots(struct compile_result *out, struct arena *arena, const char *folder,
                           const struct loaded *loaded, struct diags *diags)
{
    struct str separator = snapshot_separator(loaded->kvs_separator);
    struct file_content files[] = {
        {path_join(arena, folder, "snapshot.bin")},
        {path_join(arena, folder, "snapshot.json"),
         snapshot_json_write(arena, &loaded->set, loaded->reading, separator)},
    };
    if (snapshot_compile(&files[0].content, arena, &loaded->set, loaded->reading, separator,
                         diags) < 0 ||
        folder_create(folder, diags) < 0 ||
        replace_under_lock(folder, files, COUNT_OF(files), diags) < 0)
        return -1;
    *out = (struct compile_result){.set = loaded->set,
                                   .binary_path = files[0].path,
                                   .json_path = files[1].path,
                                   .binary_len = files[0].content.len};
    return 0;
}

static int write_patch(struct compile_result *out, struct arena *arena,
                       const struct compile_request *request, const struct source *source,
                       struct diags *diags)
{
    const struct configmap *configmap = source->configmap;
    const char *path =
        path_join(arena, request->status_dir, status_patch_file_name(arena, configmap));
    if (file_replace(path, status_patch_text(arena, source, request->now), diags) < 0)
        return -1;
    VEC_PUSH(arena, &out->patches, (struct written_patch){configmap, path});
    if (!status_patch_is_guarded(configmap)) {
        diag_warning(diags, configmap->loc, "unguarded-patch",
                     "%s has no uid and resourceVersion, so its patch cannot tell if the "
                     "cluster holds another version",
                     source->id.ptr);
        diag_set_fix(diags, "compile what 'kubectl get configmaps -A -o yaml' prints");
    }
    return 0;
}

static bool may_have_had_baseline(const struct compile_request *request,
                                  const struct loaded *loaded, struct str id)
{
    struct input_options input = {.baseline = request->input.baseline};
    struct loaded last;
    VEC_EACH (const struct str, unloaded, &loaded->unloaded)
        if (str_eq(*unloaded, id))
            return true;
    VEC_EACH (const struct source, source, &loaded->sources)
        if (configmap_is_from_cluster(source->configmap))
            return true;
    struct arena scratch = {0}; /* the last snapshot may be as large as the next */
    const char *json = path_join(&scratch, request->output, "snapshot.json"),
               *binary = path_join(&scratch, request->output, "snapshot.bin");
    bool may_have = access(json, F_OK) == 0 || access(binary, F_OK) == 0;
    if (load_snapshot_json(&last, &scratch, &input, json, &(struct diags){&scratch}) !=
        STATUS_BAD_INPUT)
        may_have = ruleset_find(&last.set, id) != NULL;
    arena_release(&scratch);
    return may_have;
}

static int check_risks(struct arena *arena, const struct compile_request *request,
                       const struct loaded *loaded, struct diags *diags)
{
    struct str baseline = baseline_id_or_default(str_of(request->input.baseline));
    require_namespaces(&loaded->sources, diags);
    diags_raise(diags, 0, "as-rendered");
    if (access(path_join(arena, request->output, STAGE_FILE_NAME), F_OK) == 0) {
        diag_risk(diags, (struct location){request->output}, "edited-output",
                  "this folder holds a plan, whose snapshot would be replaced");
        diag_set_fix(diags, "write to another folder");
    }
    if (!ruleset_baseline(&loaded->set) && may_have_had_baseline(request, loaded, baseline)) {
        diag_risk(diags, NO_LOCATION, "no-baseline",
                  "the input lacks the baseline %s, which holds most rules", baseline.ptr);
        diag_set_fix(diags, "give it too; it has no label, so dump without a selector");
    }
    VEC_EACH (const struct source, source, &loaded->sources) {
        struct observed observed = observed_read(arena, source);
        if (source->status != SOURCE_ACCEPTED || observed.status != OBSERVED_REJECTED ||
            observed.staleness.len)
            continue;
        diag_risk(diags, source->configmap->loc, "rejected-on-site",
                  "etcd-sync has rejected %s, so these rules are not in force", source->id.ptr);
        diag_set_fix(diags, "mend it; 'syncrules status' gives the reason");
    }
    return diags_at_risk(diags) ? -1 : 0;
}

enum exit_status compile_sources(struct compile_result *out, struct arena *arena,
                                 const struct compile_request *request, struct diags *diags)
{
    *out = (struct compile_result){0};
    struct loaded loaded;
    enum exit_status status =
        load_sources(&loaded, arena, &request->input, &request->sources, diags);
    if (status == STATUS_BAD_INPUT)
        return status;
    if (status == STATUS_FINDING) {
        diag_note(diags, NO_LOCATION, "no-snapshot",
                  "no snapshot was written, because a source is rejected");
        diag_set_fix(diags, "mend it; or keep its last accepted version with --previous "
                            "snapshot.json; or leave it out with --skip-rejected");
    } else if (check_risks(arena, request, &loaded, diags) < 0) {
        return STATUS_FINDING;
    } else if (!snapshot_can_decide(&loaded.set, diags)) {
        status = STATUS_UNDECIDED;
    } else if (write_snapshots(out, arena, request->output, &loaded, diags) < 0) {
        return STATUS_BAD_INPUT;
    }
    VEC_EACH (const struct str, id, &loaded.unloaded)
        diag_note(diags, NO_LOCATION, "source-unloaded",
                  "%s is unloaded: it was deleted or lost its label, and its rules are gone",
                  id->ptr);
    if (!request->status_dir)
        return status;
    if (folder_create(request->status_dir, diags) < 0)
        return STATUS_BAD_INPUT;
    VEC_EACH (const struct source, source, &loaded.sources)
        if (source->status != SOURCE_UNSELECTED &&
            write_patch(out, arena, request, source, diags) < 0)
            return STATUS_BAD_INPUT;
    return status;
}
