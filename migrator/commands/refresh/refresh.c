#include "commands/refresh/refresh.h"

#include "base/file.h"
#include "commands/refresh/manifest_edit.h"
#include "commands/refresh/mend.h"
#include "commands/refresh/product_templates.h"
#include "commands/refresh/rule_file.h"
#include "commands/refresh/template_text.h"
#include "emit/team_files.h"
#include "input/caps.h"
#include "load/deployment.h"
#include "publish/patch.h"

#include <unistd.h>

struct job {
    struct arena *arena;
    struct diags *diags;
    struct input_options input;
    struct refresh_report *report;
    struct refresh_edit edit;
    file_layer_vec refreshed;
    bool by_repository;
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

static int patch_file(struct job *job, const struct file_layer *present,
                      const struct file_layer *file_layer)
{
    size_t added = file_layer_minus(job->arena, file_layer, present).count;
    size_t dropped = file_layer_minus(job->arena, present, file_layer).count;
    if (!added && !dropped)
        return 0;
    struct refreshed_file *file = open_file(job, file_layer->file);
    if (!file)
        return -1;
    file->added += added;
    file->dropped += dropped;
    return manifest_edit(&file->after, job->arena, present, file_layer, job->diags);
}

static const char *chart_file(struct arena *arena, const struct file_layer *template,
                              const char *name)
{
    return path_join(arena, template_chart_folder(arena, template->file), name);
}

/* The product's chart needs a default for every value that its lines use. */
static int patch_values(struct job *job, const struct file_layer *file_layer)
{
    struct arena *arena = job->arena;
    const struct chart *baseline = file_layer_baseline(&job->edit.after)->chart;
    str_vec texts = {0};
    VEC_EACH (const struct line *const, line, &file_layer->lines)
        template_add_line(&texts, arena, *line);
    struct str defaults = STR("{}");
    struct refreshed_file *file = open_file(job, chart_file(arena, file_layer, "values.yaml"));
    if (!file || (baseline && file_layer->follows_values &&
                  chart_values_used(&defaults, arena, baseline, str_join(arena, &texts, "\n"),
                                    false, job->diags) < 0))
        return -1;
    return values_complete(&file->after, arena, file->path, defaults, job->diags);
}

static bool is_changed(const struct refreshed_file *file)
{
    return file && !str_eq(file->before, file->after);
}

/* Of the outermost chart that holds the layer, since that is what gets deployed. */
static int patch_version(struct job *job, const struct file_layer *file_layer)
{
    struct arena *arena = job->arena;
    const char *metadata = NULL, *folder = file_layer->file;
    for (const char *parent; strcmp(parent = path_parent(arena, folder), folder) != 0;
         folder = parent)
        if (access(path_join(arena, parent, "Chart.yaml"), F_OK) == 0)
            metadata = path_join(arena, parent, "Chart.yaml");
    if (!metadata || (!is_changed(find_file(job, file_layer->file)) &&
                      !(file_layer->is_template &&
                        is_changed(find_file(job, chart_file(arena, file_layer, "values.yaml"))))))
        return 0;
    struct refreshed_file *file = open_file(job, metadata);
    if (!file)
        return -1;
    return is_changed(file) ? 0 : chart_raise_version(&file->after, arena, file->path, job->diags);
}

/* configmap.yaml gets the guards that are there for the values given. */
static int patch_rendering(struct job *job, const struct file_layer *file_layer)
{
    struct arena *arena = job->arena;
    struct file_layer *wanted = arena_copy(arena, file_layer->rendering, 1, sizeof *wanted);
    wanted->lines = (file_line_vec){0};
    if (file_layer->is_new)
        wanted->layer = file_layer->layer;
    else
        VEC_EACH (const struct line *const, line, &file_layer->rendering->lines)
            if (!line_is_guard(*line))
                VEC_PUSH(arena, &wanted->lines, *line);
    VEC_EACH (const struct line *const, each, &file_layer->lines) {
        struct line *line = ARENA_NEW(arena, struct line);
        *line = (struct line){.rule = (*each)->rule, .home = wanted, .note = (*each)->note};
        if (line_is_guard(line) && !(*each)->inactive && !file_layer_find_line(wanted, line))
            VEC_PUSH(arena, &wanted->lines, line);
    }
    return patch_file(job, file_layer->is_new ? NULL : file_layer->rendering, wanted);
}

static int patch_layer(struct job *job, const struct file_layer *file_layer)
{
    const struct file_layer *present =
        file_layer->is_new ? NULL : file_layer_find(&job->edit.after, file_layer->layer->id);
    if (!file_layer->file || (!present && !file_layer->lines.count))
        return 0;
    if (patch_file(job, present, file_layer) < 0 ||
        (file_layer->is_template && patch_values(job, file_layer) < 0) ||
        patch_version(job, file_layer) < 0)
        return -1;
    if (!is_changed(find_file(job, file_layer->file)))
        return 0;
    return file_layer->rendering && file_layer->rendering->file ? patch_rendering(job, file_layer)
                                                                : 0;
}

/* *out is NULL if the file does not hold it. */
static int reread(struct file_layer **out, struct job *job, struct file_layer *meant)
{
    const struct refreshed_file *file = find_file(job, meant->file);
    if (!file || !meant->is_template) {
        *out =
            file ? rule_file_layer(job->arena, file->after, meant, job->edit.kvs_separator) : meant;
        return 0;
    }
    struct template_reader reader = {.arena = job->arena,
                                     .input = meant->read_with,
                                     .baseline = file_layer_baseline(&job->edit.after)->chart,
                                     .diags = job->diags};
    return product_template_reread(
        out, &reader, meant, file->after,
        find_file(job, chart_file(job->arena, meant, "values.yaml"))->after);
}

/* What is proved is the patched text, and not what was meant to be written. */
static int read_back(struct job *job)
{
    file_layer_vec layers = {0};
    VEC_EACH (struct file_layer *const, meant, &job->refreshed) {
        if ((*meant)->is_new && !(*meant)->lines.count)
            continue;
        struct file_layer *file_layer;
        if (reread(&file_layer, job, *meant) < 0)
            return -1;
        if (!file_layer || file_layer_minus(job->arena, file_layer, *meant).count ||
            file_layer_minus(job->arena, *meant, file_layer).count) {
            diag_error(job->diags, (struct location){(*meant)->file}, "cannot-refresh",
                       "%s does not read back as it should once it is patched",
                       (*meant)->layer->id.ptr);
            return diag_fix(job->diags, "write it as a plain ConfigMap, as `migrate` did");
        }
        VEC_PUSH(job->arena, &layers, file_layer);
    }
    job->refreshed = layers;
    return 0;
}

static int check_size(const struct file_layer *file_layer, struct diags *diags)
{
    size_t len = 0;
    VEC_EACH (const struct line *const, line, &file_layer->lines)
        len += (*line)->rule.text.len + 1;
    if (len <= CONFIGMAP_MAX_DATA_LEN || !file_layer->migrated)
        return 0;
    diag_error(diags, file_layer->layer->loc, "data-limit",
               "%s would hold %zu bytes, more than 1 MiB", file_layer->layer->id.ptr, len);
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
    VEC_EACH (struct file_layer *const, file_layer, &job->refreshed)
        VEC_EACH (const struct line *const, line, &(*file_layer)->lines)
            if (line_is_guard(*line) && !file_layer_find(&job->refreshed, (*line)->note.home))
                intern_add(&missing, (*line)->note.home, NULL);
    if (missing.keys.count) {
        diag_note(diags, NO_LOCATION, "missing-layer",
                  "some guards copy lines of %s, which the proof has not seen",
                  str_join(job->arena, &missing.keys, ", ").ptr);
        diag_set_fix(diags, "give every product's manifests, as SOURCE or with --with");
    }
}

static rule_vec pre_sync_lines(struct arena *arena, const struct file_layer *file_layer)
{
    rule_vec rules = {0};
    VEC_EACH (const struct line *const, line, &file_layer->lines)
        if ((*line)->rule.kind == KIND_PRE_SYNC)
            VEC_PUSH(arena, &rules, (*line)->rule);
    return rules;
}

static bool has_text(const rule_vec *rules, struct str text)
{
    VEC_EACH (const struct rule, rule, rules)
        if (str_eq(rule->text, text))
            return true;
    return false;
}

/* Moved pre-sync lines stand at an end of the list, and no guard can put another before them. */
static void check_pre_sync(const struct job *job, const struct file_layer *file_layer)
{
    const struct file_layer *baseline = file_layer_baseline(&job->edit.after);
    rule_vec before = pre_sync_lines(job->arena, file_layer_baseline(&job->edit.before));
    rule_vec after = pre_sync_lines(job->arena, baseline),
             moved = pre_sync_lines(job->arena, file_layer);
    if (!file_layer->migrated || !moved.count || !after.count)
        return;
    bool is_first = layer_compare(file_layer->layer, baseline->layer) < 0;
    const struct rule *end = is_first ? after.items : VEC_LAST(&after);
    if (has_text(&moved, end->text))
        return;
    if (before.count && has_text(&before, end->text)) {
        const struct rule *old_end = is_first ? before.items : VEC_LAST(&before);
        if (str_eq(old_end->text, end->text) || !has_text(&after, old_end->text))
            return;
    }
    diag_risk(job->diags, end->loc, "pre-sync-order",
              "the edit puts '%.*s' %s, but '%.*s' of %s is copied %s it", STR_ARG(end->text),
              is_first ? "first" : "last", STR_ARG(moved.items[0].text), file_layer->layer->id.ptr,
              is_first ? "before" : "after");
    diag_set_fix(job->diags, "if the order matters, move that line back to the baseline");
}

static enum exit_status prove(struct job *job)
{
    VEC_EACH (struct file_layer *const, file_layer, &job->refreshed) {
        check_pre_sync(job, *file_layer);
        if (check_size(*file_layer, job->diags) < 0 || patch_layer(job, *file_layer) < 0)
            return STATUS_FINDING;
    }
    if (diags_at_risk(job->diags) || read_back(job) < 0)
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

/* The top of the work tree that holds it, or else the current folder. */
static const char *top_of(struct job *job, const char *path)
{
    return job->by_repository ? checkout_of(job->arena, path_parent(job->arena, path)) : ".";
}

static struct repository_change *change_in(struct job *job, const char *top)
{
    VEC_EACH (struct repository_change, change, &job->report->changes)
        if (strcmp(change->top, top) == 0)
            return change;
    VEC_PUSH(job->arena, &job->report->changes, (struct repository_change){top, {job->arena}});
    return VEC_LAST(&job->report->changes);
}

static int make_patches(struct job *job)
{
    size_t changed = 0;
    VEC_EACH (const struct refreshed_file, file, &job->report->files)
        if (is_changed(file))
            job->report->files.items[changed++] = *file;
    job->report->files.count = changed;

    VEC_EACH (const struct refreshed_file, file, &job->report->files) {
        struct repository_change *change = change_in(job, top_of(job, file->path));
        const char *path = path_relative(job->arena, change->top, file->path);
        struct str part;
        if (emit_patch(&part, job->arena, path, file->before, file->after, job->diags) < 0)
            return -1;
        buf_add(&change->patch, part);
        VEC_PUSH(job->arena, &change->branch.files, (struct file_content){path, file->after});
    }
    return 0;
}

/* What was proved is the checkout, so its commit must be the same. */
static int prepare_branch(struct job *job, struct repository_change *change)
{
    struct branch *branch = &change->branch;
    struct repo *repo;
    branch->repo_name = change->top;
    branch->name = BRANCH_PREFIX "refresh";
    branch->message = "Make the etcd-sync rules follow an edit of the baseline\n\n"
                      "Deploy this together with that edit.\n\n";
    branch->may_update = true;
    if (repo_open(&repo, job->arena, change->top, job->diags) < 0 ||
        repo_resolve(&branch->base, repo, "HEAD", job->diags) < 0)
        return -1;
    VEC_EACH (const struct file_content, file, &branch->files) {
        const struct refreshed_file *read = job->report->files.items;
        struct str committed = STR("");
        while (read->after.ptr != file->content.ptr)
            read++;
        if (read->before.len &&
            revision_read(&committed, job->arena, &branch->base, file->path, job->diags) < 0)
            return -1;
        if (str_eq(committed, read->before))
            continue;
        diag_error(job->diags, (struct location){read->path}, "uncommitted",
                   "this file has changes that are not committed");
        return diag_fix(job->diags, "commit them, or use --write");
    }
    return branch_prepare(branch, job->arena, job->diags);
}

static int write_branches(struct job *job)
{
    VEC_EACH (struct repository_change, change, &job->report->changes)
        if (prepare_branch(job, change) < 0)
            return -1;
    VEC_EACH (const struct repository_change, change, &job->report->changes)
        if (branch_publish(&change->branch, job->diags) < 0)
            return -1;
    return 0;
}

/* A file that is reached through a link is replaced where it lies. */
static int write_files(struct job *job)
{
    VEC(struct file_content) files = {0};
    VEC_EACH (const struct refreshed_file, file, &job->report->files) {

        VEC_PUSH(job->arena, &files,
                 (struct file_content){path_real(job->arena, file->path), file->after});
    }
    return file_replace_all(files.items, files.count, job->diags);
}

enum exit_status refresh(struct refresh_report *out, struct arena *arena,
                         const struct refresh_request *request, struct diags *diags)
{
    struct job job = {.arena = arena,
                      .diags = diags,
                      .report = out,
                      .by_repository = request->branches || !request->sources.count};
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
    if (make_patches(&job) < 0 || (request->write && write_files(&job) < 0) ||
        (request->branches && write_branches(&job) < 0))
        return STATUS_BAD_INPUT;
    out->proved = true;
    VEC_EACH (struct file_layer *const, file_layer, &job.refreshed)
        out->layer_count += (*file_layer)->migrated;
    return out->files.count && !request->write && !request->branches ? STATUS_FINDING : STATUS_OK;
}
