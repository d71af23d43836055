#include "commands/explain/explain.h"

#include "base/file.h"
#include "events/key_list.h"
#include "input/caps.h"
#include "lint/lint.h"
#include "load/backup_input.h"

static enum exit_status open_rules(struct decider *out, struct arena *arena,
                                   const struct decider_request *request,
                                   const struct backup *backup, struct diags *diags)
{
    if (!backup->file || request->rules.count || request->snapshot)
        return decider_open(out, arena, request, diags);
    struct stored_rules stored = {0};
    enum exit_status status = backup_rules_load(&stored, arena, &backup, 1, &request->input, diags);
    if (status != STATUS_OK)
        return status;
    diag_note(diags, (struct location){backup->file}, "rules-from-backup",
              "the rules are those in this backup");
    return decider_compile(out, arena, &stored.loaded.set, stored.loaded.reading,
                           stored.loaded.kvs_separator, diags) < 0
               ? STATUS_BAD_INPUT
               : STATUS_OK;
}

enum exit_status explain_key(struct explain_report *out, struct arena *arena,
                             const struct explain_request *request, struct diags *diags)
{
    struct backup *backup = ARENA_NEW(arena, struct backup);
    struct stream *stream;
    struct event put = {.type = EVENT_PUT,
                        .key = str_of(request->key),
                        .value = str_of(request->value),
                        .value_unknown = !request->value && !request->value_file};
    *out = (struct explain_report){0};
    if (request->backup &&
        (stream_open(&stream, arena, request->backup, STREAM_NO_LIMIT, diags) < 0 ||
         backup_read(backup, arena, stream, (struct watcher){0}, diags) < 0))
        return STATUS_BAD_INPUT;
    if (request->object && subject_key(&put.key, arena, str_of(request->object),
                                       backup->file ? &backup->store : NULL, diags) < 0)
        return STATUS_BAD_INPUT;
    if (key_has_wrong_start(put.key) &&
        diag_risk(diags, NO_LOCATION, "doubtful-key", "this key does not start with a slash") < 0) {
        diag_set_fix(diags, "give the bare key, as in /registry/secrets/NAMESPACE/NAME");
        return STATUS_BAD_INPUT;
    }
    struct decider decider;
    enum exit_status status = open_rules(&decider, arena, &request->decider, backup, diags);
    if (status != STATUS_OK)
        return status;

    const struct record *record = record_find(&backup->store.records, put.key);
    if (record) {
        put = record_put(record);
        out->backup = backup->file;
        out->subject = subject_describe(arena, &decider, &backup->store, put.key);
    } else if (backup->file) {
        diag_warning(diags, (struct location){backup->file}, "no-such-key",
                     "'%.*s' is not in the backup, so its value and owners are not known",
                     STR_ARG(put.key));
    }
    if (!record)
        lint_hint_for_key(put.key, diags);
    if ((request->value_file &&
         file_read(&put.value, arena, request->value_file, LIMIT_FILE_LEN, diags) < 0) ||
        explanation_find(&out->explanation, arena, &decider, &put, diags) < 0)
        return STATUS_BAD_INPUT;
    return STATUS_OK;
}
