#include "rollout/undo_command.h"

#include "base/escape.h"
#include "rules/configmap.h"
#include "json/build.h"

#include <inttypes.h>

/* Linux takes 128 KiB in one argument. */
enum { MAX_ARGUMENT_LEN = 100000 };

/* A JSON patch, because it replaces the data whole. A merge would keep other keys, and a saved copy
 * of the object would conflict on its old resourceVersion. */
static struct str content_patch(struct arena *arena, const struct layer *layer)
{
    json_t *data = JSON_PACK("{}");
    for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++) {
        struct buf value = {arena};
        VEC_EACH (const struct rule, rule, &layer->rules[kind])
            buf_printf(&value, "%.*s\n", STR_ARG(rule->text));
        if (value.len)
            json_put(data, kinds[kind].data_key, json_text(buf_str(&value)));
    }
    json_t *patch = JSON_PACK("[{ss ss ss} {ss ss so}]", "op", "add", "path",
                              "/metadata/annotations/etcd-sync.cpaas.io~1weight", "value",
                              str_printf(arena, "%" PRId64, layer->weight).ptr, "op", "add", "path",
                              "/data", "value", data);
    struct str line = json_finish(arena, patch, JSON_ONE_LINE);
    return str_slice(line, 0, line.len - 1);
}

static struct str kubectl_command(struct arena *arena, enum way way,
                                  const struct planned_layer *planned)
{
    const struct layer *layer = planned->layer;
    const char *ns = escaped(arena, escape_shell, layer->ns);
    const char *name = escaped(arena, escape_shell, layer->name);
    if (way == WAY_DELETE)
        return str_printf(arena, "kubectl -n %s delete configmap %s --ignore-not-found", ns, name);
    if (way == WAY_UNLABEL)
        return str_printf(arena, "kubectl -n %s label configmap %s " LABEL_ENABLED "-", ns, name);

    struct str patch = content_patch(
        arena, planned->earlier ? planned->earlier
                                : layer_create(arena, layer->ns, layer->name, layer->weight));
    const char *quoted = escaped(arena, escape_shell, patch);
    if (patch.len <= MAX_ARGUMENT_LEN)
        return str_printf(arena, "kubectl -n %s patch configmap %s --type json -p %s", ns, name,
                          quoted);
    return str_printf(
        arena,
        "printf %%s %s | kubectl -n %s patch configmap %s --type json --patch-file /dev/stdin",
        quoted, ns, name);
}

struct str undo_command(struct arena *arena, enum way way, const struct planned_layer *planned,
                        struct str sites)
{
    struct str command = kubectl_command(arena, way, planned);
    if (!sites.len)
        return command;
    const char *names = escaped(arena, escape_terminal, sites);
    if (way == WAY_DELETE)
        return str_printf(arena, "%s # only on %s", command.ptr, names);
    return str_printf(arena,
                      "kubectl -n %s get configmap %s --ignore-not-found -o name | while read -r "
                      "_; do %s; done # only on %s",
                      escaped(arena, escape_shell, planned->layer->ns),
                      escaped(arena, escape_shell, planned->layer->name), command.ptr, names);
}

struct str undo_change(struct arena *arena, enum way way, const struct planned_layer *planned,
                       struct str deployer)
{
    const char *change = way == WAY_DELETE    ? "delete its manifest, so that it is pruned"
                         : way == WAY_UNLABEL ? "take the label " LABEL_ENABLED " off its manifest"
                         : planned->earlier   ? "revert its manifest to the earlier round's"
                                              : "empty the data of its manifest";
    return str_printf(arena, "%s belongs to %s: %s, and deploy that. Do not use kubectl.",
                      planned->layer->id.ptr, deployer.ptr, change);
}
