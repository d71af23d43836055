#include "audit/subject.h"

#include "audit/collector.h"
#include "audit/owners.h"

#include <assert.h>

struct resource {
    struct str path;
    bool scope_known, namespaced;
};

static bool is_called(const struct definition *definition, struct str type, struct arena *arena)
{
    bool called = names_word(type, str_copy(arena, definition->kind).ptr) ||
                  names_word(type, str_copy(arena, definition->plural).ptr);
    VEC_EACH (const struct str, short_name, &definition->short_names)
        called |= str_eq(type, *short_name);
    return called;
}

static int find_defined(struct resource *out, struct arena *arena, struct str type,
                        struct str group, const struct store *store, struct diags *diags)
{
    VEC_EACH (const struct record, record, &store->records) {
        if (!str_is(key_place(store->root, record->key).resource, DEFINITIONS))
            continue;
        struct object object = object_read(arena, record->value);
        struct definition definition;
        if (!definition_read(&definition, &object) || !is_called(&definition, type, arena) ||
            (group.len && !str_eq(group, definition.group)))
            continue;
        if (out->path.len) {
            diag_error(diags, NO_LOCATION, "usage", "several API groups have a '%.*s'",
                       STR_ARG(type));
            return diag_fix(diags, "add the group, as in %.*s.%.*s", STR_ARG(definition.plural),
                            STR_ARG(definition.group));
        }
        *out = (struct resource){.path = str_printf(arena, "%.*s/%.*s", STR_ARG(definition.group),
                                                    STR_ARG(definition.plural)),
                                 .scope_known = true,
                                 .namespaced = definition.namespaced};
    }
    return 0;
}

static int find_resource(struct resource *out, struct arena *arena, struct str typed,
                         const struct store *store, struct diags *diags)
{
    struct str type = {0}, group = typed;
    str_next(&type, &group, '.');
    const struct built_in *built_in = built_in_named(type, group);
    *out = (struct resource){0};
    if (built_in)
        *out = (struct resource){.path = str_of(built_in->path),
                                 .scope_known = true,
                                 .namespaced = built_in->namespaced};
    else if (store && find_defined(out, arena, type, group, store, diags) < 0)
        return -1;
    /* Only its CRD knows a kind's plural. */
    if (!out->path.len && str_contains(group, STR(".")) && str_ends(type, STR("s")))
        out->path = str_printf(arena, "%.*s/%.*s", STR_ARG(group), STR_ARG(type));
    if (out->path.len)
        return 0;
    diag_error(diags, NO_LOCATION, "usage", "no resource is known as '%.*s'", STR_ARG(typed));
    return diag_fix(diags, "write a custom resource as PLURAL.GROUP%s",
                    store ? "" : ", or give --from BACKUP to look it up");
}

int subject_key(struct str *out, struct arena *arena, struct str name, const struct store *store,
                struct diags *diags)
{
    struct str type = first_segment(name), rest = after_segment(name);
    bool has_ns = str_contains(rest, STR("/"));
    struct key_place place = {.root = store && store->root.len ? store->root : STR(REGISTRY),
                              .ns = has_ns ? first_segment(rest) : STR(""),
                              .name = has_ns ? after_segment(rest) : rest};
    if (!type.len || !place.name.len || has_ns != (place.ns.len > 0) ||
        str_contains(place.name, STR("/"))) {
        diag_error(diags, NO_LOCATION, "usage", "--object '%.*s' is not TYPE/NAMESPACE/NAME",
                   STR_ARG(name));
        return diag_fix(diags, "write it as in secret/argocd/repo, or node/worker-1");
    }
    struct resource resource;
    if (find_resource(&resource, arena, type, store, diags) < 0)
        return -1;
    if (resource.scope_known && resource.namespaced != has_ns) {
        diag_error(diags, NO_LOCATION, "usage", "a %.*s %s", STR_ARG(type),
                   has_ns ? "has no namespace" : "needs its namespace");
        return diag_fix(diags, "write %.*s/%s%.*s", STR_ARG(type), has_ns ? "" : "NAMESPACE/",
                        STR_ARG(place.name));
    }
    place.resource = resource.path;
    *out = key_at(arena, place);
    return 0;
}

struct subject subject_describe(struct arena *arena, struct decider *decider,
                                const struct store *store, struct str key)
{
    struct pair *pair = pair_read(arena, decider, store, NULL, (struct audit_progress){0});
    collector_run(&(struct findings){{arena}}, pair);
    struct item *item = cluster_find(&pair->clusters[PRIMARY], key);
    assert(item);
    struct object object = object_read(arena, item->record->value);
    struct subject subject = {.state = object.state, .orphaned = item->fate == FATE_ORPHANED};
    VEC_EACH (const struct owner_reference, reference, &object.owners) {
        struct link link = link_create(pair, item, reference);
        link_resolve(&link, pair);
        const struct str *owner_key = link_owner_key(arena, &link, pair);
        VEC_PUSH(arena, &subject.owners,
                 (struct subject_owner){.reference = *reference,
                                        .key = owner_key ? *owner_key : STR(""),
                                        .in_backup = link.owner != NULL,
                                        .verdict = link.owner ? *link.owner->verdict
                                                              : (struct verdict){0}});
    }
    return subject;
}
