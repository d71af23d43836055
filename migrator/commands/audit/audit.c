#include "commands/audit/audit.h"

#include "audit/encryption_config.h"
#include "base/file.h"
#include "input/caps.h"
#include "owners/products.h"
#include "sites/dumps.h"

struct inputs {
    struct backup backups[ROLE_COUNT];
    struct monitor_report monitor;
    const char *monitor_file;
    struct keyring keys[ROLE_COUNT], all_keys;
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
    if (!stream_want(stream, 1) && stream->state == STREAM_ENDED) {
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

/* The standby also holds copies, so any key may open its values, and it may lack one by name. */
static int check_keys(const struct inputs *inputs, enum role role, const char *path,
                      struct diags *diags)
{
    VEC_EACH (const struct record, record, &inputs->backups[role].store.records) {
        struct str name = object_encryption_key(record->value), plain;
        if (!str_starts(name, STR("aes")))
            continue;
        struct arena scratch = {0};
        enum opening own = keyring_open(&plain, &scratch, &inputs->keys[role], record);
        bool fits = own == OPENING_DONE ||
                    (role == STANDBY &&
                     (own == OPENING_NO_KEY ||
                      keyring_open(&plain, &scratch, &inputs->all_keys, record) == OPENING_DONE));
        arena_release(&scratch);
        if (fits)
            continue;
        diag_error(
            diags, (struct location){path}, "wrong-key", "%s %.*s, which encrypts %.*s in %s",
            own == OPENING_NO_KEY ? "this file has no key" : "this file has another secret for",
            STR_ARG(name), STR_ARG(record->key), inputs->backups[role].file);
        return diag_fix(diags, "give the file that this cluster's API server had at the backup");
    }
    return 0;
}

static int unlock_backups(struct inputs *inputs, struct arena *arena,
                          const char *const paths[ROLE_COUNT], struct diags *diags)
{
    for (enum role role = 0; role < ROLE_COUNT; role++) {
        struct str bytes;
        if (paths[role] &&
            (file_read(&bytes, arena, paths[role], LIMIT_FILE_LEN, diags) < 0 ||
             encryption_config_parse(&inputs->keys[role], arena, bytes, paths[role], diags) < 0))
            return -1;
        VEC_EACH (const struct encryption_key, key, &inputs->keys[role].keys)
            VEC_PUSH(arena, &inputs->all_keys.keys, *key);
        inputs->backups[role].store.keyring = &inputs->all_keys;
    }
    for (enum role role = 0; role < ROLE_COUNT; role++)
        if (paths[role] && check_keys(inputs, role, paths[role], diags) < 0)
            return -1;
    return 0;
}

static int compile_expected(struct expected_keys *out, struct arena *arena,
                            const struct products *products, struct diags *diags)
{
    if (!products || !products->expected)
        return 0;
    struct ruleset set = {0};
    ruleset_put(&set, arena, products->expected);
    *out =
        (struct expected_keys){ARENA_NEW(arena, struct decider), products->expected_reasons.items};
    return decider_compile(out->globs, arena, &set, READING_GLOB_CROSSES_SLASH, STR(""), diags);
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

static bool is_one_cluster(struct arena *arena, const struct backup backups[ROLE_COUNT])
{
    const struct backup *primary = &backups[PRIMARY], *standby = &backups[STANDBY];
    return standby->file &&
           (stores_share_history(&primary->store, &standby->store) ||
            strcmp(path_real(arena, primary->file), path_real(arena, standby->file)) == 0);
}

static void report_keys(void *context, size_t done_count, size_t count)
{
    const struct watcher *watcher = context;
    watcher->report(watcher->context, "objects", done_count, count);
}

static enum readiness find_verdict(const struct audit_report *report, bool is_strict,
                                   const struct diags *diags)
{
    const struct audit *audit = &report->audit;
    if (audit_key_count(audit, WEIGHT_LOSS))
        return NOT_READY;
    for (enum doubt doubt = 0; doubt < DOUBT_COUNT; doubt++)
        if (report->doubts[doubt] && !diag_is_accepted(diags, doubt_code(doubt)))
            return CANNOT_TELL;
    if (audit_key_count(audit, WEIGHT_DOUBT))
        return CANNOT_TELL;
    bool has_warning =
        audit_key_count(audit, WEIGHT_WARNING) || diag_count(diags, SEVERITY_WARNING);
    return is_strict && has_warning ? NOT_READY : READY;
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
        unlock_backups(inputs, arena, request->encryption_configs, diags) < 0 ||
        (!names.count && load_stored_rules(&loaded, out, arena, inputs, &request->input, diags)) ||
        decider_compile(decider, arena, &loaded.set, loaded.reading, loaded.kvs_separator, diags))
        return STATUS_BAD_INPUT;

    for (enum role role = 0; role < ROLE_COUNT; role++)
        out->files[role] = inputs->backups[role].file;
    out->monitor = inputs->monitor_file;
    out->sources_in_doubt = find_sources_in_doubt(arena, &loaded, request, diags);
    out->doubts[DOUBT_RULES] = out->sources_in_doubt.count || out->unread_configmap_count;
    out->doubts[DOUBT_SAME_BACKUP] = is_one_cluster(arena, inputs->backups);
    struct watcher watcher = request->watcher;
    struct audit_input input = {
        .primary = &inputs->backups[PRIMARY].store,
        .standby = out->files[STANDBY] ? &inputs->backups[STANDBY].store : NULL,
        .standby_keys = request->encryption_configs[STANDBY] ? &inputs->keys[STANDBY] : NULL,
        .monitor = inputs->monitor,
        .decider = decider,
        .kvs_separator = loaded.kvs_separator,
        .progress = {watcher.report ? report_keys : NULL, &watcher}};
    if (compile_expected(&input.expected, arena, request->input.products, diags) < 0 ||
        audit_run(&out->audit, arena, &input, diags) < 0)
        return STATUS_BAD_INPUT;
    out->doubts[DOUBT_NOTHING_COPIED] = !out->audit.total.counts[ACTION_SYNC];
    out->verdict = find_verdict(out, request->is_strict, diags);
    return out->verdict == READY       ? STATUS_OK
           : out->verdict == NOT_READY ? STATUS_FINDING
                                       : STATUS_UNDECIDED;
}
