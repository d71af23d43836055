#include "workflow/audit.h"

#include "load/dumps.h"

#include <sys/stat.h>

struct inputs {
    struct backup backups[ROLE_COUNT];
    struct monitor_report monitor;
    const char *monitor_file;
};

static int read_monitor(struct inputs *inputs, struct arena *arena, struct stream *stream,
                        struct diags *diags)
{
    inputs->monitor_file = stream->file;
    return monitor_read(&inputs->monitor, arena, stream, diags);
}

static int read_primary(struct inputs *inputs, struct arena *arena,
                        const struct audit_request *request, struct diags *diags)
{
    struct backup *backup = &inputs->backups[PRIMARY];
    struct stream *stream;
    if (stream_open(&stream, arena, request->primary, STREAM_NO_LIMIT, diags) < 0)
        return -1;
    if (monitor_recognise(stream)) {
        diag_error(diags, (struct location){stream->file}, "usage",
                   "this is the monitor's check, and not a backup");
        return diag_fix(diags, "give the primary's backup, and this file with --monitor");
    }
    if (backup_read(backup, arena, stream, request->watcher, diags) < 0)
        return -1;
    VEC_EACH (const struct record, record, &backup->store.records)
        if (record->key.len && record->key.ptr[0] == '/')
            return 0;
    diag_error(diags, (struct location){backup->file}, "no-events", "this holds no cluster's keys");
    return diag_fix(diags, "give what 'etcdctl snapshot save' writes, or what "
                           "'etcdctl get / --prefix -w json' prints");
}

/* The monitor's check is all that some operators have of their standby, so it may stand for it. */
static int read_standby(struct inputs *inputs, struct arena *arena,
                        const struct audit_request *request, struct diags *diags)
{
    struct stream *stream;
    if (stream_open(&stream, arena, request->standby, STREAM_NO_LIMIT, diags) < 0)
        return -1;
    if (!request->monitor && monitor_recognise(stream))
        return read_monitor(inputs, arena, stream, diags);
    if (!stream->read_len) {
        diag_error(diags, (struct location){stream->file}, "no-events", "this file is empty");
        return diag_fix(diags, "take the standby's backup again");
    }
    return backup_read(&inputs->backups[STANDBY], arena, stream, request->watcher, diags);
}

static int read_inputs(struct inputs *inputs, struct arena *arena,
                       const struct audit_request *request, struct diags *diags)
{
    struct stream *stream;
    if (request->input.stdin_count > 1) {
        diag_error(diags, NO_LOCATION, "usage", "'-' is given twice, but stdin can be read once");
        return diag_fix(diags, "save one of the inputs to a file");
    }
    if (request->monitor &&
        (stream_open(&stream, arena, request->monitor, STREAM_NO_LIMIT, diags) < 0 ||
         read_monitor(inputs, arena, stream, diags) < 0))
        return -1;
    int status = read_primary(inputs, arena, request, diags);
    return request->standby ? status | read_standby(inputs, arena, request, diags) : status;
}

static enum exit_status load_stored_rules(struct loaded *loaded, struct audit_report *report,
                                          struct arena *arena, const struct inputs *inputs,
                                          const struct input_options *input, struct diags *diags)
{
    /* etcd-sync runs on the standby, and reads its rules there. */
    const struct backup *order[] = {&inputs->backups[STANDBY], &inputs->backups[PRIMARY]};
    size_t first = inputs->backups[STANDBY].file ? 0 : 1;
    struct stored_rules stored = {0};
    enum exit_status status =
        backup_rules_load(&stored, arena, order + first, COUNT_OF(order) - first, input, diags);
    *loaded = stored.loaded;
    report->rules_from = stored.backup == &inputs->backups[STANDBY] ? STANDBY : PRIMARY;
    report->unread_configmap_count = stored.unread_count;
    return status;
}

static str_vec find_sources_in_doubt(struct arena *arena, const struct loaded *loaded,
                                     const struct audit_request *request, struct diags *diags)
{
    str_vec ids = warn_of_other_versions(arena, loaded, &request->input, diags);
    struct str baseline = baseline_id_or_default(str_of(request->input.baseline));
    if (!request->rules.count && !source_find(&loaded->sources, baseline)) {
        VEC_PUSH(arena, &ids, baseline);
        diag_warning(diags, NO_LOCATION, "no-baseline",
                     "the backup has rules, but no baseline %s, so most may be missing",
                     baseline.ptr);
        diag_set_fix(diags, "name the baseline with --baseline NS/NAME, or give --rules");
    }
    return ids;
}

static bool is_one_file(const char *path, const char *other_path)
{
    struct stat a, b;
    return other_path && stat(path, &a) == 0 && stat(other_path, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

static void report_keys(void *context, size_t done_count, size_t count)
{
    const struct watcher *watcher = context;
    watcher->report(watcher->context, "objects", done_count, count);
}

enum exit_status audit_backups(struct audit_report *out, struct arena *arena,
                               const struct audit_request *request, struct diags *diags)
{
    struct inputs *inputs = ARENA_NEW(arena, struct inputs);
    struct decider *decider = ARENA_NEW(arena, struct decider);
    struct loaded loaded = {0};
    str_vec names = {0};
    VEC_EACH (const char *const, name, &request->rules)
        VEC_PUSH(arena, &names, str_of(*name));
    *out = (struct audit_report){.rule_arguments = str_join(arena, &names, " ")};
    /* Status 1 is the audit's own answer, so a rejected source is bad input here. */
    if ((names.count && load_sources(&loaded, arena, &request->input, &request->rules, diags)) ||
        read_inputs(inputs, arena, request, diags) < 0 ||
        (!names.count && load_stored_rules(&loaded, out, arena, inputs, &request->input, diags)) ||
        decider_compile(decider, arena, &loaded.set, loaded.reading, loaded.kvs_separator, diags))
        return STATUS_BAD_INPUT;

    for (enum role role = 0; role < ROLE_COUNT; role++)
        out->files[role] = inputs->backups[role].file;
    out->monitor = inputs->monitor_file;
    out->sources_in_doubt = find_sources_in_doubt(arena, &loaded, request, diags);
    out->is_one_file = is_one_file(request->primary, request->standby);
    if (out->is_one_file) {
        diag_warning(diags, (struct location){request->standby}, "same-backup",
                     "this is the primary's backup too, so no key can be missed or surplus");
        diag_set_fix(diags, "give the standby's own backup, or leave --standby out");
    }
    struct watcher watcher = request->watcher;
    struct audit_input input = {.primary = &inputs->backups[PRIMARY].store,
                                .standby =
                                    out->files[STANDBY] ? &inputs->backups[STANDBY].store : NULL,
                                .monitor = inputs->monitor,
                                .decider = decider,
                                .kvs_separator = loaded.kvs_separator,
                                .progress = {watcher.report ? report_keys : NULL, &watcher}};
    if (audit_run(&out->audit, arena, &input, diags) < 0)
        return STATUS_BAD_INPUT;
    return audit_finds_loss(&out->audit) ? STATUS_FINDING : STATUS_OK;
}
