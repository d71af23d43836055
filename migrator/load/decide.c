#include "load/decide.h"

#include "load/gather.h"
#include "load/sources.h"
#include "snapshot/json.h"
#include "snapshot/open.h"

#include <sys/stat.h>

static int open_binary(struct decider *out, struct arena *arena,
                       const struct decider_request *request, struct diags *diags)
{
    const char *path = request->snapshot;
    if (snapshot_open(&out->snapshot, arena, path, diags) < 0)
        return -1;
    sr_info info = sr_snapshot_info(out->snapshot);
    out->opaque = input_is_opaque(&request->input);
    struct str separator = out->opaque ? STR(KVS_OPAQUE) : str_of_text(info.kvs_separator);
    if (request->input.kvs_separator && !str_is(separator, request->input.kvs_separator))
        return refuse_separator(diags, path);
    out->reading = info.reading;
    if (load_reading(&out->reading, &request->input, diags) < 0)
        return -1;
    bool recompile = out->reading != info.reading || out->opaque;
    if ((recompile || !request->numbers_suffice) &&
        decider_recover_rules(out, arena, path, diags) < 0)
        return -1;
    struct ruleset set = out->set;
    return recompile ? decider_compile(out, arena, &set, out->reading, separator, diags) : 0;
}

/* Looking into a pipe would use it up, so a pipe is taken for a snapshot.bin. */
static bool is_json(const char *path)
{
    struct arena scratch = {0};
    struct diags ignored = {&scratch};
    struct stream *stream;
    struct stat info;
    bool json = stat(path, &info) == 0 && S_ISREG(info.st_mode) &&
                stream_open(&stream, &scratch, path, STREAM_NO_LIMIT, &ignored) == 0 &&
                snapshot_json_recognise(stream);
    arena_release(&scratch);
    return json;
}

enum exit_status decider_open(struct decider *out, struct arena *arena,
                              const struct decider_request *request, struct diags *diags)
{
    const char *path = request->snapshot;
    *out = (struct decider){0};
    if (!path == !request->rules.count) {
        diag_error(diags, NO_LOCATION, "usage", "%s needs either --rules or --snapshot",
                   request->command);
        diag_set_fix(diags, "see 'syncrules %s --help'", request->command);
        return STATUS_BAD_INPUT;
    }
    if (path && !is_json(path))
        return open_binary(out, arena, request, diags) < 0 ? STATUS_BAD_INPUT : STATUS_OK;
    struct loaded loaded;
    enum exit_status status =
        path ? load_snapshot_json(&loaded, arena, &request->input, path, diags)
             : load_sources(&loaded, arena, &request->input, &request->rules, diags);
    if (status == STATUS_OK &&
        decider_compile(out, arena, &loaded.set, loaded.reading, loaded.kvs_separator, diags) < 0)
        return STATUS_BAD_INPUT;
    return status;
}

/* A file without cases is a finding even among others: it has probably lost them. */
static enum exit_status read_files(expectation_vec *tests, struct arena *arena,
                                   const argument_vec *files, struct diags *diags)
{
    enum exit_status status = STATUS_OK;
    VEC_EACH (const char *const, path, files) {
        size_t count_before = tests->count;
        if (expectations_read(tests, arena, *path, diags)) {
            status = STATUS_BAD_INPUT;
        } else if (tests->count == count_before) {
            diag_error(diags, (struct location){*path}, "no-tests", "the file has no test cases");
            diag_fix(diags, "list cases under 'tests:', each with a key and an action");
            status = status == STATUS_OK ? STATUS_FINDING : status;
        }
    }
    return status;
}

enum exit_status test_rules(struct test_report *out, struct arena *arena,
                            const struct test_request *request, struct diags *diags)
{
    expectation_vec tests = {0};
    struct decider decider;
    *out = (struct test_report){0};
    enum exit_status read = read_files(&tests, arena, &request->files, diags);
    enum exit_status opened = decider_open(&decider, arena, &request->decider, diags);
    if (read == STATUS_BAD_INPUT)
        return read;
    if (opened != STATUS_OK)
        return opened;
    out->run = test_run(arena, &decider, &tests);
    out->has_coverage = request->coverage;
    if (request->coverage)
        out->coverage = decider_coverage(arena, &decider);
    return out->run.failed_count ? STATUS_FINDING : read;
}
