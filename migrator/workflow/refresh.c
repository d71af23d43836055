#include "workflow/refresh.h"

#include "base/file.h"
#include "emit/patch.h"
#include "input/caps.h"
#include "load/product_templates.h"
#include "refresh/manifest_edit.h"
#include "refresh/mend.h"
#include "refresh/rule_file.h"
#include "refresh/template_text.h"

#include <limits.h>
#include <unistd.h>

struct job {
    struct arena *arena;
    struct diags *diags;
    struct input_options input;
    struct refresh_report *report;
    struct edit edit;
    sheet_vec refreshed;
};

static struct refreshed_file *find_file(const struct job *job, const char *path)
{
    VEC_EACH (struct refreshed_file, file, &job->report->files)
        if (path && strcmp(file->path, path) == 0)
            return file;
    return NULL;
}

/* The result is valid until the next file is opened. */
static struct refreshed_file *open_file(struct job *job, const char *path)
{
    struct refreshed_file *file = find_file(job, path);
    struct str bytes = {0};
    if (file)
        return file;
    if (access(path, F_OK) == 0 &&
        file_read(&bytes, job->arena, path, LIMIT_FILE_LEN, job->diags) < 0)
        return NULL;
    VEC_PUSH(job->arena, &job->report->files,
             (struct refreshed_file){.path = path, .before = bytes, .after = bytes});
    return VEC_LAST(&job->report->files);
}

static int patch_file(struct job *job, const struct sheet *present, const struct sheet *sheet)
{
    size_t added = sheet_minus(job->arena, sheet, present).count;
    size_t dropped = sheet_minus(job->arena, present, sheet).count;
    if (!added && !dropped)
        return 0;
    struct refreshed_file *file = open_file(job, sheet->file);
    if (!file)
        return -1;
    file->added += added;
    file->dropped += dropped;
    return manifest_edit(&file->after, job->arena, present, sheet, job->diags);
}

static const char *values_path(struct arena *arena, const struct sheet *template)
{
    return path_join(arena, template_chart_folder(arena, template->file), "values.yaml");
}

/* A new guard may use values that the product's chart has no defaults for yet. */
static int patch_values(struct job *job, const struct sheet *sheet, const sheet_line_vec *added)
{
    struct arena *arena = job->arena;
    const struct chart *baseline = sheet_baseline(&job->edit.after)->chart;
    str_vec texts = {0};
    VEC_EACH (const struct line *const, line, added)
        template_add_line(&texts, arena, *line);
    struct str defaults = STR("{}");
    struct refreshed_file *file = open_file(job, values_path(arena, sheet));
    if (!file ||
        (baseline && chart_values_used(&defaults, arena, baseline, str_join(arena, &texts, "\n"),
                                       false, job->diags) < 0))
        return -1;
    return values_complete(&file->after, arena, file->path, defaults, job->diags);
}

/* configmap.yaml gets the guards that are there for the values given. */
static int patch_rendering(struct job *job, const struct sheet *sheet)
{
    struct arena *arena = job->arena;
    struct sheet *wanted = arena_copy(arena, sheet->rendering, 1, sizeof *wanted);
    wanted->lines = (sheet_line_vec){0};
    if (sheet->is_new)
        wanted->layer = sheet->layer;
    else
        VEC_EACH (const struct line *const, line, &sheet->rendering->lines)
            if (!line_is_guard(*line))
                VEC_PUSH(arena, &wanted->lines, *line);
    VEC_EACH (const struct line *const, each, &sheet->lines) {
        struct line *line = ARENA_NEW(arena, struct line);
        *line = (struct line){.rule = (*each)->rule, .sheet = wanted, .note = (*each)->note};
        if (line_is_guard(line) && !(*each)->inactive && !sheet_find_line(wanted, line))
            VEC_PUSH(arena, &wanted->lines, line);
    }
    return patch_file(job, sheet->is_new ? NULL : sheet->rendering, wanted);
}

static int patch_sheet(struct job *job, const struct sheet *sheet)
{
    const struct sheet *present =
        sheet->is_new ? NULL : sheet_find(&job->edit.after, sheet->layer->id);
    sheet_line_vec added = sheet_minus(job->arena, sheet, present);
    if (!added.count && !sheet_minus(job->arena, present, sheet).count)
        return 0;
    if (patch_file(job, present, sheet) < 0 ||
        (sheet->is_template && patch_values(job, sheet, &added) < 0))
        return -1;
    return sheet->rendering && sheet->rendering->file ? patch_rendering(job, sheet) : 0;
}

/* *out is NULL if the file does not hold it. */
static int reread(struct sheet **out, struct job *job, struct sheet *meant)
{
    const struct refreshed_file *file = find_file(job, meant->file);
    if (!file || !meant->is_template) {
        *out =
            file ? rule_file_sheet(job->arena, file->after, meant, job->edit.kvs_separator) : meant;
        return 0;
    }
    struct template_reader reader = {.arena = job->arena,
                                     .input = &job->input,
                                     .baseline = sheet_baseline(&job->edit.after)->chart,
                                     .diags = job->diags};
    return product_template_reread(out, &reader, meant, file->after,
                                   find_file(job, values_path(job->arena, meant))->after);
}

/* What is proved is the patched text, and not what was meant to be written. */
static int read_back(struct job *job)
{
    sheet_vec sheets = {0};
    VEC_EACH (struct sheet *const, meant, &job->refreshed) {
        if ((*meant)->is_new && !(*meant)->lines.count)
            continue;
        struct sheet *sheet;
        if (reread(&sheet, job, *meant) < 0)
            return -1;
        if (!sheet || sheet_minus(job->arena, sheet, *meant).count ||
            sheet_minus(job->arena, *meant, sheet).count) {
            diag_error(job->diags, (struct location){(*meant)->file}, "cannot-refresh",
                       "%s does not read back as it should once it is patched",
                       (*meant)->layer->id.ptr);
            return diag_fix(job->diags, "write it as a plain ConfigMap, as `migrate` did");
        }
        VEC_PUSH(job->arena, &sheets, sheet);
    }
    job->refreshed = sheets;
    return 0;
}

static int check_size(const struct sheet *sheet, struct diags *diags)
{
    size_t len = 0;
    VEC_EACH (const struct line *const, line, &sheet->lines)
        len += (*line)->rule.text.len + 1;
    if (len <= CONFIGMAP_MAX_DATA_LEN || !sheet->migrated)
        return 0;
    diag_error(diags, sheet->layer->loc, "data-limit", "%s would hold %zu bytes, more than 1 MiB",
               sheet->layer->id.ptr, len);
    return diag_fix(diags, "move some of its lines to another ConfigMap");
}

/* What the proof had to take as it found it. */
static void add_remarks(const struct job *job, const fault_vec *overrides)
{
    struct diags *diags = job->diags;
    VEC_EACH (const struct fault, kept, overrides) {
        const struct line *line =
            kept->wrong.rule.line ? kept->wrong.rule.line : kept->right.rule.line;
        if (!kept->reading)
            diag_add(diags, SEVERITY_NOTE, line ? line->rule.loc : NO_LOCATION, "override-kept",
                     "as before the edit, %s", fault_text(job->arena, kept))
                ->witness = str_copy(diags->arena, kept->event.key);
    }
    struct intern missing = {job->arena};
    VEC_EACH (struct sheet *const, sheet, &job->refreshed)
        VEC_EACH (const struct line *const, line, &(*sheet)->lines)
            if (line_is_guard(*line) && !sheet_find(&job->refreshed, (*line)->note.home))
                intern_add(&missing, (*line)->note.home, NULL);
    if (missing.keys.count) {
        diag_note(diags, NO_LOCATION, "missing-layer",
                  "some guards copy lines of %s, which the proof has not seen",
                  str_join(job->arena, &missing.keys, ", ").ptr);
        diag_set_fix(diags, "give every product's manifests, as SOURCE or with --with");
    }
}

static enum exit_status prove(struct job *job)
{
    VEC_EACH (struct sheet *const, sheet, &job->refreshed)
        if (check_size(*sheet, job->diags) < 0 || patch_sheet(job, *sheet) < 0)
            return STATUS_FINDING;
    if (read_back(job) < 0)
        return STATUS_FINDING;
    struct fault_search search = {.list_overrides = true};
    faults_find(&search, job->arena, &job->edit, &job->refreshed, job->diags);
    if (search.result == PROOF_SAME && !diag_count(job->diags, SEVERITY_ERROR)) {
        add_remarks(job, &search.overrides);
        return STATUS_OK;
    }
    diag_error(job->diags, NO_LOCATION, "not-proved", "the patch is not proved, so there is none");
    diag_set_fix(job->diags, "%s",
                 search.result == PROOF_UNDECIDED ? "simplify the patterns, or raise --budget"
                                                  : "this is a bug in syncrules; please report it");
    return STATUS_UNDECIDED;
}

/* git apply takes no path that starts with "./" or "/". */
static const char *patch_path(const char *path)
{
    char here[PATH_MAX];
    if (getcwd(here, sizeof here) && str_starts(str_of(path), str_of(here)) &&
        path[strlen(here)] == '/')
        path += strlen(here);
    while (path[0] == '/' || (path[0] == '.' && path[1] == '/'))
        path++;
    return path;
}

static int make_patch(struct job *job)
{
    size_t changed = 0;
    VEC_EACH (const struct refreshed_file, file, &job->report->files)
        if (!str_eq(file->before, file->after))
            job->report->files.items[changed++] = *file;
    job->report->files.count = changed;

    struct buf patch = {job->arena};
    VEC_EACH (const struct refreshed_file, file, &job->report->files) {
        struct str part;
        if (emit_patch(&part, job->arena, patch_path(file->path), file->before, file->after,
                       job->diags) < 0)
            return -1;
        buf_add(&patch, part);
    }
    job->report->patch = buf_str(&patch);
    return 0;
}

/* A file that is reached through a link is replaced where it lies. */
static int write_files(struct job *job)
{
    VEC(struct file_content) files = {0};
    VEC_EACH (const struct refreshed_file, file, &job->report->files) {
        char real[PATH_MAX];
        const char *path = realpath(file->path, real) ? real : file->path;
        VEC_PUSH(job->arena, &files,
                 (struct file_content){str_copy(job->arena, str_of(path)).ptr, file->after});
    }
    return file_replace_all(files.items, files.count, job->diags);
}

enum exit_status refresh(struct refresh_report *out, struct arena *arena,
                         const struct refresh_request *request, struct diags *diags)
{
    struct job job = {.arena = arena, .diags = diags, .report = out};
    *out = (struct refresh_report){0};
    enum exit_status status = edit_load(&job.edit, &job.input, arena, request, diags);
    if (status != STATUS_OK)
        return status;
    enum proof_result result = mend_layers(&job.refreshed, arena, &job.edit, diags);
    if (result != PROOF_SAME)
        return result == PROOF_DIFFERENT ? STATUS_FINDING : STATUS_UNDECIDED;
    status = prove(&job);
    if (status != STATUS_OK)
        return status;
    if (make_patch(&job) < 0 || (request->write && write_files(&job) < 0))
        return STATUS_BAD_INPUT;
    out->proved = true;
    VEC_EACH (struct sheet *const, sheet, &job.refreshed)
        out->layer_count += (*sheet)->migrated;
    return out->files.count && !request->write ? STATUS_FINDING : STATUS_OK;
}
