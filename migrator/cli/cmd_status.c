#include "base/escape.h"
#include "cli/baseline.h"
#include "cli/plan_option.h"
#include "cli/status_report.h"

/* The arguments that give explain the same rules. */
static struct str rules_arguments(const struct invocation *run, bool has_rejection)
{
    static const char *const passed_on[] = {"baseline", "kvs-separator", "previous", "reading"};
    struct buf words = {run->arena};
    for (size_t i = 0; i < run->operands.count; i++) {
        buf_puts(&words, i ? " --rules " : "--rules ");
        escape_shell(&words, str_of(run->operands.items[i]));
    }
    for (size_t i = 0; i < COUNT_OF(passed_on); i++) {
        const char *value = option_value(run, passed_on[i]);
        if (value)
            buf_printf(&words, " --%s %s", passed_on[i],
                       escaped(run->arena, escape_shell, str_of(value)));
    }
    if (has_rejection || option_given(run, "skip-rejected"))
        buf_puts(&words, " --skip-rejected");
    return buf_str(&words);
}

static bool has_finding(const struct status_report *report, const struct invocation *run)
{
    bool strict = option_given(run, "strict");
    bool excused = option_given(run, "previous") || option_given(run, "skip-rejected");
    VEC_EACH (const struct diagnosis, diagnosis, &report->diagnoses) {
        enum severity severity = symptom_severity(diagnosis->symptom);
        if (strict ? severity >= SEVERITY_WARNING : severity == SEVERITY_ERROR && !excused)
            return true;
    }
    VEC_EACH (const struct progress, progress, &report->products)
        if (progress->state == PROGRESS_DRIFTED)
            return true;
    return false;
}

static enum exit_status run_status(struct invocation *run)
{
    const char *plan = option_value(run, "plan");
    struct migration migration;
    if (plan && option_plan(&migration, run) < 0)
        return STATUS_BAD_INPUT;
    /* That the last source is gone is just what --previous is there to show. */
    struct loaded loaded;
    enum exit_status status = option_given(run, "previous")
                                  ? load_sources_or_none(&loaded, run, &run->operands)
                                  : load_sources(&loaded, run, &run->operands);
    if (status == STATUS_BAD_INPUT)
        return status;

    struct status_report report = {
        &loaded, .rules_arguments = rules_arguments(run, status == STATUS_FINDING),
        .has_plan = plan != NULL};
    struct cluster cluster = {&loaded.sources, &loaded.set,          &loaded.unloaded,
                              loaded.reading,  loaded.kvs_separator, report.rules_arguments};
    if (diagnose(&report.diagnoses, run->arena, &cluster, run->diags) < 0)
        return STATUS_BAD_INPUT;
    if (plan)
        report.products = progress_of_products(run->arena, &migration, &loaded.sources);
    (option_is(run, "format", "json") ? status_print_json : status_print_text)(run->arena, &report);
    return has_finding(&report, run) ? STATUS_FINDING : STATUS_OK;
}

static const struct option status_options[] = {
    {"plan", "OUT", "also show each product's progress through the plan that migrate wrote there"},
    {"format", "text|json", "how to print the report (default text)"},
    {0},
};

const struct command cmd_status = {
    .name = "status",
    .operands = "SOURCE...",
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .summary = "show a cluster's layers, and diagnose them",
    .description =
        "Reads a dump of a cluster's ConfigMaps and lists the layers in the order in which they "
        "are asked, each with its state. It then gives the cause and the next command for a "
        "source that is rejected, has no status, has a stale one, or loses to an earlier layer. "
        "With --previous it also finds a deleted source that is still in effect.\n\n"
        "The status is 1 if a source is rejected, or a product has drifted from the plan. "
        "With --strict, a missing or stale status counts too.",
    .examples = "# Is everything accepted? With managed fields, more stale statuses show\n"
                "kubectl get configmaps -A -o yaml --show-managed-fields | syncrules status -\n"
                "# How far has the migration come?\n"
                "syncrules status cluster.yaml --plan out\n",
    .options = {status_options, source_options, reading_options, chart_options},
    .run = run_status,
};
