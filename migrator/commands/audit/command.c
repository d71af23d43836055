#include "cli/progress_bar.h"
#include "cli/shared_options.h"
#include "cli/terminal.h"
#include "commands/audit/audit.h"
#include "commands/audit/pages.h"
#include "commands/audit/print.h"

enum { KEY_LIMIT = 10 };

static void show_progress(void *bar, const char *task, size_t done, size_t total)
{
    progress_bar_show(bar, done, total, task);
}

static int print_report(struct invocation *run, const struct audit_report *report)
{
    bool is_html = option_is(run, "format", "html");
    struct audit_view view = {.by = option_is(run, "by", "namespace") ? BY_NAMESPACE : BY_RESOURCE,
                              .key_limit =
                                  is_html ? audit_page_key_limit(&report->audit) : KEY_LIMIT};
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

static enum exit_status run_audit(struct invocation *run)
{
    struct progress_bar bar = progress_bar_for_task();
    struct audit_request request = {
        .input = input_options_of(run),
        .primary = run->operands.items[0],
        .standby = option_value(run, "standby"),
        .monitor = option_value(run, "monitor"),
        .encryption_configs = {option_value(run, "encryption-config"),
                               option_value(run, "standby-encryption-config")},
        .is_strict = option_given(run, "strict"),
        .rules = option_values(run, "rules"),
        .watcher = {show_progress, &bar}};
    struct audit_report report;
    enum exit_status status = audit_backups(&report, run->arena, &request, run->diags);
    progress_bar_clear(&bar);
    return status == STATUS_BAD_INPUT || print_report(run, &report) < 0 ? STATUS_BAD_INPUT : status;
}

static const struct option options[] = {
    {"standby", "BACKUP", "the standby's backup, to see its own objects and what it has received"},
    {"encryption-config", "FILE",
     "the primary's --encryption-provider-config, to decrypt values in memory"},
    {"standby-encryption-config", "FILE", "the standby's, to see whether it can read the copies"},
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
        "each with its root cause and the edits that were tried and mend it. With --standby or "
        "--monitor it explains missed and surplus keys too.\n\n"
        "The status is the verdict: 0 for ready, 1 for not ready, and 3 if it cannot tell, as "
        "when copied objects are encrypted and there is no --encryption-config.",
    .examples =
        "# Is this pair ready for a failover?\n"
        "syncrules audit primary.db --standby standby.db --encryption-config encryption.yaml\n"
        "# What would this pull request's rules do to a real cluster?\n"
        "syncrules audit primary.db --rules baseline.yaml --rules rules --format markdown\n"
        "# Why does the monitor list these keys?\n"
        "syncrules audit primary.db --monitor check.json --format html > audit.html\n",
    .options = {options, language_options, reading_options, source_options, chart_options},
    .run = run_audit,
};
