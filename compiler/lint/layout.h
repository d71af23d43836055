/* Where Kubernetes puts things in etcd. Private to this folder.
 *
 *     /registry/RESOURCE/[NAMESPACE/]NAME          built in; stored as protobuf
 *     /registry/GROUP/RESOURCE/[NAMESPACE/]NAME    custom; the group has a dot; stored as JSON */
#pragma once

#include "base/str.h"

#define REGISTRY "/registry/"

struct built_in {
    const char *path; /* after REGISTRY, without a final '/' */
    bool namespaced;
};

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
