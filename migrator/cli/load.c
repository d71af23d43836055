#include "cli/load.h"

#include "base/utf8.h"
#include "cli/gather.h"
#include "input/caps.h"
#include "rules/life_cycle.h"

const struct option source_options[] = {
    {"baseline", "NS/NAME",
     "the ConfigMap that is a source without the label (default " BASELINE_NAMESPACE
     "/" BASELINE_NAME ")"},
    {"kvs-separator", "TEXT", "what parts key and value in a kvs rule (default: spaces or tabs)"},
    {"previous", "FILE",
     "the last snapshot.json: a rejected source keeps the version that it has there"},
    {"skip-rejected", NULL, "leave a rejected source out, with a warning"},
    {"strict", NULL, "end with status 1 on warnings too"},
    {0},
};

const struct option reading_options[] = {
    {"reading", "A,B",
     "switch on other readings of the contract: equal-is-final, narrow-exemption, "
     "filter-concludes, glob-crosses-slash"},
    {0},
};

int load_reading(unsigned *reading, struct invocation *run)
{
    const char *names = option_value(run, "reading");
    if (!names)
        return 0;
    *reading = 0;
    if (strcmp(names, "all") == 0 && strcmp(run->command->name, "diff") == 0)
        return 0;
    return reading_parse(reading, str_of(names), run->diags);
}

static void assume(struct invocation *run, const char *name, struct str value)
{
    for (const struct option *option = source_options; option->name; option++)
        if (strcmp(option->name, name) == 0 && value.len && !option_given(run, name))
            VEC_PUSH(run->arena, &run->options,
                     (struct given_option){option, str_copy(run->arena, value).ptr});
}

void load_assume(struct invocation *run, const struct source_options *defaults)
{
    if (!str_is(defaults->baseline_id, BASELINE_NAMESPACE "/" BASELINE_NAME))
        assume(run, "baseline", defaults->baseline_id);
    assume(run, "kvs-separator", defaults->kvs_separator);
}

/* A second reader would find stdin empty, and take that for an answer. */
static int check_stdin_once(const struct invocation *run)
{
    size_t count = 0;
    for (size_t i = 0; i < run->operands.count; i++)
        count += strcmp(run->operands.items[i], "-") == 0;
    VEC_EACH (const struct given_option, given, &run->options)
        count +=
            str_is(str_of(given->value), "-") && strcmp(given->option->name, "kvs-separator") != 0;
    if (count < 2)
        return 0;
    diag_error(run->diags, NO_LOCATION, "usage", "'-' is given twice, but stdin can be read once");
    return diag_fix(run->diags, "save one of the inputs to a file");
}

static int start_gathering(struct gathering *gathering, struct invocation *run)
{
    const char *baseline = option_value(run, "baseline");
    const char *separator = option_value(run, "kvs-separator");
    *gathering = (struct gathering){run, .options = {str_of(baseline), str_of(separator)},
                                    .separator_fixed = separator != NULL};
    struct str name = str_of(baseline), ns;
    if (baseline && !(str_next(&ns, &name, '/') && is_namespace_name(ns) && is_object_name(name))) {
        diag_error(run->diags, NO_LOCATION, "usage", "--baseline '%s' is not NS/NAME", baseline);
        return diag_fix(run->diags, "write it as in --baseline kube-system/" BASELINE_NAME);
    }
    if (separator && (!*separator || !utf8_valid(str_of(separator)))) {
        diag_error(run->diags, NO_LOCATION, "usage", "--kvs-separator is empty, or not UTF-8");
        return diag_fix(run->diags, "leave it out for spaces or tabs");
    }
    return check_stdin_once(run);
}

static int read_previous(struct life_cycle *cycle, struct invocation *run)
{
    const char *path = option_value(run, "previous");
    struct gathering previous = {run};
    cycle->rejection_is_warning = path || option_given(run, "skip-rejected");
    if (path && gather_snapshot(&previous, path) < 0)
        return -1;
    cycle->previous = previous.configmaps;
    cycle->previous_kvs_separator = previous.options.kvs_separator;
    return 0;
}

/* Each file was held to the limit as it was read; this is for their sum. */
static int check_rule_count(const configmap_vec *configmaps, struct diags *diags)
{
    size_t count = 0;
    VEC_EACH (const struct configmap, configmap, configmaps)
        VEC_EACH (const struct member, member, &configmap->data)
            for (struct str rest = member->value, line; str_next(&line, &rest, '\n');)
                if (++count > LIMIT_RULE_COUNT)
                    return refuse_rule_count(diags, member->loc);
    return 0;
}

static enum exit_status judge(struct loaded *out, struct gathering *gathering, int status)
{
    struct invocation *run = gathering->run;
    struct life_cycle cycle = {gathering->options};
    out->kvs_separator = gathering->options.kvs_separator;
    out->reading = gathering->reading;
    status |= load_reading(&out->reading, run);
    status |= read_previous(&cycle, run);
    if (check_rule_count(&gathering->configmaps, run->diags) < 0)
        return STATUS_BAD_INPUT;
    status |=
        life_cycle_judge(&out->sources, run->arena, &gathering->configmaps, &cycle, run->diags);
    out->set = sources_in_force(run->arena, &out->sources);
    out->unloaded = life_cycle_unloaded(run->arena, &out->sources, &cycle);
    if (status < 0)
        return STATUS_BAD_INPUT;
    VEC_EACH (const struct source, source, &out->sources)
        if (source->status == SOURCE_REJECTED && !cycle.rejection_is_warning)
            return STATUS_FINDING;
    return STATUS_OK;
}

static enum exit_status load(struct loaded *out, struct invocation *run,
                             const argument_vec *arguments, bool may_be_new)
{
    *out = (struct loaded){0};
    struct gathering gathering;
    if (start_gathering(&gathering, run) < 0)
        return STATUS_BAD_INPUT;
    gathering.may_be_new = may_be_new;
    int status = 0;
    for (size_t i = 0; i < arguments->count; i++)
        status |= gather_source(&gathering, arguments->items[i]);
    return judge(out, &gathering, status);
}

static void refuse_emptiness(const source_vec *unselected, struct invocation *run,
                             const argument_vec *arguments)
{
    const char *where = arguments->count == 1 ? arguments->items[0] : "the input";
    if (strcmp(where, "-") == 0)
        where = "stdin";
    if (!unselected->count) {
        diag_error(run->diags, NO_LOCATION, "no-sources", "no source in %s: it holds no ConfigMap",
                   where);
        diag_set_fix(run->diags, "give ConfigMap manifests, or what "
                                 "'kubectl get configmaps -A -o yaml' prints");
        return;
    }
    diag_error(run->diags,
               unselected->count == 1 ? unselected->items[0].configmap->loc : NO_LOCATION,
               "no-sources",
               "no source in %s: no ConfigMap has the label " LABEL_ENABLED ": \"true\"", where);
    diag_set_fix(run->diags, "add the label, or name the baseline with --baseline NS/NAME");
}

enum exit_status load_sources(struct loaded *out, struct invocation *run,
                              const argument_vec *arguments)
{
    enum exit_status status = load(out, run, arguments, false);
    VEC_EACH (const struct source, source, &out->sources)
        if (source->status != SOURCE_UNSELECTED)
            return status;
    if (status == STATUS_OK)
        refuse_emptiness(&out->sources, run, arguments);
    return STATUS_BAD_INPUT;
}

enum exit_status load_sources_or_none(struct loaded *out, struct invocation *run,
                                      const argument_vec *arguments)
{
    return load(out, run, arguments, true);
}

enum exit_status load_snapshot_json(struct loaded *out, struct invocation *run, const char *path)
{
    *out = (struct loaded){0};
    struct gathering gathering;
    if (start_gathering(&gathering, run) < 0)
        return STATUS_BAD_INPUT;
    return judge(out, &gathering, gather_snapshot(&gathering, path));
}
