#include "audit/encryption_config.h"

#include "base/base64.h"
#include "input/document.h"

/* node_expect() and its kin would quote the text that they refuse. */
static int refuse(struct diags *diags, const struct node *node, const char *problem)
{
    diag_error(diags, node->loc, "invalid-encryption-config", "%s", problem);
    return diag_fix(diags, "give the file that kube-apiserver has as --encryption-provider-config");
}

/* NULL unless it is a list with items. */
static const struct node *list_in(const struct node *map, const char *name)
{
    const struct node *list = node_get(map, name);
    return list && list->items.count ? list : NULL;
}

static int read_keys(struct keyring *out, struct arena *arena, struct str resource,
                     const struct node_pair *provider, struct diags *diags)
{
    struct str type = provider->key->text;
    const struct node *keys = list_in(provider->value, "keys");
    if (!keys)
        return refuse(diags, provider->key, "this provider has no list 'keys'");
    VEC_EACH (const struct node *const, item, &keys->items) {
        const struct node *name = node_get(*item, "name"), *text = node_get(*item, "secret");
        struct buf secret = {arena};
        if (node_is_absent(name) || node_is_absent(text) ||
            !base64_decode(&secret, str_replace(arena, text->text, STR("\n"), STR(""))))
            return refuse(diags, *item, "a key needs a 'name', and a 'secret' in base64");
        struct encryption_key key = {
            resource, str_printf(arena, "k8s:enc:%s:v1:%.*s:", type.ptr, STR_ARG(name->text))};
        if (!str_is(type, "secretbox")) {
            key.cipher = cipher_create(arena, str_is(type, "aescbc"), buf_str(&secret));
            if (!key.cipher)
                return refuse(diags, text, "an AES secret has 16, 24 or 32 bytes");
        }
        VEC_PUSH(arena, &out->keys, key);
    }
    return 0;
}

static int read_provider(struct keyring *out, struct arena *arena, struct str resource,
                         const struct node *provider, struct diags *diags)
{
    if (provider->pairs.count != 1)
        return refuse(diags, provider, "each item of 'providers' must name one provider");
    const struct node_pair *pair = provider->pairs.items;
    struct str type = pair->key->text;
    struct encryption_key key = {resource};
    if (str_is(type, "aescbc") || str_is(type, "aesgcm") || str_is(type, "secretbox"))
        return read_keys(out, arena, resource, pair, diags);
    if (str_is(type, "kms"))
        key.prefix = STR("k8s:enc:kms:");
    else if (!str_is(type, "identity"))
        return refuse(diags, provider, "a provider is aescbc, aesgcm, secretbox, kms or identity");
    VEC_PUSH(arena, &out->keys, key);
    return 0;
}

/* The parser's own messages may quote the text, and any of it may be a key. */
static int parse_quietly(const struct node **root, struct arena *arena, struct str bytes,
                         const char *path, struct diags *diags)
{
    struct diags found = diags_aside(diags);
    if (document_parse(root, arena, bytes, path, &found) == 0)
        return 0;
    const struct diag *last = VEC_LAST(&found.list);
    diag_error(diags, last->loc, last->code, "this is not one valid YAML or JSON document");
    return diag_fix(diags, "mend it here; it is not quoted, since it may hold a key");
}

int encryption_config_parse(struct keyring *out, struct arena *arena, struct str bytes,
                            const char *path, struct diags *diags)
{
    const struct node *root;
    *out = (struct keyring){0};
    if (parse_quietly(&root, arena, bytes, path, diags) < 0)
        return -1;
    const struct node *entries = list_in(root, "resources");
    if (!entries)
        return refuse(diags, root, "this is no EncryptionConfiguration: it lists no 'resources'");
    VEC_EACH (const struct node *const, entry, &entries->items) {
        const struct node *names = list_in(*entry, "resources");
        const struct node *providers = list_in(*entry, "providers");
        if (!names || !providers)
            return refuse(diags, *entry, "this item needs the lists 'resources' and 'providers'");
        VEC_EACH (const struct node *const, name, &names->items)
            VEC_EACH (const struct node *const, provider, &providers->items)
                if (read_provider(out, arena, node_string(*name), *provider, diags) < 0)
                    return -1;
    }
    return 0;
}
