/* A rule ConfigMap is an etcd key too, and its own rules may replicate it. */
#include "lint/proving.h"

#include "kube/layout.h"

/* The strings that its protobuf holds, which is all that a kvs rule can see. */
static struct str stored_strings(struct arena *arena, const struct configmap *configmap)
{
    const member_vec *maps[] = {&configmap->labels, &configmap->annotations, &configmap->data};
    struct buf value = {arena};
    buf_printf(&value, "ConfigMap\n%.*s\n%.*s\n", STR_ARG(configmap->ns), STR_ARG(configmap->name));
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        VEC_EACH (const struct member, member, maps[i])
            buf_printf(&value, "%.*s\n%.*s\n", STR_ARG(member->key), STR_ARG(member->value));
    return buf_str(&value);
}

static void report(struct lint *lint, const struct source *source, struct str key,
                   const struct verdict *verdict)
{
    lint_report(
        lint, LINT_REPLICATED_SOURCE, source->configmap->loc,
        "%.*s is itself replicated, by '%.*s' in %s, and would overwrite the standby's copy",
        STR_ARG(source->id), STR_ARG(verdict->rule->text), verdict->layer->id.ptr)
        ->witness = str_copy(lint->diags->arena, key);
    diag_set_fix(lint->diags, "unless that is meant, add the key to %s in %s or an earlier layer",
                 kinds[KIND_IGNORE_EQUAL].data_key, verdict->layer->id.ptr);
}

static int check_source(struct lint *lint, struct problem *problem, const struct source *source)
{
    struct arena arena = {0};
    struct witness witness = {
        .event = {.type = EVENT_PUT,
                  .key = str_printf(&arena, REGISTRY "configmaps/%.*s", STR_ARG(source->id)),
                  .value = stored_strings(&arena, source->configmap)},
        .reading = lint->input->reading};
    if (kvs_is_opaque(lint->input->kvs_separator))
        witness.event.value = STR(""); /* an opaque filter cannot be counted on */
    struct verdict verdicts[SIDE_COUNT];
    int status = witness_ask_reference(verdicts, &arena, problem, &witness);
    if (status == 0 && verdicts[AFTER].action == ACTION_SYNC)
        report(lint, source, witness.event.key, &verdicts[AFTER]);
    arena_release(&arena);
    return status;
}

int lint_replicated_sources(struct lint *lint)
{
    if (lint->input->disabled[LINT_REPLICATED_SOURCE])
        return 0;
    struct problem *problem = lint_problem(lint, lint->input->reading, 0);
    VEC_EACH (const struct source, source, lint->input->sources)
        if (source->status != SOURCE_UNSELECTED && check_source(lint, problem, source))
            return -1;
    return 0;
}
