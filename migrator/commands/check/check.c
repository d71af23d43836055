#include "commands/check/check.h"

#include "base/intern.h"
#include "lint/lint.h"

static int compare_diags(const void *left, const void *right)
{
    const struct diag *a = left, *b = right;
    int order = str_compare(str_of(a->loc.file), str_of(b->loc.file));
    order = order ? order : COMPARE(a->loc.line, b->loc.line);
    order = order ? order : COMPARE(b->severity, a->severity);
    order = order ? order : COMPARE(a->loc.column, b->loc.column);
    return order ? order : str_compare(a->message, b->message);
}

static enum exit_status lint_loaded(const struct loaded *loaded, enum exit_status status,
                                    struct lint_input input, struct diags *diags)
{
    input.sources = &loaded->sources;
    input.set = &loaded->set;
    input.kvs_separator = loaded->kvs_separator;
    input.reading = loaded->reading;
    return lint_run(&input, diags) ? STATUS_BAD_INPUT : status;
}

static bool is_in_file_of(const configmap_vec *configmaps, struct location loc)
{
    VEC_EACH (const struct configmap, configmap, configmaps)
        if (str_is(str_of(loc.file), configmap->loc.file))
            return true;
    return false;
}

/* A line that could not decide before is no news, whichever rule is in its way now. */
static struct str fingerprint(struct arena *arena, const struct diag *diag)
{
    bool is_dead = word_is_among(str_of(diag->code), " shadowed-rule redundant-rule ");
    return str_printf(arena, "%s %s %s", location_text(arena, diag->loc).ptr, diag->code,
                      is_dead ? "" : diag->message.ptr);
}

/* Of the findings in other people's layers, only those count that the checked sources cause. A
 * rejection there does too, since it leaves unknown what they stand among. */
static void drop_old_findings(struct diags *diags, const struct diags *before,
                              const configmap_vec *own)
{
    struct intern old = {diags->arena};
    VEC_EACH (const struct diag, diag, &before->list)
        intern_add(&old, fingerprint(diags->arena, diag), NULL);
    size_t kept = 0;
    VEC_EACH (const struct diag, diag, &diags->list)
        if ((diag->severity == SEVERITY_ERROR && lint_of_code(str_of(diag->code)) == LINT_COUNT) ||
            strcmp(diag->code, "source-rejected") == 0 || is_in_file_of(own, diag->loc) ||
            intern_find(&old, fingerprint(diags->arena, diag)) == INTERN_ABSENT)
            diags->list.items[kept++] = *diag;
    diags->list.count = kept;
}

static enum exit_status check_among(struct loaded *out, struct arena *arena,
                                    const struct check_request *request, struct lint_input input,
                                    struct diags *diags)
{
    struct gathering all;
    if (start_gathering(&all, arena, &request->input, diags) < 0)
        return STATUS_BAD_INPUT;
    int gathered = 0;
    VEC_EACH (const char *const, source, &request->sources)
        gathered |= gather_argument(&all, *source);
    const configmap_vec own = all.configmaps;
    size_t first_foreign = diags->list.count;
    all.configmaps = (configmap_vec){0};
    VEC_EACH (const char *const, source, &request->with)
        gathered |= gather_argument(&all, *source);

    struct diags before = diags_aside(diags);
    for (size_t i = first_foreign; i < diags->list.count; i++)
        VEC_PUSH(arena, &before.list, diags->list.items[i]);
    struct gathering around = all;
    struct loaded today;
    around.diags = &before;
    enum exit_status status = load_gathered(&today, &around, gathered);
    lint_loaded(&today, status, input, &before);

    struct intern own_ids = {arena};
    all.configmaps = own;
    VEC_EACH (const struct configmap, configmap, &own)
        intern_add(&own_ids, configmap_id(arena, configmap), NULL);
    VEC_EACH (const struct configmap, configmap, &around.configmaps)
        if (intern_find(&own_ids, configmap_id(arena, configmap)) == INTERN_ABSENT)
            VEC_PUSH(arena, &all.configmaps, *configmap);
    status = load_gathered(out, &all, gathered);
    status = lint_loaded(out, require_sources(&today, &request->with, status, diags), input, diags);
    drop_old_findings(diags, &before, &own);

    source_vec listed = {0};
    VEC_EACH (const struct source, source, &out->sources)
        if (intern_find(&own_ids, source->id) != INTERN_ABSENT)
            VEC_PUSH(arena, &listed, *source);
    out->sources = listed;
    return require_sources(out, &request->sources, status, diags);
}

enum exit_status check_sources(struct loaded *out, struct arena *arena,
                               const struct check_request *request, struct diags *diags)
{
    *out = (struct loaded){0};
    struct lint_input input = {0};
    VEC_EACH (const char *const, codes, &request->disabled)
        if (lint_disable(&input, str_of(*codes), diags))
            return STATUS_BAD_INPUT;

    /* What could be read is linted even so: a misspelt label explains "no source". */
    enum exit_status status =
        request->with.count
            ? check_among(out, arena, request, input, diags)
            : lint_loaded(out, load_sources(out, arena, &request->input, &request->sources, diags),
                          input, diags);
    VEC_EACH (const struct diag, diag, &diags->list)
        if (status == STATUS_OK && diag->severity >= request->failing)
            status = STATUS_FINDING;
    VEC_SORT(&diags->list, compare_diags);
    return status;
}
