/* Products guessed from API groups, and the products.yaml that says the same. */
#include "base/escape.h"
#include "base/intern.h"
#include "input/node.h"
#include "owners/products.h"
#include "owners/shape.h"

#include <ctype.h>

static const char *const kubernetes_domains[] = {"k8s.io", "kubernetes.io"};

/* Domains that many products share, each with a label of its own in front. */
static const char *const shared_domains[] = {
    "alauda.io", "cattle.io",  "coreos.com", "cpaas.io",     "github.com", "github.io",
    "gke.io",    "google.com", "k8s.aws",    "openshift.io", "redhat.com", "x-k8s.io",
};

struct family {
    struct str domain, name;
};

static bool is_listed(struct str domain, const char *const *list, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (str_is(domain, list[i]))
            return true;
    return false;
}

/* The last count labels of a group; empty if it has fewer. */
static struct str last_labels(struct str group, size_t count)
{
    for (size_t i = group.len; i > 0; i--)
        if (group.ptr[i - 1] == '.' && --count == 0)
            return str_from(group, i);
    return count == 1 ? group : STR("");
}

/* "tekton.dev" for triggers.tekton.dev, and "dex.coreos.com" for itself. Empty for no product. */
static struct str family_of(struct str group)
{
    struct str domain = last_labels(group, 2), ending = last_labels(group, 1);
    if (ending.len < 2 || !isalpha((unsigned char)ending.ptr[0]) ||
        is_listed(domain, kubernetes_domains, COUNT_OF(kubernetes_domains)))
        return STR("");
    if (is_listed(domain, shared_domains, COUNT_OF(shared_domains)))
        domain = last_labels(group, 3);
    return is_product_name(domain) ? domain : STR("");
}

static struct str first_label(struct str domain)
{
    return str_slice(domain, 0, str_find_byte(domain, '.'));
}

static int compare_families(const void *a, const void *b)
{
    return str_compare(((const struct family *)a)->name, ((const struct family *)b)->name);
}

/* A family is named by its first label, or, where two share that, by its whole domain. */
static struct family *name_families(struct arena *arena, const str_vec *domains)
{
    struct intern labels = {arena};
    size_t *uses = ARENA_ARRAY(arena, size_t, domains->count);
    VEC_EACH (const struct str, domain, domains)
        uses[intern_add(&labels, first_label(*domain), NULL)]++;
    struct family *families = ARENA_ARRAY(arena, struct family, domains->count);
    for (size_t i = 0; i < domains->count; i++) {
        struct str domain = domains->items[i], label = first_label(domain);
        families[i] = (struct family){
            domain, str_copy(arena, uses[intern_find(&labels, label)] > 1 ? domain : label)};
    }
    qsort(families, domains->count, sizeof *families, compare_families);
    return families;
}

/* The first namespace of the rules that is the label or starts with it, such as tekton-pipelines;
 * or else the label. The namespaces are sorted. */
static struct str guess_namespace(struct str label, const str_vec *namespaces)
{
    size_t low = 0, high = namespaces->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (str_compare(namespaces->items[middle], label) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    struct str next = low < namespaces->count ? namespaces->items[low] : label;
    return str_starts(next, label) && str_starts(str_from(next, label.len), STR("-")) ? next
                                                                                      : label;
}

void products_infer(struct products *out, struct arena *arena, const struct migration *migration)
{
    struct intern domains = {arena}, namespaces = {arena};
    VEC_EACH (const struct entry, entry, &migration->entries) {
        struct shape shape = shape_of(arena, &entry->line.rule);
        struct str domain = family_of(shape.crd_name.len ? shape.crd_name : shape.group);
        if (domain.len)
            intern_add(&domains, domain, NULL);
        if (is_namespace_name(shape.ns))
            intern_add(&namespaces, shape.ns, NULL);
    }
    VEC_SORT(&namespaces.keys, str_compare_items);

    *out = (struct products){.inferred = true};
    const struct family *families = name_families(arena, &domains.keys);
    for (size_t i = 0; i < domains.keys.count; i++) {
        struct str ns =
            str_copy(arena, guess_namespace(first_label(families[i].domain), &namespaces.keys));
        VEC_PUSH(arena, &out->list,
                 (struct product){
                     .name = families[i].name, .ns = ns, .name_guessed = true, .ns_guessed = true});
        VEC_PUSH(arena, &out->claims,
                 (struct claim){.type = CLAIM_GROUP, .text = families[i].domain, .product = i});
    }
}

/* Names hold nothing that needs quotes, but may read as a number, or as "on" does. */
static const char *yaml_name(struct arena *arena, struct str name)
{
    bool truth;
    return scalar_type(name, &truth) == NODE_STRING ? name.ptr
                                                    : escaped(arena, escape_quoted, name);
}

struct str products_draft(struct arena *arena, const struct products *products)
{
    struct buf text = {arena};
    buf_printf(&text,
               "# Who owns which rule of the baseline. What nobody claims stays in it.\n"
               "# Each name and namespace here was guessed from an API group: check them.\n"
               "# The strongest claim wins: match, then prefixes, then groups, then namespaces.\n"
               "version: %d\nproducts:%s\n",
               PRODUCTS_VERSION, products->list.count ? "" : " {}");
    VEC_EACH (const struct claim, claim, &products->claims) {
        const struct product *product = &products->list.items[claim->product];
        buf_printf(&text, "  %s:\n    namespace: %s\n    groups: [%s]\n",
                   yaml_name(arena, product->name), yaml_name(arena, product->ns),
                   yaml_name(arena, str_copy(arena, claim->text)));
    }
    buf_puts(&text, "# What must stay in the baseline, although a product's claim covers it.\n"
                    "platform:\n  prefixes: []\n");
    return buf_str(&text);
}
