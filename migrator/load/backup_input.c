#include "load/backup_input.h"

#include "events/store_reader.h"
#include "events/stored_configmaps.h"

struct watched_stream {
    struct watcher watcher;
    const struct stream *stream;
};

static void report_reading(void *context)
{
    const struct watched_stream *watched = context;
    const struct stream *stream = watched->stream;
    watched->watcher.report(watched->watcher.context, stream->file, stream->read_len,
                            stream->total_len);
}

int backup_read(struct backup *out, struct arena *arena, struct stream *stream,
                struct watcher watcher, struct diags *diags)
{
    struct watched_stream watched = {watcher, stream};
    out->file = stream->file;
    stream->before_read = watcher.report ? report_reading : NULL;
    stream->context = &watched;
    int status = store_read(&out->store, arena, stream, diags);
    stream->before_read = NULL;
    stream->context = NULL;
    return status;
}

enum exit_status backup_rules_load(struct stored_rules *out, struct arena *arena,
                                   const struct backup *const *backups, size_t count,
                                   const struct input_options *input, struct diags *diags)
{
    struct source_options selection = {.baseline_id = str_of(input->baseline)};
    for (size_t i = 0; i < count; i++) {
        const struct backup *backup = backups[i];
        struct stored_configmaps found = {.sources_only = true};
        if (stored_configmaps_read(&found, arena, &backup->store, backup->file, &selection, diags) <
            0)
            return STATUS_BAD_INPUT;
        if (found.unread_count)
            stored_configmaps_report(&found, SEVERITY_WARNING, backup->file, diags);
        if (!found.source_count || found.baseline_unread)
            continue;
        *out = (struct stored_rules){.backup = backup, .unread_count = found.unread_count};
        return load_configmaps(&out->loaded, arena, input, &found.configmaps, diags);
    }
    diag_error(diags, NO_LOCATION, "no-sources", "the rules cannot be read from %s",
               count == 1 ? backups[0]->file : "either backup");
    diag_fix(diags, "give them with --rules, or name the baseline with --baseline NS/NAME");
    return STATUS_BAD_INPUT;
}
