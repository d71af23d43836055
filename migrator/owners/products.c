#include "owners/products.h"

#include "base/file.h"
#include "base/intern.h"
#include "input/caps.h"
#include "input/document.h"
#include "rules/codes.h"

#define NAME_ADVICE \
    "use at most 63 lower-case letters, digits, '-' and '.', with a letter or a digit at each end"

struct claim_member {
    const char *name;
    bool (*is_valid)(struct str text);
    const char *example;
};

/* A comma of any script is a slip in a list. */
static bool is_one_item(struct str text)
{
    return text.len && !str_contains(text, STR("，")) && !str_contains(text, STR("、")) &&
           !str_contains(text, STR("；"));
}

/* A star or a backslash is a slip in the kind of claim. */
static bool is_key_start(struct str text)
{
    return is_one_item(text) && str_starts(text, STR("/")) && !strpbrk(text.ptr, ",;*\\") &&
           !str_contains(text, STR(" /")) && !str_contains(text, STR("//"));
}

static const struct claim_member claim_members[CLAIM_TYPE_COUNT] = {
    {"match", is_one_item, "a regexp, such as 'istio\\.io/ca-root$'"},
    {"prefixes", is_key_start,
     "the start of one key, and no pattern, such as /registry/secrets/argocd/"},
    {"groups", is_object_name, "an API group, such as tekton.dev; its subgroups are included"},
    {"namespaces", is_namespace_name, "a namespace, such as tekton-pipelines"},
};

struct parser {
    struct products *out;
    struct arena *arena;
    struct diags *diags;
    struct intern ids; /* NAMESPACE/STEM of the products so far */
    str_vec id_owners;
};

bool is_product_name(struct str name)
{
    return is_object_name(name) && is_label_value(name) && !str_ends(name, STR(".lock"));
}

static void read_claim(struct parser *parser, const struct node *item, enum claim_type type,
                       size_t product)
{
    const struct claim_member *member = &claim_members[type];
    const char *what = str_printf(parser->arena, "an item of '%s'", member->name).ptr;
    if (node_expect(item, NODE_STRING, what, parser->diags) < 0)
        return;
    if (member->is_valid(item->text)) {
        VEC_PUSH(
            parser->arena, &parser->out->claims,
            (struct claim){.type = type, .text = item->text, .product = product, .loc = item->loc});
        return;
    }
    diag_error(parser->diags, item->loc, "invalid-claim", "'%s' cannot be %s", item->text.ptr,
               what);
    diag_set_fix(parser->diags, "write %s", member->example);
}

static void read_claims(struct parser *parser, const struct node *owner, size_t product)
{
    for (enum claim_type type = 0; type < CLAIM_TYPE_COUNT; type++) {
        const struct node *list;
        node_optional(&list, owner, claim_members[type].name, NODE_LIST, parser->diags);
        for (size_t i = 0; list && i < list->items.count; i++)
            read_claim(parser, list->items.items[i], type, product);
    }
}

static struct str read_namespace(struct parser *parser, const struct node_pair *pair)
{
    const struct node *ns;
    if (node_optional(&ns, pair->value, "namespace", NODE_STRING, parser->diags) < 0)
        return STR("");
    if (!ns) {
        diag_error(parser->diags, pair->key->loc, "missing-member", "product %s has no namespace",
                   pair->key->text.ptr);
        diag_set_fix(parser->diags, "add 'namespace:' and the one in which its ConfigMaps go");
    } else if (!is_namespace_name(ns->text)) {
        diag_error(parser->diags, ns->loc, "invalid-name", "Kubernetes refuses '%s' as a namespace",
                   ns->text.ptr);
        diag_set_fix(parser->diags, "use at most 63 lower-case letters, digits and '-', with a "
                                    "letter or a digit at each end");
    }
    return node_string(ns);
}

/* A path in this file starts at its folder. */
static struct str path_of(struct arena *arena, const struct node *path)
{
    struct str text = node_string(path);
    return !text.len ? text
                     : str_of(path_from(arena, path_parent(arena, path->loc.file), text.ptr));
}

/* Without "." and doubled slashes; the top is ".". Empty if it is not given. */
static struct str read_folder(struct parser *parser, const struct node *map, const char *member)
{
    const struct node *path;
    str_vec names = {0};
    node_optional(&path, map, member, NODE_STRING, parser->diags);
    bool leaves = path && str_starts(path->text, STR("/"));
    for (struct str name, rest = node_string(path); str_next(&name, &rest, '/');) {
        leaves |= str_is(name, "..");
        if (name.len && !str_is(name, "."))
            VEC_PUSH(parser->arena, &names, name);
    }
    if (leaves) {
        diag_error(parser->diags, path->loc, "invalid-path", "'%s' leads out of the repository",
                   path->text.ptr);
        diag_set_fix(parser->diags, "write a folder from the top of it, such as deploy/etcd-sync");
    }
    return names.count || !node_string(path).len ? str_join(parser->arena, &names, "/") : STR(".");
}

/* False if the member is absent. */
static bool read_value_files(node_vec *files, struct parser *parser, const struct node *map)
{
    const struct node *values;
    node_optional(&values, map, "values", NODE_LIST, parser->diags);
    for (size_t i = 0; values && i < values->items.count; i++)
        if (node_expect(values->items.items[i], NODE_STRING, "an item of 'values'",
                        parser->diags) == 0)
            VEC_PUSH(parser->arena, files, values->items.items[i]);
    return values != NULL;
}

static void read_destination(struct product *product, struct parser *parser, const struct node *map)
{
    const struct node *repo;
    node_vec files = {0};
    node_optional(&repo, map, "repo", NODE_STRING, parser->diags);
    product->repo =
        str_contains(node_string(repo), STR(":")) ? repo->text : path_of(parser->arena, repo);
    product->path = read_folder(parser, map, "path");
    product->deploy = read_folder(parser, map, "deploy");
    product->has_values = read_value_files(&files, parser, map);
    for (size_t i = 0; i < files.count; i++)
        VEC_PUSH(parser->arena, &product->value_files, files.items[i]->text);
}

static enum shipping read_shipping(struct parser *parser, const struct node *map)
{
    const struct node *ship;
    node_optional(&ship, map, "ship", NODE_STRING, parser->diags);
    if (ship && str_is_any_case(ship->text, shipping_name(SHIP_HELM)))
        return SHIP_HELM;
    if (ship && !str_is_any_case(ship->text, shipping_name(SHIP_MANIFEST))) {
        diag_error(parser->diags, ship->loc, "invalid-ship", "a product cannot ship as '%s'",
                   ship->text.ptr);
        diag_set_fix(parser->diags, "write 'ship: helm' for a chart, or leave it out");
    }
    return SHIP_MANIFEST;
}

static struct str read_stem(struct parser *parser, const struct node *map)
{
    const struct node *stem;
    node_optional(&stem, map, "name", NODE_STRING, parser->diags);
    if (stem && !(is_object_name(stem->text) && is_label_value(stem->text))) {
        diag_error(parser->diags, stem->loc, "invalid-name",
                   "'%s' cannot name a product's ConfigMaps", stem->text.ptr);
        diag_set_fix(parser->diags, NAME_ADVICE);
    }
    return node_string(stem);
}

static void check_distinct(struct parser *parser, const struct product *product,
                           struct location loc)
{
    bool added;
    size_t number = intern_add(&parser->ids,
                               layer_id(parser->arena, product->ns, product_stem(product)), &added);
    if (added) {
        VEC_PUSH(parser->arena, &parser->id_owners, product->name);
    } else if (product->ns.len) {
        diag_error(parser->diags, loc, "invalid-name", "%s and %s would both write %s-rules",
                   parser->id_owners.items[number].ptr, product->name.ptr,
                   parser->ids.keys.items[number].ptr);
        diag_set_fix(parser->diags, "give one of them another 'name'");
    }
}

static void read_product(struct parser *parser, const struct node_pair *pair)
{
    static const char *const members[] = {"namespace",  "match",  "prefixes", "groups",
                                          "namespaces", "repo",   "path",     "name",
                                          "ship",       "deploy", "values",   NULL};
    struct product product = {.name = pair->key->text};
    const char *what = str_printf(parser->arena, "product %s", product.name.ptr).ptr;
    if (!is_product_name(product.name)) {
        diag_error(parser->diags, pair->key->loc, "invalid-name",
                   "'%s' cannot name a product's ConfigMaps, folder and branch", product.name.ptr);
        diag_set_fix(parser->diags, NAME_ADVICE);
    }
    if (!node_is_absent(pair->value) && node_expect(pair->value, NODE_MAP, what, parser->diags) < 0)
        return;
    /* A misspelt "namespace" is one mistake, not two. */
    bool has_known_members = node_check_members(pair->value, members, what, parser->diags) == 0;
    if (has_known_members || node_get(pair->value, "namespace"))
        product.ns = read_namespace(parser, pair);
    product.stem = read_stem(parser, pair->value);
    product.ship = read_shipping(parser, pair->value);
    check_distinct(parser, &product, pair->key->loc);
    read_destination(&product, parser, pair->value);
    read_claims(parser, pair->value, parser->out->list.count);
    VEC_PUSH(parser->arena, &parser->out->list, product);
}

static void read_site(struct parser *parser, const struct node_pair *pair)
{
    static const char *const members[] = {"values", "dump", NULL};
    struct planned_site site = {.name = pair->key->text, .is_declared = true};
    const char *what = str_printf(parser->arena, "site %s", site.name.ptr).ptr;
    const struct node *dump;
    node_vec files = {0};
    if (!site.name.len || strpbrk(site.name.ptr, "=/:")) {
        diag_error(parser->diags, pair->key->loc, "invalid-name",
                   "'%s' cannot name a site in --cluster NAME=FILE", site.name.ptr);
        diag_set_fix(parser->diags, "use a name without '=', '/' and ':'");
    }
    if (!node_is_absent(pair->value) && node_expect(pair->value, NODE_MAP, what, parser->diags) < 0)
        return;
    node_check_members(pair->value, members, what, parser->diags);

    node_optional(&dump, pair->value, "dump", NODE_STRING, parser->diags);
    site.dump = path_of(parser->arena, dump);
    site.has_values = read_value_files(&files, parser, pair->value);
    for (size_t i = 0; i < files.count; i++)
        VEC_PUSH(parser->arena, &site.value_files, path_of(parser->arena, files.items[i]));
    VEC_PUSH(parser->arena, &parser->out->sites, site);
}

static void read_sites_and_risks(struct parser *parser, const struct node *root)
{
    const struct node *sites, *accept;
    node_optional(&sites, root, "sites", NODE_MAP, parser->diags);
    node_optional(&accept, root, "accept", NODE_LIST, parser->diags);
    for (size_t i = 0; sites && i < sites->pairs.count; i++)
        read_site(parser, &sites->pairs.items[i]);
    for (size_t i = 0; accept && i < accept->items.count; i++) {
        const struct node *code = accept->items.items[i];
        if (node_expect(code, NODE_STRING, "an item of 'accept'", parser->diags) == 0)
            codes_accept(&parser->out->accepted, code->text, code->loc, parser->diags);
    }
}

static void read_reading(struct parser *parser, const struct node *root)
{
    const struct node *names;
    unsigned reading;
    node_optional(&names, root, "reading", NODE_STRING, parser->diags);
    parser->out->reading = node_string(names);
    if (names && reading_parse(&reading, names->text, parser->diags) < 0)
        VEC_LAST(&parser->diags->list)->loc = names->loc;
}

static void read_expected(struct parser *parser, const struct node *root)
{
    const struct node *map;
    if (node_optional(&map, root, "expected", NODE_MAP, parser->diags) < 0 || !map)
        return;
    parser->out->expected = layer_create(parser->arena, STR("products"), STR("expected"), 0);
    VEC_EACH (const struct node_pair, pair, &map->pairs) {
        struct str reason = node_string(pair->value);
        if (!str_starts(pair->key->text, STR("/")) || !reason.len) {
            diag_error(parser->diags, pair->key->loc, "wrong-type",
                       "an expected key starts with '/', and has a reason");
            diag_set_fix(parser->diags,
                         "write, for example, /registry/secrets/*/dex.tls-*: rotated");
        }
        layer_add_rule(parser->out->expected, parser->arena, KIND_SYNC_GLOB, pair->key->text,
                       pair->key->loc, STR(""), parser->diags);
        VEC_PUSH(parser->arena, &parser->out->expected_reasons, reason);
    }
}

static int check_version(const struct node *root, struct diags *diags)
{
    const struct node *version = node_get(root, "version");
    int64_t number = PRODUCTS_VERSION;
    if (version && (!str_to_int64(&number, version->text) || number < 1)) {
        diag_error(diags, version->loc, "invalid-version", "the version must be a whole number");
        return diag_fix(diags, "write 'version: %d', or leave it out", PRODUCTS_VERSION);
    }
    if (number <= PRODUCTS_VERSION)
        return 0;
    diag_error(diags, version->loc, "newer-version",
               "this products file has version %lld, and this syncrules reads version %d",
               (long long)number, PRODUCTS_VERSION);
    return diag_fix(diags, "use a newer syncrules");
}

static int compare_names(const void *a, const void *b)
{
    return str_compare(((const struct node_pair *)a)->key->text,
                       ((const struct node_pair *)b)->key->text);
}

static void read_root(struct parser *parser, const struct node *root)
{
    static const char *const members[] = {"version", "products", "platform", "sites",
                                          "accept",  "reading",  "expected", NULL};
    static const char *const platform_members[] = {"match", "prefixes", "groups", "namespaces",
                                                   NULL};
    const struct node *products, *platform;
    node_check_members(root, members, "a products file", parser->diags);
    node_optional(&products, root, "products", NODE_MAP, parser->diags);
    parser->out->has_list = products != NULL;
    read_reading(parser, root);
    read_expected(parser, root);
    read_sites_and_risks(parser, root);
    node_pair_vec by_name = {0};
    for (size_t i = 0; products && i < products->pairs.count; i++)
        VEC_PUSH(parser->arena, &by_name, products->pairs.items[i]);
    VEC_SORT(&by_name, compare_names);
    VEC_EACH (const struct node_pair, pair, &by_name)
        read_product(parser, pair);

    if (node_optional(&platform, root, "platform", NODE_MAP, parser->diags) < 0 || !platform)
        return;
    node_check_members(platform, platform_members, "platform", parser->diags);
    read_claims(parser, platform, NO_INDEX);
}

int products_parse(struct products *out, struct arena *arena, struct str bytes, const char *file,
                   struct diags *diags)
{
    const struct node *root;
    *out = (struct products){.file = file};
    if (document_parse(&root, arena, bytes, file, diags) < 0 ||
        (!node_is_absent(root) && node_expect(root, NODE_MAP, "a products file", diags) < 0) ||
        check_version(root, diags) < 0)
        return -1;
    struct diags found = {arena};
    read_root(&(struct parser){.out = out, .arena = arena, .diags = &found, .ids = {arena}}, root);
    return diags_append(diags, &found);
}

int products_read(struct products *out, struct arena *arena, const char *file, struct diags *diags)
{
    struct str bytes;
    if (file_read(&bytes, arena, file, LIMIT_FILE_LEN, diags) < 0)
        return -1;
    return products_parse(out, arena, bytes, file, diags);
}
