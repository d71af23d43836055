#include "base/escape.h"
#include "base/file.h"
#include "base/timestamp.h"
#include "cli/baseline.h"
#include "cli/load.h"
#include "cli/terminal.h"
#include "rollout/status_patch.h"
#include "snapshot/compile.h"
#include "snapshot/json.h"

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

static int write_snapshots(struct invocation *run, const struct loaded *loaded)
{
    struct arena *arena = run->arena;
    const char *folder = option_value(run, "output");
    struct file_content files[] = {
        {path_join(arena, folder, "snapshot.bin")},
        {path_join(arena, folder, "snapshot.json"),
         snapshot_json_write(arena, &loaded->set, loaded->reading, loaded->kvs_separator)},
    };
    if (snapshot_compile(&files[0].content, arena, &loaded->set, loaded->reading,
                         loaded->kvs_separator, run->diags) < 0 ||
        folder_create(folder, run->diags) < 0 ||
        replace_under_lock(folder, files, COUNT_OF(files), run->diags) < 0)
        return -1;

    /* Beside kubectl commands this is a comment, so that the output can be piped to sh. */
    size_t layer_count = loaded->set.layers.count, rule_count = ruleset_rule_count(&loaded->set);
    print_line(stdout, COLOUR_NONE, "%sCompiled %zu %s in %zu %s to %s (%zu bytes) and %s",
               option_given(run, "status-dir") ? "# " : "", rule_count,
               plural(rule_count, "rule", "rules"), layer_count,
               plural(layer_count, "layer", "layers"), files[0].path, files[0].content.len,
               files[1].path);
    return 0;
}

static int write_patch(struct invocation *run, const char *folder, const struct source *source,
                       int64_t now)
{
    struct arena *arena = run->arena;
    const struct configmap *configmap = source->configmap;
    const char *path = path_join(arena, folder, status_patch_file_name(arena, configmap));
    if (file_replace(path, status_patch_text(arena, source, now), run->diags) < 0)
        return -1;
    print_line(stdout, COLOUR_NONE,
               "kubectl -n %s patch configmap %s --type merge --field-manager syncrules "
               "--patch-file %s",
               escaped(arena, escape_shell, configmap->ns),
               escaped(arena, escape_shell, configmap->name),
               escaped(arena, escape_shell, str_of(path)));
    if (!status_patch_is_guarded(configmap)) {
        diag_warning(run->diags, configmap->loc, "unguarded-patch",
                     "%s has no uid and resourceVersion, so its patch cannot tell if the "
                     "cluster holds another version",
                     source->id.ptr);
        diag_set_fix(run->diags, "compile what 'kubectl get configmaps -A -o yaml' prints");
    }
    return 0;
}

static int write_patches(struct invocation *run, const struct loaded *loaded, int64_t now)
{
    const char *folder = option_value(run, "status-dir");
    if (folder_create(folder, run->diags) < 0)
        return -1;
    VEC_EACH (const struct source, source, &loaded->sources)
        if (source->status != SOURCE_UNSELECTED && write_patch(run, folder, source, now) < 0)
            return -1;
    return 0;
}

static enum exit_status run_compile(struct invocation *run)
{
    bool with_patches = option_given(run, "status-dir");
    int64_t now = 0;
    if (with_patches && timestamp_now(&now, run->diags) < 0)
        return STATUS_BAD_INPUT;
    struct loaded loaded;
    enum exit_status status = load_sources(&loaded, run, &run->operands);
    if (status == STATUS_BAD_INPUT)
        return status;
    if (status == STATUS_FINDING) {
        diag_note(run->diags, NO_LOCATION, "no-snapshot",
                  "no snapshot was written, because a source is rejected");
        diag_set_fix(run->diags, "mend it; or keep its last accepted version with --previous "
                                 "snapshot.json; or leave it out with --skip-rejected");
    } else if (write_snapshots(run, &loaded) < 0) {
        return STATUS_BAD_INPUT;
    }
    VEC_EACH (const struct str, id, &loaded.unloaded)
        diag_warning(run->diags, NO_LOCATION, "source-unloaded",
                     "%s is unloaded: it was deleted or lost its label, and its rules are gone",
                     id->ptr);
    return with_patches && write_patches(run, &loaded, now) < 0 ? STATUS_BAD_INPUT : status;
}

static const struct option compile_options[] = {
    {"output", "DIR", "where snapshot.bin and snapshot.json go", .letter = 'o', .required = true},
    {"status-dir", "DIR",
     "write each source's status annotations there as a merge patch, and print the kubectl "
     "commands that apply them"},
    {0},
};

const struct command cmd_compile = {
    .name = "compile",
    .operands = "SOURCE...",
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .summary = "write snapshot.bin and snapshot.json",
    .description =
        "Validates the sources, orders them into layers, and writes the snapshot that libsyncrules "
        "maps, with its readable twin. The same rules always give the same bytes. Both files are "
        "written in full before either replaces the old one, by rename.\n\n"
        "A rejected source stops it with status 1, unless --previous or --skip-rejected says what "
        "applies instead. Status patches are written either way; SOURCE_DATE_EPOCH sets their "
        "time.",
    .examples = "# The chart's baseline and the products' rules, straight from git\n"
                "syncrules compile chart:main:chart git:main:rules -o out\n"
                "# Follow a cluster: a broken update keeps its last accepted version\n"
                "kubectl get configmaps -A -o yaml > cluster.yaml\n"
                "syncrules compile cluster.yaml -o out --previous out/snapshot.json "
                "--status-dir patches\n",
    .options = {compile_options, source_options, reading_options, chart_options},
    .run = run_compile,
};
