#include "workflow/audit.h"
#include "audit_report/pages.h"
#include "cli/output/audit.h"
#include "cli/output/progress_bar.h"
#include "cli/output/terminal.h"
#include "cli/shared_options.h"

enum { KEY_LIMIT = 10, HTML_KEY_LIMIT = 500 };

static void show_progress(void *bar, const char *task, size_t done, size_t total)
{
    progress_bar_show(bar, done, total, task);
}

static int print_report(struct invocation *run, const struct audit_report *report)
{
    bool is_html = option_is(run, "format", "html");
    struct audit_view view = {.by = option_is(run, "by", "namespace") ? BY_NAMESPACE : BY_RESOURCE,
                              .key_limit = is_html ? HTML_KEY_LIMIT : KEY_LIMIT};
    if (option_given(run, "all"))
        view.key_limit = SIZE_MAX;
    struct str page;
    if (option_is(run, "format", "json"))
        print_audit_json(run->arena, report);
    else if (!is_html && !option_is(run, "format", "markdown"))
        print_audit_text(run->arena, report, view);
    else if (audit_page_write(&page, run->arena, is_html ? AUDIT_HTML : AUDIT_MARKDOWN, report,
                              view, language_named(option_value(run, "lang")), run->diags) == 0)
        print_bytes(page);
    else
        return -1;
    return 0;
}

static bool has_warning(const struct audit *audit)
{
    VEC_EACH (const struct finding_group, group, &audit->findings.groups)
        if (group_severity(group) == SEVERITY_WARNING)
            return true;
    return false;
}

static enum exit_status run_audit(struct invocation *run)
{
    struct progress_bar bar = progress_bar_for_task();
    struct audit_request request = {.input = input_options_of(run),
                                    .primary = run->operands.items[0],
                                    .standby = option_value(run, "standby"),
                                    .monitor = option_value(run, "monitor"),
                                    .rules = option_values(run, "rules"),
                                    .watcher = {show_progress, &bar}};
    struct audit_report report;
    enum exit_status status = audit_backups(&report, run->arena, &request, run->diags);
    progress_bar_clear(&bar);
    if (status == STATUS_BAD_INPUT || print_report(run, &report) < 0)
        return STATUS_BAD_INPUT;
    return option_given(run, "strict") && has_warning(&report.audit) ? STATUS_FINDING : status;
}

static const struct option options[] = {
    {"standby", "BACKUP", "the standby's backup, to see its own objects and what it has received"},
    {"rules", "SOURCE", "the rules (default: those in the standby's backup, or else the primary's)",
     .repeatable = true},
    {"monitor", "FILE", "the JSON of etcd-sync-monitor's /check, whose keys are then explained"},
    {"by", "resource|namespace", "how to count what is copied (default: resource)"},
    {"all", NULL, "list every key of a finding, and not just the first few"},
    {"format", "text|json|markdown|html", "how to print the result (default: text)"},
    {0},
};

const struct command cmd_audit = {
    .name = "audit",
    .operands = "BACKUP",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "find what the standby will lose, from etcd backups",
    .description =
        "BACKUP is the primary's: what 'etcdctl snapshot save' writes, a member's snap/db, or the "
        "output of 'etcdctl get -w json'. Values are never printed.\n\n"
        "Shows what the rules copy. Then lists, worst first, the objects that the standby's "
        "garbage collector would delete, the standby's own that copies replace, and other harm, "
        "each with the deciding rule and the line that would mend it. With --standby or --monitor "
        "it explains missed and surplus keys too.\n\n"
        "The status is 1 for an orphaned object, or a missed or surplus key. Encrypted objects "
        "cannot be examined, and are counted.",
    .examples = "# Is this pair ready for a failover?\n"
                "syncrules audit primary.db --standby standby.db\n"
                "# What would this pull request's rules do to a real cluster?\n"
                "syncrules audit primary.db --rules baseline.yaml --rules rules --format markdown\n"
                "# Why does the monitor list these keys?\n"
                "syncrules audit primary.db --monitor check.json --format html > audit.html\n",
    .options = {options, language_options, reading_options, source_options, chart_options},
    .run = run_audit,
};
