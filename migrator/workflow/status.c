#include "workflow/status.h"

#include "base/escape.h"
#include "workflow/stored_plan.h"

static void add_option(struct buf *words, const char *name, const char *value)
{
    if (value)
        buf_printf(words, "%s--%s %s", words->len ? " " : "", name,
                   escaped(words->arena, escape_shell, str_of(value)));
}

/* The arguments that give explain the same rules. */
static struct str rules_arguments(struct arena *arena, const struct input_options *input,
                                  const argument_vec *sources, bool has_rejection)
{
    struct buf words = {arena};
    VEC_EACH (const char *const, source, sources)
        add_option(&words, "rules", *source);
    add_option(&words, "baseline", input->baseline);
    if (input_is_opaque(input))
        buf_puts(&words, " --kvs-opaque");
    else
        add_option(&words, "kvs-separator", input->kvs_separator);
    add_option(&words, "previous", input->previous);
    add_option(&words, "reading", input->reading);
    if (has_rejection || input->skip_rejected)
        buf_puts(&words, " --skip-rejected");
    return buf_str(&words);
}

static bool has_finding(const struct status_report *report, const struct status_request *request)
{
    bool excused = request->input.previous || request->input.skip_rejected;
    VEC_EACH (const struct diagnosis, diagnosis, &report->diagnoses) {
        enum severity severity = symptom_severity(diagnosis->symptom);
        if (request->strict ? severity >= SEVERITY_WARNING : severity == SEVERITY_ERROR && !excused)
            return true;
    }
    VEC_EACH (const struct progress, progress, &report->products)
        if (progress->state == PROGRESS_DRIFTED)
            return true;
    return false;
}

enum exit_status status_survey(struct status_report *out, struct arena *arena,
                               const struct status_request *request, struct diags *diags)
{
    struct input_options input = request->input;
    struct migration migration;
    struct loaded *loaded = &out->loaded;
    *out = (struct status_report){.has_plan = request->plan != NULL};
    if (request->plan && stored_plan_read(&migration, arena, request->plan, &input, diags) < 0)
        return STATUS_BAD_INPUT;
    /* That the last source is gone is just what --previous is there to show. */
    enum exit_status status = (input.previous ? load_sources_or_none : load_sources)(
        loaded, arena, &input, &request->sources, diags);
    if (status == STATUS_BAD_INPUT)
        return status;

    out->rules_arguments =
        rules_arguments(arena, &input, &request->sources, status == STATUS_FINDING);
    struct cluster cluster = {.sources = &loaded->sources,
                              .set = &loaded->set,
                              .unloaded = &loaded->unloaded,
                              .reading = loaded->reading,
                              .kvs_separator = loaded->kvs_separator,
                              .rules_arguments = out->rules_arguments};
    if (diagnose(&out->diagnoses, arena, &cluster, diags) < 0)
        return STATUS_BAD_INPUT;
    if (request->plan)
        out->products = progress_of_products(arena, &migration, &loaded->sources);
    return has_finding(out, request) ? STATUS_FINDING : STATUS_OK;
}
