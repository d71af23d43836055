#include "rollout/diagnosis.h"

#include "base/escape.h"
#include "rollout/deployer.h"
#include "rollout/observed.h"
#include "rollout/outranked.h"

#define DUMP_COMMAND "kubectl get configmaps -A -o yaml > cluster.yaml"

static const struct {
    const char *name;
    enum severity severity;
} symptoms[] = {
    [SYMPTOM_REJECTED] = {"rejected", SEVERITY_ERROR},
    [SYMPTOM_OUTRANKED] = {"layer-order", SEVERITY_NOTE},
    [SYMPTOM_NO_STATUS] = {"no-status", SEVERITY_WARNING},
    [SYMPTOM_STILL_IN_EFFECT] = {"still-in-effect", SEVERITY_WARNING},
    [SYMPTOM_STALE] = {"stale", SEVERITY_WARNING},
    [SYMPTOM_TERMINATING] = {"terminating", SEVERITY_WARNING},
    [SYMPTOM_NO_BASELINE] = {"no-baseline", SEVERITY_WARNING},
};

struct doctor {
    diagnosis_vec *out;
    struct arena *arena;
    const struct diagnosed_site *cluster;
    struct str logs_command;
};

static void add(const struct doctor *doctor, struct diagnosis diagnosis)
{
    VEC_PUSH(doctor->arena, doctor->out, diagnosis);
}

static struct str kubectl(struct arena *arena, const char *verb, const struct source *source,
                          const char *options)
{
    return str_printf(arena, "kubectl -n %s %s configmap %s%s",
                      escaped(arena, escape_shell, source->configmap->ns), verb,
                      escaped(arena, escape_shell, source->configmap->name), options);
}

static void add_rejection(const struct doctor *doctor, const struct source *source,
                          const struct observed *observed)
{
    struct arena *arena = doctor->arena;
    struct str cause = source->message;
    if (source->status != SOURCE_REJECTED)
        cause = str_printf(arena,
                           "syncrules finds no fault in its data keys, weight or patterns, "
                           "but the status says: %.*s",
                           STR_ARG(observed->message));
    const char *meanwhile = source->status == SOURCE_REJECTED && source->layer
                                ? "its last accepted version stays in force"
                                : "the cluster uses its last accepted version, if it had one, "
                                  "which this dump does not show";
    struct str deployer = deployer_of(arena, source->configmap);
    add(doctor,
        (struct diagnosis){
            .symptom = SYMPTOM_REJECTED,
            .source = source->id,
            .cause = cause,
            .action =
                deployer.len
                    ? str_printf(arena, "fix it through %s, and not by hand; until then %s",
                                 deployer.ptr, meanwhile)
                    : str_printf(arena, "fix it and apply it again; until then %s", meanwhile),
            .command = deployer.len ? kubectl(arena, "get", source, " -o yaml")
                                    : kubectl(arena, "edit", source, "")});
}

static void examine(const struct doctor *doctor, const struct source *source)
{
    struct observed observed = observed_read(doctor->arena, source);
    bool selected = source->status != SOURCE_UNSELECTED;
    /* Most likely the baseline of an older installation, which never had a label to lose. Reading
     * it has already earned a warning, and advice to delete it would be a disaster. */
    if (!selected && str_is(source->configmap->name, BASELINE_NAME))
        return;
    if (source->status == SOURCE_REJECTED ||
        (observed.status == OBSERVED_REJECTED && !observed.staleness.len))
        add_rejection(doctor, source, &observed);
    if (selected && source->configmap->terminating)
        add(doctor,
            (struct diagnosis){
                .symptom = SYMPTOM_TERMINATING,
                .source = source->id,
                .cause = STR("it was deleted, and its rules go as soon as its finalizers do"),
                .action = STR("if its rules are needed, apply it again once it has gone"),
                .command = kubectl(doctor->arena, "get", source, " -o yaml")});
    if (observed.staleness.len)
        add(doctor,
            (struct diagnosis){
                .symptom = SYMPTOM_STALE,
                .source = source->id,
                .cause = str_printf(doctor->arena, "its '%s' is about an earlier version: %s",
                                    observed_status_name(observed.status), observed.staleness.ptr),
                .action = selected
                              ? STR("wait, and look again; if it stays, read the watcher's log")
                              : STR("its rules are unloaded; delete it, or put the label back"),
                .command = selected ? doctor->logs_command : STR(DUMP_COMMAND)});
    if (selected && observed.status == OBSERVED_NONE)
        add(doctor,
            (struct diagnosis){
                .symptom = SYMPTOM_NO_STATUS,
                .source = source->id,
                .cause = STR(
                    "it has no status at all: the watcher is not running, or RBAC does not let it "
                    "watch and patch ConfigMaps in that namespace"),
                .action =
                    STR("read the logs of deploy/etcd-sync, then of deploy/etcd-sync-monitor"),
                .command = doctor->logs_command});
}

static void add_outranked(const struct doctor *doctor, const struct outranked *found)
{
    struct arena *arena = doctor->arena;
    struct buf cause = {arena}, command = {arena};
    buf_printf(&cause, "%s comes first in the layer order and says %s to '%.*s' of its %s",
               found->winner->id.ptr, action_name(found->action), STR_ARG(found->rule->text),
               kinds[found->rule->kind].data_key);
    if (found->rule_count > 1)
        buf_printf(&cause, "; %zu more of its rules %s overridden", found->rule_count - 1,
                   plural(found->rule_count - 1, "is", "are"));
    buf_puts(&command, "syncrules explain ");
    escape_shell(&command, found->rule->key);
    buf_printf(&command, " %.*s", STR_ARG(doctor->cluster->rules_arguments));
    add(doctor,
        (struct diagnosis){.symptom = SYMPTOM_OUTRANKED,
                           .source = found->layer->id,
                           .cause = buf_str(&cause),
                           .action = STR("if that is not meant, follow the key through the layers, "
                                         "then change the rule or a weight"),
                           .command = buf_str(&command)});
}

static void add_still_in_effect(const struct doctor *doctor, struct str id)
{
    add(doctor,
        (struct diagnosis){
            .symptom = SYMPTOM_STILL_IN_EFFECT,
            .source = id,
            .cause = str_printf(doctor->arena,
                                "it %s, but is still in effect in the previous snapshot: the "
                                "informer is catching up",
                                source_find(doctor->cluster->sources, id) ? "lost its label"
                                                                          : "was deleted"),
            .action = STR("wait, and look again with a newer snapshot"),
            .command = STR(DUMP_COMMAND)});
}

int diagnose(diagnosis_vec *out, struct arena *arena, const struct diagnosed_site *cluster,
             struct diags *diags)
{
    /* etcd-sync runs where its chart put the baseline. */
    const struct layer *baseline = ruleset_baseline(cluster->set);
    struct str ns = baseline ? baseline->ns : STR(BASELINE_NAMESPACE);
    struct doctor doctor = {.out = out,
                            .arena = arena,
                            .cluster = cluster,
                            .logs_command = str_printf(arena, "kubectl -n %s logs deploy/etcd-sync",
                                                       escaped(arena, escape_shell, ns))};
    VEC_EACH (const struct source, source, cluster->sources)
        examine(&doctor, source);
    VEC_EACH (const struct str, id, cluster->unloaded)
        add_still_in_effect(&doctor, *id);
    if (!baseline)
        add(&doctor,
            (struct diagnosis){
                .symptom = SYMPTOM_NO_BASELINE,
                .source = STR(""),
                .cause = STR("the baseline is not among these layers; it has no label, so a label "
                             "selector misses it"),
                .action = STR("dump every ConfigMap, or name the baseline with --baseline NS/NAME"),
                .command = STR(DUMP_COMMAND)});

    outranked_vec outranked = {0};
    int status = outranked_find(&outranked, arena, cluster->set, cluster->reading,
                                cluster->kvs_separator, diags);
    VEC_EACH (const struct outranked, found, &outranked)
        add_outranked(&doctor, found);
    return status;
}

const char *symptom_name(enum symptom symptom)
{
    return symptoms[symptom].name;
}

enum severity symptom_severity(enum symptom symptom)
{
    return symptoms[symptom].severity;
}
