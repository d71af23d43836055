#include "load/sources.h"

#include "base/utf8.h"
#include "input/caps.h"
#include "input/unrendered.h"
#include "load/deployment.h"
#include "rules/life_cycle.h"

struct str baseline_id_or_default(struct str id)
{
    return id.len ? id : STR(BASELINE_NAMESPACE "/" BASELINE_NAME);
}

int load_reading(unsigned *reading, const struct input_options *input, struct diags *diags)
{
    if (!input->reading)
        return 0;
    *reading = 0;
    return reading_parse(reading, str_of(input->reading), diags);
}

int start_gathering(struct gathering *gathering, struct arena *arena,
                    const struct input_options *input, struct diags *diags)
{
    const char *baseline = input->baseline;
    const char *separator = input->kvs_separator;
    *gathering = (struct gathering){.arena = arena,
                                    .input = input,
                                    .diags = diags,
                                    .options = {str_of(baseline), str_of(separator)},
                                    .ns_is_shared = input->ns_is_shared,
                                    .separator_fixed = separator != NULL};
    struct str name = str_of(baseline), ns;
    if (baseline && !(str_next(&ns, &name, '/') && is_namespace_name(ns) && is_object_name(name))) {
        diag_error(diags, NO_LOCATION, "usage", "--baseline '%s' is not NS/NAME", baseline);
        return diag_fix(diags, "write it as in --baseline kube-system/" BASELINE_NAME);
    }
    if (separator && (!*separator || !utf8_valid(str_of(separator)))) {
        diag_error(diags, NO_LOCATION, "usage", "--kvs-separator is empty, or not UTF-8");
        return diag_fix(diags, "leave it out for spaces or tabs");
    }
    if (input->stdin_count < 2)
        return 0;
    /* A second reader would find stdin empty, and take that for an answer. */
    diag_error(diags, NO_LOCATION, "usage", "'-' is given twice, but stdin can be read once");
    return diag_fix(diags, "save one of the inputs to a file");
}

static int read_previous(struct life_cycle *cycle, struct arena *arena,
                         const struct input_options *input, struct diags *diags)
{
    const char *path = input->previous;
    struct gathering previous = {.arena = arena, .input = input, .diags = diags};
    cycle->rejection_is_warning = path || input->skip_rejected;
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

enum exit_status load_gathered(struct loaded *out, struct gathering *gathering, int gathered)
{
    int status = gathered;
    struct arena *arena = gathering->arena;
    const struct input_options *input = gathering->input;
    struct diags *diags = gathering->diags;
    struct life_cycle cycle = {gathering->options};
    out->kvs_separator = gathering->options.kvs_separator;
    out->reading = gathering->reading;
    out->charts = gathering->charts;
    out->baseline_chart = gathering->baseline_chart;
    out->conditional_rules = gathering->conditional_rules;
    status |= load_reading(&out->reading, input, diags);
    status |= read_previous(&cycle, arena, input, diags);
    if (check_rule_count(&gathering->configmaps, diags) < 0)
        return STATUS_BAD_INPUT;
    size_t first_diag = diags->list.count;
    status |= life_cycle_judge(&out->sources, arena, &gathering->configmaps, &cycle, diags);
    out->set = sources_in_force(arena, &out->sources);
    out->unloaded = life_cycle_unloaded(arena, &out->sources, &cycle);
    if (!source_find(&out->sources, baseline_id_or_default(cycle.options.baseline_id)))
        status |= diags_raise(diags, first_diag, "baseline-elsewhere");
    if (status < 0)
        return STATUS_BAD_INPUT;
    VEC_EACH (const struct source, source, &out->sources)
        if (source->status == SOURCE_REJECTED && !cycle.rejection_is_warning)
            return STATUS_FINDING;
    return STATUS_OK;
}

int gather_argument(struct gathering *gathering, const char *argument)
{
    struct diags *diags = gathering->diags;
    size_t first = gathering->configmaps.count, first_diag = diags->list.count;
    int status = str_starts(str_of(argument), STR(SITE_PREFIX))
                     ? gather_site(gathering, argument + strlen(SITE_PREFIX))
                     : gather_source(gathering, argument);
    bool is_live = false; /* then nothing will fill a variable in */
    for (size_t i = first; i < gathering->configmaps.count; i++) {
        warn_of_variables(&gathering->configmaps.items[i], diags);
        is_live |= configmap_is_from_cluster(&gathering->configmaps.items[i]);
    }
    status |= diags_raise(diags, first_diag, "missing-value");
    return status | (is_live ? 0 : diags_raise(diags, first_diag, "unexpanded-variable"));
}

static enum exit_status load(struct loaded *out, struct arena *arena,
                             const struct input_options *input, const argument_vec *arguments,
                             bool may_be_new, struct diags *diags)
{
    *out = (struct loaded){0};
    struct gathering gathering;
    if (start_gathering(&gathering, arena, input, diags) < 0)
        return STATUS_BAD_INPUT;
    gathering.may_be_new = may_be_new;
    gathering.ns_is_shared |= arguments->count > 1;
    int status = 0;
    for (size_t i = 0; i < arguments->count; i++)
        status |= gather_argument(&gathering, arguments->items[i]);
    return load_gathered(out, &gathering, status);
}

static void refuse_emptiness(const source_vec *unselected, const argument_vec *arguments,
                             struct diags *diags)
{
    const char *where = arguments->count == 1 ? arguments->items[0] : "the input";
    if (strcmp(where, "-") == 0)
        where = "stdin";
    if (!unselected->count) {
        diag_error(diags, NO_LOCATION, "no-sources", "no source in %s: it holds no ConfigMap",
                   where);
        diag_set_fix(diags, "give ConfigMap manifests, or what "
                            "'kubectl get configmaps -A -o yaml' prints");
        return;
    }
    diag_error(diags, unselected->count == 1 ? unselected->items[0].configmap->loc : NO_LOCATION,
               "no-sources",
               "no source in %s: no ConfigMap has the label " LABEL_ENABLED ": \"true\"", where);
    diag_set_fix(diags, "add the label, or name the baseline with --baseline NS/NAME");
}

enum exit_status require_sources(const struct loaded *loaded, const argument_vec *arguments,
                                 enum exit_status status, struct diags *diags)
{
    VEC_EACH (const struct source, source, &loaded->sources)
        if (source->status != SOURCE_UNSELECTED)
            return status;
    if (status != STATUS_BAD_INPUT)
        refuse_emptiness(&loaded->sources, arguments, diags);
    return STATUS_BAD_INPUT;
}

int require_namespaces(const source_vec *sources, struct diags *diags)
{
    int status = 0;
    VEC_EACH (const struct source, source, sources) {
        if (!source->layer || !source->configmap->ns_missing)
            continue;
        status |= diag_risk(diags, source->configmap->loc, "missing-namespace",
                            "%s names no namespace, which decides its place among the layers",
                            source->configmap->name.ptr);
        diag_set_fix(diags, "write it in its metadata, or give it with --namespace");
    }
    return status;
}

enum exit_status load_sources(struct loaded *out, struct arena *arena,
                              const struct input_options *input, const argument_vec *arguments,
                              struct diags *diags)
{
    enum exit_status status = load(out, arena, input, arguments, false, diags);
    return require_sources(out, arguments, status, diags);
}

enum exit_status load_sources_or_none(struct loaded *out, struct arena *arena,
                                      const struct input_options *input,
                                      const argument_vec *arguments, struct diags *diags)
{
    return load(out, arena, input, arguments, true, diags);
}

enum exit_status load_snapshot_json(struct loaded *out, struct arena *arena,
                                    const struct input_options *input, const char *path,
                                    struct diags *diags)
{
    *out = (struct loaded){0};
    struct gathering gathering;
    if (start_gathering(&gathering, arena, input, diags) < 0)
        return STATUS_BAD_INPUT;
    return load_gathered(out, &gathering, gather_snapshot(&gathering, path));
}

enum exit_status load_configmaps(struct loaded *out, struct arena *arena,
                                 const struct input_options *input, const configmap_vec *configmaps,
                                 struct diags *diags)
{
    *out = (struct loaded){0};
    struct gathering gathering;
    if (start_gathering(&gathering, arena, input, diags) < 0)
        return STATUS_BAD_INPUT;
    gathering.configmaps = *configmaps;
    return load_gathered(out, &gathering, 0);
}
