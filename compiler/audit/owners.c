#include "audit/owners.h"

struct owner_kind {
    struct str resource; /* as in struct key_place; empty if it is not known */
    bool namespaced;
    bool served; /* by the standby's API server */
};

/* Kubernetes registers an APIService for each alpha or beta version that it still serves. */
static bool serves_built_in(struct arena *arena, const struct pair *pair, struct str api_version)
{
    struct str version = api_version_alone(api_version);
    if (str_is(version, "v1") || str_is(version, "v2"))
        return true;
    const struct cluster *cluster = &pair->clusters[pair_has_standby(pair) ? STANDBY : PRIMARY];
    return cluster_find(cluster,
                        str_printf(arena, "%.*sapiregistration.k8s.io/apiservices/%.*s.%.*s",
                                   STR_ARG(cluster->store->root), STR_ARG(version),
                                   STR_ARG(api_group(api_version))));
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
                                   .served = serves_built_in(arena, pair, api_version)};
    const struct added_kind *added =
        kind_on_standby(pair, pair_find_kind(pair, api_version, type->kind));
    const struct definition *definition = &added->definition;
    if (!added->item || !names_kind(type->kind, definition->kind))
        return (struct owner_kind){0};
    return (struct owner_kind){
        .resource =
            str_printf(arena, "%.*s/%.*s", STR_ARG(definition->group), STR_ARG(definition->plural)),
        .namespaced = definition->namespaced,
        .served = version_is_among(&definition->served_versions, api_version)};
}

static bool is_aggregated(const struct pair *pair, const struct link *link)
{
    return kind_on_standby(pair, pair_find_kind(pair, link->type->api_version, STR("")))->item;
}

/* For a kind that is in no table and no CRD: an owner that the primary stores shows that it is
 * served there. So it is on the standby, unless that would take a CRD which the standby lacks. */
static bool is_served_otherwise(const struct pair *pair, const struct link *link)
{
    if (!link->owner || !str_eq(link->owner->type->api_version, link->type->api_version) ||
        !names_kind(link->type->kind, link->owner->type->kind))
        return false;
    return !pair_has_standby(pair) || !pair_place(pair, link->owner->record->key).is_custom ||
           is_aggregated(pair, link);
}

static struct str key_by_name(struct arena *arena, const struct pair *pair, const struct link *link,
                              struct owner_kind kind)
{
    struct key_place place = pair_place(pair, link->dependent->record->key);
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
    struct str key = key_by_name(&scratch, pair, link, find_kind(&scratch, pair, link->type));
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
    /* A token that gives no UID takes any account of that name. */
    if (link->is_account && !link->uid_len) {
        link->owner = present ? present : at_home;
        return present ? LINK_PRESENT : pair_has_standby(pair) ? LINK_ABSENT : LINK_UNKNOWN;
    }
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
    struct key_place place = pair_place(pair, link->dependent->record->key);
    struct owner_kind kind = find_kind(scratch, pair, link->type);
    link->owner = find_by_uid(pair, link_uid(link));
    /* Such a server may have a store of its own, which no backup shows. */
    if (!kind.resource.len && !link->owner && is_aggregated(pair, link))
        return LINK_UNKNOWN;
    struct str owner_ns = link->owner ? pair_place(pair, link->owner->record->key).ns : STR("");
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
        state = find_by_name(link, pair, key_by_name(scratch, pair, link, kind));
    else if (link->owner->twin && link->owner->twin->state != OBJECT_READ)
        state = LINK_UNKNOWN;
    bool may_be_copied = link->owner && link->owner->role == PRIMARY &&
                         link->owner->verdict->action == ACTION_UNKNOWN;
    return state == LINK_ABSENT && may_be_copied ? LINK_UNKNOWN : state;
}

void link_resolve(struct link *link, const struct pair *pair)
{
    struct arena scratch = {0};
    link->state = (uint8_t)resolve(link, pair, &scratch);
    arena_release(&scratch);
}
