/* Where Kubernetes puts things in etcd.
 *
 *     /registry/RESOURCE/[NAMESPACE/]NAME          built in; stored as protobuf
 *     /registry/GROUP/RESOURCE/[NAMESPACE/]NAME    custom; the group has a dot; stored as JSON
 *     /registry/SERVER/GROUP/RESOURCE/...          of an aggregated API server
 *
 * The root, /registry/, is the API server's --etcd-prefix. */
#pragma once

#include "base/buf.h"
#include "etcd/store.h"

#define REGISTRY "/registry/"
#define DEFINITIONS "apiextensions.k8s.io/customresourcedefinitions"

struct built_in {
    const char *path; /* after REGISTRY, without a final '/' */
    const char *kind, *group;
    bool namespaced;
    const char *plural;     /* the API's name for it, if that is not the path */
    const char *short_name; /* kubectl's, if it has one */
};

/* A key in its parts. All are empty for a key that is not an object's. */
struct key_place {
    struct str root;     /* REGISTRY */
    struct str resource; /* "secrets", "services/specs" or "example.io/widgets" */
    struct str ns, name;
    bool is_custom;
};

/* The root under which a cluster keeps its objects; empty if no key shows it. */
struct str store_root(const struct store *store);

/* The usual roots are known too, so root may be empty. */
struct key_place key_place(struct str root, struct str key);

struct api_resource {
    struct str group, plural;
};

struct api_resource api_resource_at(struct key_place place);

/* The inverse of key_place(). */
struct str key_at(struct arena *arena, struct key_place place);

/* Does an owner reference mean this kind? The collector also takes it in lower case. */
bool names_kind(struct str written, struct str kind);

/* NULL when there is none. */
const struct built_in *built_in_of_kind(struct str group, struct str kind);

/* By any name that kubectl takes: "Secret", "secrets" or "svc". An empty group means any. */
const struct built_in *built_in_named(struct str name, struct str group);

/* Are they equal but for case, as kubectl compares the names of resources? */
bool names_word(struct str name, const char *word);

/* The built-in resource whose folder holds the path (given without REGISTRY), or NULL. */
const struct built_in *built_in_holding(struct str path);

/* The built-in resource that is meant by a first segment such as "nodes" or "Secret", if it is
 * not stored under that name; otherwise NULL. */
const char *built_in_meant_by(struct str segment);

/* The folder of another built-in resource that starts with this text, or NULL. */
const char *built_in_extending(struct str text);

/* Is this an API group whose resources are stored without it? */
bool group_is_left_out(struct str segment);

/* The text before the first '/'. */
static inline struct str first_segment(struct str path)
{
    size_t slash = str_find_byte(path, '/');
    return slash == STR_NOT_FOUND ? path : str_slice(path, 0, slash);
}

/* The text after the first '/'; empty without one. */
static inline struct str after_segment(struct str path)
{
    size_t slash = str_find_byte(path, '/');
    return str_from(path, slash == STR_NOT_FOUND ? path.len : slash + 1);
}
