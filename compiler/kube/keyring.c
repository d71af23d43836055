#include "kube/keyring.h"

#include <nettle/aes.h>
#include <nettle/cbc.h>
#include <nettle/gcm.h>
#include <nettle/nettle-meta.h>
#include <nettle/version.h>

struct cipher {
    const struct nettle_cipher *aes;
    void *schedule;
    struct gcm_key *gcm; /* NULL for aescbc */
};

const struct cipher *cipher_create(struct arena *arena, bool is_cbc, struct str secret)
{
    const struct nettle_cipher *aes = secret.len == AES128_KEY_SIZE   ? &nettle_aes128
                                      : secret.len == AES192_KEY_SIZE ? &nettle_aes192
                                                                      : &nettle_aes256;
    if (secret.len != aes->key_size)
        return NULL;
    struct cipher *cipher = ARENA_NEW(arena, struct cipher);
    *cipher = (struct cipher){aes, arena_alloc(arena, 1, aes->context_size)};
    /* GCM runs AES forwards, even to decrypt. */
    (is_cbc ? aes->set_decrypt_key : aes->set_encrypt_key)(cipher->schedule,
                                                           (const uint8_t *)secret.ptr);
    if (!is_cbc) {
        cipher->gcm = ARENA_NEW(arena, struct gcm_key);
        gcm_set_key(cipher->gcm, cipher->schedule, aes->encrypt);
    }
    return cipher;
}

/* An IV, then blocks with PKCS#7 padding. Nothing authenticates them, and one wrong key in 256
 * gives sound padding, so the result must also start like an object. */
static bool open_cbc(struct str *plain, uint8_t *space, const struct cipher *cipher,
                     struct str sealed)
{
    uint8_t iv[AES_BLOCK_SIZE];
    if (sealed.len <= sizeof iv || sealed.len % AES_BLOCK_SIZE)
        return false;
    size_t len = sealed.len - sizeof iv;
    memcpy(iv, sealed.ptr, sizeof iv);
    cbc_decrypt(cipher->schedule, cipher->aes->decrypt, AES_BLOCK_SIZE, iv, len, space,
                (const uint8_t *)sealed.ptr + sizeof iv);
    size_t padding_len = space[len - 1];
    if (!padding_len || padding_len > AES_BLOCK_SIZE)
        return false;
    for (size_t i = len - padding_len; i < len; i++)
        if (space[i] != padding_len)
            return false;
    *plain = (struct str){(const char *)space, len - padding_len};
    return starts_like_an_object(*plain);
}

/* A nonce, the ciphertext and a tag, which also covers the etcd key. */
static bool open_gcm(struct str *plain, uint8_t *space, const struct cipher *cipher,
                     struct str sealed, struct str key)
{
    struct gcm_ctx state;
    uint8_t tag[GCM_DIGEST_SIZE];
    if (sealed.len < GCM_IV_SIZE + sizeof tag)
        return false;
    const uint8_t *bytes = (const uint8_t *)sealed.ptr;
    *plain = (struct str){(const char *)space, sealed.len - GCM_IV_SIZE - sizeof tag};
    gcm_set_iv(&state, cipher->gcm, GCM_IV_SIZE, bytes);
    gcm_update(&state, cipher->gcm, key.len, (const uint8_t *)key.ptr);
    gcm_decrypt(&state, cipher->gcm, cipher->schedule, cipher->aes->encrypt, plain->len, space,
                bytes + GCM_IV_SIZE);
#if NETTLE_VERSION_MAJOR >= 4
    gcm_digest(&state, cipher->gcm, cipher->schedule, cipher->aes->encrypt, tag);
#else
    gcm_digest(&state, cipher->gcm, cipher->schedule, cipher->aes->encrypt, sizeof tag, tag);
#endif
    return memcmp(tag, bytes + sealed.len - sizeof tag, sizeof tag) == 0;
}

static enum opening try_key(struct str *plain, struct arena *arena,
                            const struct encryption_key *key, const struct record *record)
{
    if (!key->prefix.len)
        return value_is_encrypted(record->value) ? OPENING_NO_KEY : OPENING_DONE;
    if (!str_starts(record->value, key->prefix))
        return OPENING_NO_KEY;
    if (!key->cipher)
        return OPENING_UNTRIED;
    struct str sealed = str_from(record->value, key->prefix.len), opened;
    uint8_t *space = ARENA_ARRAY(arena, uint8_t, sealed.len);
    if (key->cipher->gcm ? !open_gcm(&opened, space, key->cipher, sealed, record->key)
                         : !open_cbc(&opened, space, key->cipher, sealed))
        return OPENING_WRONG_KEY;
    *plain = opened;
    return OPENING_DONE;
}

/* With an empty resource, tries every key. */
static enum opening try_keys(struct str *plain, struct arena *arena, const struct keyring *keyring,
                             struct str resource, const struct record *record)
{
    enum opening best = OPENING_NO_KEY;
    VEC_EACH (const struct encryption_key, key, &keyring->keys) {
        if (best == OPENING_DONE || (resource.len && !str_eq(key->resource, resource)))
            continue;
        enum opening opening = try_key(plain, arena, key, record);
        best = opening > best ? opening : best;
    }
    return best;
}

enum opening keyring_open(struct str *plain, struct arena *arena, const struct keyring *keyring,
                          const struct record *record)
{
    return try_keys(plain, arena, keyring, STR(""), record);
}

/* The most exact name under which the keyring lists the resource; empty if there is none. */
static struct str listed_name(struct arena *arena, const struct keyring *keyring,
                              struct key_place place)
{
    struct api_resource api = api_resource_at(place);
    const struct str names[] = {str_printf(arena, "%.*s%s%.*s", STR_ARG(api.plural),
                                           api.group.len ? "." : "", STR_ARG(api.group)),
                                str_printf(arena, "*.%.*s", STR_ARG(api.group)), STR("*.*")};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        VEC_EACH (const struct encryption_key, key, &keyring->keys)
            if (str_eq(key->resource, names[i]))
                return key->resource;
    return STR("");
}

enum opening keyring_serve(const struct keyring *keyring, struct key_place place,
                           const struct record *record)
{
    static const struct encryption_key identity;
    struct arena scratch = {0};
    struct str plain, name = listed_name(&scratch, keyring, place);
    enum opening opening = name.len ? try_keys(&plain, &scratch, keyring, name, record)
                                    : try_key(&plain, &scratch, &identity, record);
    arena_release(&scratch);
    return opening;
}

struct str store_value(struct arena *arena, const struct store *store, const struct record *record)
{
    struct str value = record->value;
    if (store->keyring && value_is_encrypted(value))
        keyring_open(&value, arena, store->keyring, record);
    return value;
}
