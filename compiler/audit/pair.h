/* A primary and its standby, and what the standby will hold once everything is copied: its own
 * objects, with each copy put in or over them. */
#pragma once

#include "base/intern.h"
#include "evaluate/decider.h"
#include "kube/keyring.h"

enum role { PRIMARY, STANDBY, ROLE_COUNT };

enum fate {
    FATE_KEPT,
    FATE_ORPHANED, /* the collector deletes it, or leaves it terminating */
    FATE_SWEPT,    /* it goes with a Namespace or a CRD that is terminating */
    FATE_AT_RISK,
};

struct type {
    struct str api_version, kind;
};

/* One key of one cluster. There may be millions, so it keeps only what the checks need, and
 * shares its verdict and its type with its like. */
struct item {
    const struct record *record;
    struct item *twin;             /* the same key in the other cluster */
    const struct verdict *verdict; /* on a PUT of it */
    const struct type *type;
    struct str uid;
    int64_t created_at;
    struct link *owners;
    uint32_t owner_count;
    uint8_t role, state, finalizers; /* as in enum role and struct object */
    bool terminating;
    bool is_ciphertext; /* even if we can decrypt it */
    bool examined;      /* neither its owners nor its verdict are hidden */
    bool present;       /* on the standby, once everything is copied */

    /* The collector's. */
    uint8_t fate;
    bool arrives_early;
    uint32_t hold_count; /* of the owners that still keep it alive */
    uint32_t group;      /* the number of the group of findings that reports its fate */
    struct link *dependents;
    const struct item *taken_by; /* the owner whose absence or deletion decides its fate */
    const struct str *root;      /* the key of the first owner in that chain that is missing */
};

enum link_state {
    LINK_ABSENT,
    LINK_PRESENT,
    LINK_INERT,     /* the collector cannot look the owner up, and so deletes nothing */
    LINK_UNKNOWN,   /* the owner's UID, or whether it is copied, cannot be seen */
    LINK_CONTAINER, /* not an owner, but the item's Namespace or CRD */
};

/* An owner reference, packed. */
struct link {
    const struct type *type;
    const char *name, *uid;
    uint16_t name_len, uid_len;
    uint8_t state;   /* as in enum link_state */
    bool is_account; /* a token's ServiceAccount, which no other owner makes up for */
    struct item *dependent, *owner; /* an absent owner is the item that was meant, or NULL */
    struct link *next;              /* among the owner's dependents */
};

static inline struct str link_name(const struct link *link)
{
    return (struct str){link->name, link->name_len};
}

static inline struct str link_uid(const struct link *link)
{
    return (struct str){link->uid, link->uid_len};
}

struct cluster {
    const struct store *store; /* NULL for a standby whose backup was not given */
    VEC(struct item) items;    /* as its records */
    struct uid_slot *by_uid;   /* a hash table */
    size_t slot_count;
    int64_t latest_time; /* that any object names: about when the backup was taken */
};

/* A kind that a CRD or an aggregated API server adds. */
struct added_kind {
    const struct item *item;
    struct definition definition; /* of a CRD */
};

struct pair {
    struct arena *arena;
    struct decider *decider;
    struct cluster clusters[ROLE_COUNT];
    const struct keyring *standby_keys; /* NULL if its file was not given */
    struct shared {
        struct intern identities;
        VEC(void *) copies;
    } verdicts, types;
    struct intern kind_names;       /* "GROUP kind", or an aggregated apiVersion */
    VEC(struct kind_by_role) kinds; /* by number */
};

struct kind_by_role {
    struct added_kind in[ROLE_COUNT];
};

/* Is told now and then how many keys are done. Zero-initialised, it tells nobody. */
struct audit_progress {
    void (*report)(void *context, size_t done_count, size_t count);
    void *context;
};

/* Decides every key, and reads every object. standby may be NULL. The result borrows them all. */
struct pair *pair_read(struct arena *arena, struct decider *decider, const struct store *primary,
                       const struct store *standby, struct audit_progress progress);

/* Decides every key by other rules, and forgets what the collector did. */
void pair_decide(struct pair *pair, struct decider *decider);

static inline struct key_place pair_place(const struct pair *pair, struct str key)
{
    return key_place(pair->clusters[PRIMARY].store->root, key);
}

/* Reads it again, decrypted if it can be. */
struct object item_object(struct arena *arena, const struct pair *pair, const struct item *item);

/* Numbers the keys of both clusters, below pair_item_count(). Twins have one number. */
size_t item_number(const struct pair *pair, const struct item *item);

static inline size_t pair_item_count(const struct pair *pair)
{
    return pair->clusters[PRIMARY].items.count + pair->clusters[STANDBY].items.count;
}

static inline bool pair_has_standby(const struct pair *pair)
{
    return pair->clusters[STANDBY].store != NULL;
}

static inline bool item_is_copy(const struct item *item)
{
    return item->role == PRIMARY && item->present;
}

/* Is it the same object as its twin: under one UID, or as the same ciphertext? */
bool item_is_on_both(const struct item *item);

/* Not yet resolved. */
struct link link_create(struct pair *pair, struct item *dependent,
                        const struct owner_reference *reference);

struct event record_put(const struct record *record);

/* Each gives NULL when there is none. */
struct item *cluster_find(const struct cluster *cluster, struct str key);
struct item *cluster_find_uid(const struct cluster *cluster, struct str uid);
struct item *pair_find_present(const struct pair *pair, struct str key);

/* Never NULL; where a cluster lacks the kind, its item is. An empty kind asks for an aggregated
 * apiVersion. */
const struct kind_by_role *pair_find_kind(const struct pair *pair, struct str api_version,
                                          struct str kind);
