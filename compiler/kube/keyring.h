/* An API server's encryption keys, and the values that they open. A value is decrypted each time
 * that it is wanted, into the caller's arena, so no plaintext outlives its use. */
#pragma once

#include "etcd/store.h"
#include "kube/layout.h"
#include "kube/object.h"

/* One key of one provider, for one resource. */
struct encryption_key {
    struct str resource;         /* "secrets", "deployments.apps", "*.apps" or "*.*" */
    struct str prefix;           /* of its values: "k8s:enc:aescbc:v1:key1:"; empty for identity */
    const struct cipher *cipher; /* NULL if we cannot use it */
};

struct keyring {
    VEC(struct encryption_key) keys;
};

/* For aescbc, or else aesgcm. NULL if the secret has a length that AES does not take. */
const struct cipher *cipher_create(struct arena *arena, bool is_cbc, struct str secret);

/* Worst first. */
enum opening {
    OPENING_NO_KEY,    /* no key has the name that the value gives */
    OPENING_WRONG_KEY, /* some have, but they do not fit */
    OPENING_UNTRIED,   /* its provider is one that we cannot follow, such as kms */
    OPENING_DONE,
};

/* Tries the keys of every resource. *plain is only set when it is done. */
enum opening keyring_open(struct str *plain, struct arena *arena, const struct keyring *keyring,
                          const struct record *record);

/* What the API server itself would make of a value, whether it is encrypted or not. */
enum opening keyring_serve(const struct keyring *keyring, struct key_place place,
                           const struct record *record);

/* The record's value: decrypted, if one of the store's keys fits. */
struct str store_value(struct arena *arena, const struct store *store, const struct record *record);
