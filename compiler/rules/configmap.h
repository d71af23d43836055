/* A ConfigMap as it was read, before the contract has judged it. */
#pragma once

#include "base/diag.h"

#define LABEL_ENABLED "etcd-sync.cpaas.io/enabled"
#define ANNOTATION_PREFIX "etcd-sync.cpaas.io/"
#define ANNOTATION_WEIGHT ANNOTATION_PREFIX "weight"
#define ANNOTATION_STATUS ANNOTATION_PREFIX "status"
#define ANNOTATION_MESSAGE ANNOTATION_PREFIX "message"
#define ANNOTATION_OBSERVED_WEIGHT ANNOTATION_PREFIX "observed-weight"
#define ANNOTATION_OBSERVED_HASH ANNOTATION_PREFIX "observed-hash"
#define ANNOTATION_PROCESSED_AT ANNOTATION_PREFIX "processed-at"
#define BASELINE_NAMESPACE "cpaas-system"
#define BASELINE_NAME "etcd-sync-ignore-text"

/* The API server's limit on the bytes of all values, and on the annotations, where client-side
 * apply keeps a copy of the whole object. */
#define CONFIGMAP_MAX_DATA_LEN 1048576
#define CONFIGMAP_MAX_ANNOTATIONS_LEN 262144

/* How a value was written. JSON strings are quoted. */
enum scalar_style { STYLE_PLAIN, STYLE_QUOTED, STYLE_LITERAL, STYLE_FOLDED };

/* A label, an annotation or a data key. A null value is empty. */
struct member {
    struct str key, value;
    struct location loc; /* of the key */
    enum scalar_style style;
    bool aliased; /* the value has an anchor, or came through an alias or a merge */
    const struct location *line_locs; /* data only: where each line's text starts; may be NULL */
};

typedef VEC(struct member) member_vec;

struct configmap {
    struct str ns, name; /* ns is "default" when the manifest names none */
    bool ns_missing;
    struct location loc;
    member_vec labels, annotations, data, binary_data;
    struct str uid, resource_version; /* empty unless it came from a cluster */
    int64_t data_changed_at;          /* Unix time, from managedFields; 0 without them */
    str_vec managers;                 /* the names in managedFields */
    int64_t created_at;               /* Unix time, or 0 */
    bool immutable;
    bool terminating; /* deleted, but held by a finalizer */
};

typedef VEC(struct configmap) configmap_vec;

/* NULL when there is none. */
static inline const struct member *member_find(const member_vec *members, struct str key)
{
    VEC_EACH (const struct member, member, members)
        if (str_eq(member->key, key))
            return member;
    return NULL;
}

/* Empty when there is none. */
static inline struct str member_value(const member_vec *members, const char *key)
{
    const struct member *member = member_find(members, str_of(key));
    return member ? member->value : STR("");
}

/* "namespace/name". */
struct str configmap_id(struct arena *arena, const struct configmap *configmap);

/* Does it bear what only a cluster gives it: a uid, or a status? */
static inline bool configmap_is_from_cluster(const struct configmap *configmap)
{
    return configmap->uid.len || member_find(&configmap->annotations, STR(ANNOTATION_STATUS));
}

/* The API server's rules for names. */
bool is_namespace_name(struct str name);
bool is_object_name(struct str name);
bool is_label_value(struct str value);
