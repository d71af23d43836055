#include "audit/owners.h"

struct owner_kind {
    struct str resource; /* as in struct key_place; empty if it is not known */
    bool namespaced;
    bool served; /* by the standby's API server */
};

/* Kubernetes stops serving a built-in kind's alpha and beta versions. */
static bool is_stable(struct str api_version)
{
    struct str version = api_version_alone(api_version);
    return str_is(version, "v1") || str_is(version, "v2");
}

/* Without its backup, we take it that the standby installs the same kinds as the primary. */
static const struct added_kind *kind_on_standby(const struct pair *pair,
                                                const struct kind_by_role *kind)
{
    const struct item *primary = kind->in[PRIMARY].item;
    return &kind->in[!pair_has_standby(pair) || (primary && primary->present) ? PRIMARY : STANDBY];
}

static struct owner_kind find_kind(struct arena *arena, const struct pair *pair,
                                   const struct type *type)
{
    struct str api_version = type->api_version;
    const struct built_in *built_in = built_in_of_kind(api_group(api_version), type->kind);
    if (built_in)
        return (struct owner_kind){.resource = str_of(built_in->path),
                                   .namespaced = built_in->namespaced,
                                   .served = is_stable(api_version)};
    const struct added_kind *added =
        kind_on_standby(pair, pair_find_kind(pair, api_version, type->kind));
    const struct definition *definition = &added->definition;
    if (!added->item)
        return (struct owner_kind){0};
    return (struct owner_kind){
        .resource =
            str_printf(arena, "%.*s/%.*s", STR_ARG(definition->group), STR_ARG(definition->plural)),
        .namespaced = definition->namespaced,
        .served = version_is_among(&definition->served_versions, api_version)};
}

/* For a kind that is in no table and no CRD: an owner that the primary stores shows that it is
 * served there. So it is on the standby, unless that would take a CRD which the standby lacks. */
static bool is_served_otherwise(const struct pair *pair, const struct link *link)
{
    struct str api_version = link->type->api_version;
    if (!link->owner || !str_eq(link->owner->type->api_version, api_version))
        return false;
    return !pair_has_standby(pair) || !key_place(link->owner->record->key).is_custom ||
           kind_on_standby(pair, pair_find_kind(pair, api_version, STR("")))->item;
}

static struct str key_by_name(struct arena *arena, const struct link *link, struct owner_kind kind)
{
    struct key_place place = key_place(link->dependent->record->key);
    if (!kind.resource.len || !place.root.len)
        return STR("");
    return key_at(arena, (struct key_place){.root = place.root,
                                            .resource = kind.resource,
                                            .ns = kind.namespaced ? place.ns : STR(""),
                                            .name = link_name(link)});
}

const struct str *link_owner_key(struct arena *arena, const struct link *link,
                                 const struct pair *pair)
{
    if (link->owner)
        return &link->owner->record->key;
    struct arena scratch = {0};
    struct str key = key_by_name(&scratch, link, find_kind(&scratch, pair, link->type));
    key = str_copy(arena, key);
    arena_release(&scratch);
    return key.len ? arena_copy(arena, &key, 1, sizeof key) : NULL;
}

static struct item *find_by_uid(const struct pair *pair, struct str uid)
{
    struct item *primary = cluster_find_uid(&pair->clusters[PRIMARY], uid);
    if (primary && primary->present)
        return primary;
    struct item *standby = cluster_find_uid(&pair->clusters[STANDBY], uid);
    return standby && (standby->present || !primary) ? standby : primary;
}

/* An owner whose value hides its UID is still found by name. One that comes from the dependent's
 * own cluster has the right UID, or that cluster's collector would have deleted the dependent. */
static enum link_state find_by_name(struct link *link, const struct pair *pair, struct str key)
{
    const struct item *dependent = link->dependent;
    struct item *present = pair_find_present(pair, key);
    struct item *at_home = cluster_find(&pair->clusters[dependent->role], key);
    if (at_home && at_home->state != OBJECT_READ)
        link->owner = at_home;
    if (!present || present->state == OBJECT_READ)
        return LINK_ABSENT;
    if (present != at_home && !item_is_on_both(present))
        return LINK_UNKNOWN;
    link->owner = present;
    return LINK_PRESENT;
}

static enum link_state resolve(struct link *link, const struct pair *pair, struct arena *scratch)
{
    struct key_place place = key_place(link->dependent->record->key);
    struct owner_kind kind = find_kind(scratch, pair, link->type);
    link->owner = find_by_uid(pair, link_uid(link));
    struct str owner_ns = link->owner ? key_place(link->owner->record->key).ns : STR("");
    if (!(kind.resource.len ? kind.served : is_served_otherwise(pair, link)) ||
        ((kind.namespaced || owner_ns.len) && place.name.len && !place.ns.len))
        return LINK_INERT;
    /* The collector looks in the dependent's namespace alone. */
    if (owner_ns.len && place.ns.len && !str_eq(owner_ns, place.ns))
        link->owner = NULL;
    if (link->owner && link->owner->present)
        return LINK_PRESENT;
    enum link_state state = LINK_ABSENT;
    if (!link->owner)
        state = find_by_name(link, pair, key_by_name(scratch, link, kind));
    else if (link->owner->twin && link->owner->twin->state != OBJECT_READ)
        state = LINK_UNKNOWN;
    bool may_be_copied = link->owner && link->owner->role == PRIMARY &&
                         link->owner->verdict->action == ACTION_UNKNOWN;
    return state == LINK_ABSENT && may_be_copied ? LINK_UNKNOWN : state;
}

void link_resolve(struct link *link, const struct pair *pair)
{
    struct arena scratch = {0};
    link->state = resolve(link, pair, &scratch);
    arena_release(&scratch);
}
