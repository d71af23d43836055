#include "rollout/deployer.h"

/* Flux and Argo CD come first: what they deploy may bear Helm's marks too. */
static const struct {
    const char *what;
    const char *name_key, *ns_key; /* labels or annotations */
    const char *manager;           /* in managedFields */
} deployers[] = {
    {.what = "the Flux HelmRelease",
     .name_key = "helm.toolkit.fluxcd.io/name",
     .ns_key = "helm.toolkit.fluxcd.io/namespace",
     .manager = "helm-controller"},
    {.what = "the Flux Kustomization",
     .name_key = "kustomize.toolkit.fluxcd.io/name",
     .ns_key = "kustomize.toolkit.fluxcd.io/namespace",
     .manager = "kustomize-controller"},
    {.what = "the Argo CD application",
     .name_key = "argocd.argoproj.io/tracking-id",
     .manager = "argocd-controller"},
    {.what = "the Argo CD application",
     .name_key = "argocd.argoproj.io/instance",
     .manager = "argocd-application-controller"},
    {.what = "the Helm release",
     .name_key = "meta.helm.sh/release-name",
     .ns_key = "meta.helm.sh/release-namespace",
     .manager = "helm"},
};

static struct str mark(const struct configmap *configmap, const char *key)
{
    struct str label = member_value(&configmap->labels, key);
    return label.len ? label : member_value(&configmap->annotations, key);
}

static bool is_written_by(const struct configmap *configmap, const char *manager)
{
    VEC_EACH (const struct str, each, &configmap->managers)
        if (str_is(*each, manager))
            return true;
    return false;
}

struct str deployer_of(struct arena *arena, const struct configmap *configmap)
{
    for (size_t i = 0; i < COUNT_OF(deployers); i++) {
        /* A tracking id goes on with the object's own name: APP:/ConfigMap:NS/NAME. */
        struct str value = mark(configmap, deployers[i].name_key), name;
        struct str ns = deployers[i].ns_key ? mark(configmap, deployers[i].ns_key) : STR("");
        if (str_next(&name, &value, ':'))
            return str_printf(arena, "%s %.*s%s%.*s", deployers[i].what, STR_ARG(ns),
                              ns.len ? "/" : "", STR_ARG(name));
    }
    for (size_t i = 0; i < COUNT_OF(deployers); i++)
        if (is_written_by(configmap, deployers[i].manager))
            return str_printf(arena, "%s that deploys it", deployers[i].what);
    return str_is(mark(configmap, "app.kubernetes.io/managed-by"), "Helm")
               ? STR("the Helm chart that it comes from")
               : STR("");
}
