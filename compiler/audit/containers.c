#include "audit/containers.h"

static struct container find(const struct pair *pair, struct str key)
{
    struct item *present = pair_find_present(pair, key);
    struct item *in_primary = cluster_find(&pair->clusters[PRIMARY], key);
    const struct item *any = present ? present : in_primary;
    return (struct container){.key = any ? any->record->key : str_copy(pair->arena, key),
                              .present = present,
                              .in_primary = in_primary};
}

static struct str namespace_key(struct arena *arena, struct key_place place)
{
    if (!place.ns.len)
        return STR("");
    return str_printf(arena, "%.*snamespaces/%.*s", STR_ARG(place.root), STR_ARG(place.ns));
}

static struct str definition_key(struct arena *arena, struct key_place place)
{
    if (!place.is_custom)
        return STR("");
    return str_printf(arena, "%.*s" DEFINITIONS "/%.*s.%.*s", STR_ARG(place.root),
                      STR_ARG(after_segment(place.resource)),
                      STR_ARG(first_segment(place.resource)));
}

void containers_find(struct containers *containers, struct str key)
{
    struct arena scratch = {0};
    struct key_place place = key_place(key), last = containers->place;
    /* OpenShift keeps Namespaces and CRDs under Kubernetes' root, not under its own. */
    if (str_is(place.root, "/openshift.io/"))
        place.root = STR("/kubernetes.io/");
    if (!str_eq(place.ns, last.ns) || !str_eq(place.root, last.root))
        containers->of_type[CONTAINER_NAMESPACE] =
            find(containers->pair, namespace_key(&scratch, place));
    if (!str_eq(place.resource, last.resource) || !str_eq(place.root, last.root))
        containers->of_type[CONTAINER_CRD] =
            find(containers->pair, definition_key(&scratch, place));
    containers->place = place;
    arena_release(&scratch);
}
