#include "kube/layout.h"

#include <ctype.h>
#include <strings.h>

#define RBAC "rbac.authorization.k8s.io"
#define ADMISSION "admissionregistration.k8s.io"

static const struct built_in built_ins[] = {
    {DEFINITIONS, "CustomResourceDefinition", "apiextensions.k8s.io",
     .plural = "customresourcedefinitions", .short_name = "crd"},
    {"apiregistration.k8s.io/apiservices", "APIService", "apiregistration.k8s.io",
     .plural = "apiservices"},
    {"certificatesigningrequests", "CertificateSigningRequest", "certificates.k8s.io",
     .short_name = "csr"},
    {"clusterrolebindings", "ClusterRoleBinding", RBAC},
    {"clusterroles", "ClusterRole", RBAC},
    {"clustertrustbundles", "ClusterTrustBundle", "certificates.k8s.io"},
    {"configmaps", "ConfigMap", "", .namespaced = true, .short_name = "cm"},
    {"controllerrevisions", "ControllerRevision", "apps", .namespaced = true},
    {"controllers", "ReplicationController", "", .namespaced = true,
     .plural = "replicationcontrollers", .short_name = "rc"},
    {"cronjobs", "CronJob", "batch", .namespaced = true, .short_name = "cj"},
    {"csidrivers", "CSIDriver", "storage.k8s.io"},
    {"csinodes", "CSINode", "storage.k8s.io"},
    {"csistoragecapacities", "CSIStorageCapacity", "storage.k8s.io", .namespaced = true},
    {"daemonsets", "DaemonSet", "apps", .namespaced = true, .short_name = "ds"},
    {"deployments", "Deployment", "apps", .namespaced = true, .short_name = "deploy"},
    {"deviceclasses", "DeviceClass", "resource.k8s.io"},
    {"devicetaintrules", "DeviceTaintRule", "resource.k8s.io"},
    {"endpointslices", "EndpointSlice", "discovery.k8s.io", .namespaced = true},
    {"events", "Event", "", .namespaced = true, .short_name = "ev"},
    {"flowschemas", "FlowSchema", "flowcontrol.apiserver.k8s.io"},
    {"horizontalpodautoscalers", "HorizontalPodAutoscaler", "autoscaling", .namespaced = true,
     .short_name = "hpa"},
    {"ingress", "Ingress", "networking.k8s.io", .namespaced = true, .plural = "ingresses",
     .short_name = "ing"},
    {"ingressclasses", "IngressClass", "networking.k8s.io"},
    {"ipaddresses", "IPAddress", "networking.k8s.io", .short_name = "ip"},
    {"jobs", "Job", "batch", .namespaced = true},
    {"leasecandidates", "LeaseCandidate", "coordination.k8s.io", .namespaced = true},
    {"leases", "Lease", "coordination.k8s.io", .namespaced = true},
    {"limitranges", "LimitRange", "", .namespaced = true, .short_name = "limits"},
    {"minions", "Node", "", .plural = "nodes", .short_name = "no"},
    {"mutatingadmissionpolicies", "MutatingAdmissionPolicy", ADMISSION},
    {"mutatingadmissionpolicybindings", "MutatingAdmissionPolicyBinding", ADMISSION},
    {"mutatingwebhookconfigurations", "MutatingWebhookConfiguration", ADMISSION},
    {"namespaces", "Namespace", "", .short_name = "ns"},
    {"networkpolicies", "NetworkPolicy", "networking.k8s.io", .namespaced = true,
     .short_name = "netpol"},
    {"persistentvolumeclaims", "PersistentVolumeClaim", "", .namespaced = true,
     .short_name = "pvc"},
    {"persistentvolumes", "PersistentVolume", "", .short_name = "pv"},
    {"podcertificaterequests", "PodCertificateRequest", "certificates.k8s.io", .namespaced = true},
    {"poddisruptionbudgets", "PodDisruptionBudget", "policy", .namespaced = true,
     .short_name = "pdb"},
    {"pods", "Pod", "", .namespaced = true, .short_name = "po"},
    {"podtemplates", "PodTemplate", "", .namespaced = true},
    {"priorityclasses", "PriorityClass", "scheduling.k8s.io", .short_name = "pc"},
    {"prioritylevelconfigurations", "PriorityLevelConfiguration", "flowcontrol.apiserver.k8s.io"},
    {"replicasets", "ReplicaSet", "apps", .namespaced = true, .short_name = "rs"},
    {"resourceclaims", "ResourceClaim", "resource.k8s.io", .namespaced = true},
    {"resourceclaimtemplates", "ResourceClaimTemplate", "resource.k8s.io", .namespaced = true},
    {"resourcequotas", "ResourceQuota", "", .namespaced = true, .short_name = "quota"},
    {"resourceslices", "ResourceSlice", "resource.k8s.io"},
    {"rolebindings", "RoleBinding", RBAC, .namespaced = true},
    {"roles", "Role", RBAC, .namespaced = true},
    {"runtimeclasses", "RuntimeClass", "node.k8s.io"},
    {"secrets", "Secret", "", .namespaced = true},
    {"serviceaccounts", "ServiceAccount", "", .namespaced = true, .short_name = "sa"},
    {"servicecidrs", "ServiceCIDR", "networking.k8s.io"},
    {"services/endpoints", "Endpoints", "", .namespaced = true, .plural = "endpoints",
     .short_name = "ep"},
    {"services/specs", "Service", "", .namespaced = true, .plural = "services",
     .short_name = "svc"},
    {"statefulsets", "StatefulSet", "apps", .namespaced = true, .short_name = "sts"},
    {"storageclasses", "StorageClass", "storage.k8s.io", .short_name = "sc"},
    {"storageversionmigrations", "StorageVersionMigration", "storagemigration.k8s.io"},
    {"storageversions", "StorageVersion", "internal.apiserver.k8s.io"},
    {"validatingadmissionpolicies", "ValidatingAdmissionPolicy", ADMISSION},
    {"validatingadmissionpolicybindings", "ValidatingAdmissionPolicyBinding", ADMISSION},
    {"validatingwebhookconfigurations", "ValidatingWebhookConfiguration", ADMISSION},
    {"volumeattachments", "VolumeAttachment", "storage.k8s.io"},
    {"volumeattributesclasses", "VolumeAttributesClass", "storage.k8s.io", .short_name = "vac"},
};

static const char *const groups_left_out[] = {
    ADMISSION,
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
    RBAC,
    "resource.k8s.io",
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

bool names_word(struct str name, const char *word)
{
    return name.len == strlen(word) && (!name.len || strncasecmp(name.ptr, word, name.len) == 0);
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

bool names_kind(struct str written, struct str kind)
{
    bool is_lower_case = written.len == kind.len;
    for (size_t i = 0; i < kind.len && is_lower_case; i++)
        is_lower_case = written.ptr[i] == (char)tolower((unsigned char)kind.ptr[i]);
    return is_lower_case || str_eq(written, kind);
}

const struct built_in *built_in_of_kind(struct str group, struct str kind)
{
    for (size_t i = 0; i < COUNT_OF(built_ins); i++)
        if (names_kind(kind, str_of(built_ins[i].kind)) && str_is(group, built_ins[i].group))
            return &built_ins[i];
    return NULL;
}

const struct built_in *built_in_named(struct str name, struct str group)
{
    for (const struct built_in *row = built_ins; row < built_ins + COUNT_OF(built_ins); row++)
        if ((!group.len || str_is(group, row->group)) &&
            (names_word(name, row->kind) ||
             names_word(name, row->plural ? row->plural : row->path) ||
             (row->short_name && names_word(name, row->short_name))))
            return row;
    return NULL;
}

const char *built_in_meant_by(struct str segment)
{
    for (size_t i = 0; i < COUNT_OF(built_ins); i++)
        if (names_resource(segment, built_ins[i].path))
            return str_is(segment, built_ins[i].path) ? NULL : built_ins[i].path;
    for (size_t i = 0; i < COUNT_OF(built_ins); i++) {
        const char *plural = built_ins[i].plural;
        if (plural && !str_is(first_segment(str_of(built_ins[i].path)), plural) &&
            names_resource(segment, plural))
            return built_ins[i].path;
    }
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

static bool has_dot(struct str segment)
{
    return str_find_byte(segment, '.') != STR_NOT_FOUND;
}

/* What comes before a built-in resource's folder in the key, but not inside an API group's. */
static struct str root_before_built_in(struct str key)
{
    struct str rest = after_segment(after_segment(key));
    while (rest.len && !built_in_holding(rest) && !has_dot(first_segment(rest)))
        rest = after_segment(rest);
    return built_in_holding(rest) ? str_slice(key, 0, key.len - rest.len) : STR("");
}

struct str store_root(const struct store *store)
{
    /* Each API server writes this key. A dump of only some keys may lack it. */
    const struct str landmark = STR("/ranges/servicenodeports");
    struct str shortest = {0};
    VEC_EACH (const struct record, record, &store->records) {
        if (str_ends(record->key, landmark))
            return str_slice(record->key, 0, record->key.len - landmark.len + 1);
        if (str_is(shortest, REGISTRY) || (shortest.len && str_starts(record->key, shortest)))
            continue;
        struct str root = root_before_built_in(record->key);
        if (root.len && (!shortest.len || root.len < shortest.len || str_is(root, REGISTRY)))
            shortest = root;
    }
    return shortest;
}

/* The cluster's root, Kubernetes' usual one, or one of OpenShift's two. */
static size_t root_len(struct str root, struct str key)
{
    const struct str roots[] = {root, STR(REGISTRY), STR("/kubernetes.io/"), STR("/openshift.io/")};
    for (size_t i = 0; i < COUNT_OF(roots); i++)
        if (roots[i].len && str_starts(key, roots[i]))
            return roots[i].len;
    return 0;
}

struct key_place key_place(struct str root, struct str key)
{
    size_t start = root_len(root, key);
    struct str path = str_from(key, start), first = first_segment(path), rest = after_segment(path);
    /* Neither a resource nor a namespace has a dot, so this is a group after a server's prefix. */
    bool is_aggregated = has_dot(first_segment(rest)) && after_segment(rest).len;
    bool has_group = is_aggregated || has_dot(first);
    if (is_aggregated)
        rest = after_segment(rest);
    if (has_group || str_is(first, "services"))
        rest = after_segment(rest);
    if (!start || !rest.len)
        return (struct key_place){0};
    bool namespaced = after_segment(rest).len > 0;
    struct key_place place = {.root = str_slice(key, 0, start),
                              .resource = str_slice(path, 0, path.len - rest.len - 1),
                              .ns = namespaced ? first_segment(rest) : STR(""),
                              .name = namespaced ? after_segment(rest) : rest};
    place.is_custom = has_group && !(str_ends(first, STR(".k8s.io")) && built_in_holding(path));
    return place;
}

struct api_resource api_resource_at(struct key_place place)
{
    for (const struct built_in *row = built_ins; row < built_ins + COUNT_OF(built_ins); row++)
        if (str_is(place.resource, row->path))
            return (struct api_resource){str_of(row->group),
                                         str_of(row->plural ? row->plural : row->path)};
    if (!place.is_custom)
        return (struct api_resource){.plural = place.resource};
    return (struct api_resource){first_segment(place.resource), after_segment(place.resource)};
}

struct str key_at(struct arena *arena, struct key_place place)
{
    struct buf key = {arena};
    buf_add(&key, place.root);
    buf_add(&key, place.resource);
    buf_putc(&key, '/');
    buf_add(&key, place.ns);
    buf_puts(&key, place.ns.len ? "/" : "");
    buf_add(&key, place.name);
    return buf_str(&key);
}
