/* A Kubernetes object, as an API server stores it in etcd. Everything here borrows the value. */
#pragma once

#include "kube/decoder.h"

enum object_state {
    OBJECT_UNREADABLE, /* in no encoding that we know, or malformed */
    OBJECT_NO_VALUE,   /* the dump left the value out */
    OBJECT_ENCRYPTED,  /* that hides the metadata too */
    OBJECT_READ,
};

struct owner_reference {
    struct str api_version, kind, name, uid;
};

typedef VEC(struct owner_reference) owner_vec;

/* What a deletion waits for. */
enum {
    FINALIZER_FOREGROUND = 1, /* the dependents, which the collector deletes first */
    FINALIZER_ORPHAN = 2,     /* the collector, which lets the dependents go on without an owner */
    FINALIZER_OTHER = 4,      /* some controller */
};

/* But for the state, it is empty unless the state is OBJECT_READ. */
struct object {
    enum object_state state;
    struct str api_version, kind, ns, name, uid;
    int64_t created_at; /* Unix time, or 0 */
    bool terminating;
    unsigned finalizers;
    owner_vec owners;

    /* For reading further. */
    struct decoder decoder;
    struct str body, metadata;
};

/* value.ptr is NULL if the value is not known. */
struct object object_read(struct arena *arena, struct str value);

bool value_is_encrypted(struct str value);
bool starts_like_an_object(struct str value);

/* "aescbc:v1:key1" for a value that is encrypted with that key; otherwise empty. */
struct str object_encryption_key(struct str value);

/* The names in its managedFields. */
str_vec object_managers(struct object *object);

/* When an object was last written, as far as its managedFields say; with member, such as "f:data",
 * by a manager that owns some of that. 0 if they do not say. */
int64_t object_written_at(struct object *object, const char *member);

/* Of two Secrets, or two ConfigMaps. */
bool objects_have_same_data(struct object *a, struct object *b);

/* The ServiceAccount of a token Secret, whose UID may be empty. False for any other object. */
bool token_account_read(struct owner_reference *out, struct object *object);

/* "apps" for "apps/v1", and empty for "v1". */
struct str api_group(struct str api_version);
struct str api_version_alone(struct str api_version);

/* Is the version of "apps/v1" in a list such as "v1", "v2"? */
bool version_is_among(const str_vec *versions, struct str api_version);

/* What a CustomResourceDefinition defines. */
struct definition {
    struct str group, kind, plural;
    str_vec short_names;
    str_vec versions, served_versions;
    bool namespaced;
};

/* False if the object is malformed, or is no such definition. */
bool definition_read(struct definition *out, struct object *object);

/* The apiVersion that an APIService hands to a server of its own; empty for any other object. */
struct str aggregated_api_version(struct object *object);
