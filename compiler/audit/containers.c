#include "audit/containers.h"

static struct container find(const struct pair *pair, struct str key)
{
    if (!key.len)
        return (struct container){0};
    struct container container = {.present = pair_find_present(pair, key),
                                  .in_primary = cluster_find(&pair->clusters[PRIMARY], key)};
    const struct item *any = container.present ? container.present : container.in_primary;
    if (!any)
        key = str_copy(pair->arena, key);
    container.key = any ? &any->record->key : arena_copy(pair->arena, &key, 1, sizeof key);
    return container;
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
    struct api_resource api = api_resource_at(place);
    return str_printf(arena, "%.*s" DEFINITIONS "/%.*s.%.*s", STR_ARG(place.root),
                      STR_ARG(api.plural), STR_ARG(api.group));
}

void containers_find(struct containers *containers, struct str key)
{
    struct arena scratch = {0};
    struct key_place place = pair_place(containers->pair, key), last = containers->place;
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
