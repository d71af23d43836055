#include "lint/layout.h"

#include <strings.h>

static const struct built_in built_ins[] = {
    {"clusterrolebindings", false},
    {"clusterroles", false},
    {"configmaps", true},
    {"controllerrevisions", true},
    {"controllers", true},
    {"cronjobs", true},
    {"daemonsets", true},
    {"deployments", true},
    {"endpointslices", true},
    {"events", true},
    {"horizontalpodautoscalers", true},
    {"ingress", true},
    {"ingressclasses", false},
    {"jobs", true},
    {"leases", true},
    {"limitranges", true},
    {"minions", false},
    {"namespaces", false},
    {"networkpolicies", true},
    {"persistentvolumeclaims", true},
    {"persistentvolumes", false},
    {"poddisruptionbudgets", true},
    {"pods", true},
    {"podtemplates", true},
    {"priorityclasses", false},
    {"replicasets", true},
    {"resourcequotas", true},
    {"rolebindings", true},
    {"roles", true},
    {"secrets", true},
    {"serviceaccounts", true},
    {"services/endpoints", true},
    {"services/specs", true},
    {"statefulsets", true},
    {"storageclasses", false},
};

/* Resources that are stored under another name than the API's. */
static const struct {
    const char *resource, *path;
} renamed[] = {
    {"apiservices", "apiregistration.k8s.io/apiservices"},
    {"customresourcedefinitions", "apiextensions.k8s.io/customresourcedefinitions"},
    {"endpoints", "services/endpoints"},
    {"ingresses", "ingress"},
    {"nodes", "minions"},
    {"replicationcontrollers", "controllers"},
};

static const char *const groups_left_out[] = {
    "admissionregistration.k8s.io",
    "apps",
    "autoscaling",
    "batch",
    "certificates.k8s.io",
    "coordination.k8s.io",
    "core",
    "discovery.k8s.io",
    "events.k8s.io",
    "extensions",
    "flowcontrol.apiserver.k8s.io",
    "networking.k8s.io",
    "node.k8s.io",
    "policy",
    "rbac.authorization.k8s.io",
    "scheduling.k8s.io",
    "storage.k8s.io",
};

const struct built_in *built_in_holding(struct str path)
{
    for (size_t i = 0; i < COUNT_OF(built_ins) && path.len; i++) {
        if (built_ins[i].path[0] != path.ptr[0])
            continue;
        struct str folder = str_of(built_ins[i].path);
        if (str_starts(path, folder) && str_starts(str_from(path, folder.len), STR("/")))
            return &built_ins[i];
    }
    return NULL;
}

/* Is it the plural, or its singular, in any case? */
static bool names_resource(struct str segment, const char *resource)
{
    if (!segment.len || strncasecmp(segment.ptr, resource, segment.len) != 0 ||
        segment.len > strlen(resource))
        return false;
    const char *ending = resource + segment.len;
    return !*ending || strcmp(ending, "s") == 0 || strcmp(ending, "es") == 0;
}

const char *built_in_meant_by(struct str segment)
{
    for (size_t i = 0; i < COUNT_OF(built_ins); i++)
        if (names_resource(segment, built_ins[i].path))
            return str_is(segment, built_ins[i].path) ? NULL : built_ins[i].path;
    for (size_t i = 0; i < COUNT_OF(renamed); i++)
        if (names_resource(segment, renamed[i].resource))
            return renamed[i].path;
    return NULL;
}

const char *built_in_extending(struct str text)
{
    for (size_t i = 0; i < COUNT_OF(built_ins); i++)
        if (str_starts(first_segment(str_of(built_ins[i].path)), text) &&
            !str_eq(first_segment(str_of(built_ins[i].path)), text))
            return built_ins[i].path;
    return NULL;
}

bool group_is_left_out(struct str segment)
{
    for (size_t i = 0; i < COUNT_OF(groups_left_out); i++)
        if (str_is(segment, groups_left_out[i]))
            return true;
    return false;
}
