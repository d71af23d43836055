/* What one copy does to the standby, or lacks there. */
#include "audit/checks.h"

#include "audit/containers.h"

static void report(struct findings *findings, struct item *item, enum cause cause)
{
    findings_add(findings, (struct circumstances){cause, .verdict = *item->verdict},
                 (struct finding){&item->record->key, item});
}

/* Controllers write to other kinds, and the collector to any metadata. */
static bool has_other_data(const struct pair *pair, const struct item *copy)
{
    struct str resource = pair_place(pair, copy->record->key).resource;
    if (!str_is(resource, "secrets") && !str_is(resource, "configmaps"))
        return false;
    struct arena scratch = {0};
    struct object object = item_object(&scratch, pair, copy);
    struct object twin = item_object(&scratch, pair, copy->twin);
    bool differs = !objects_have_same_data(&object, &twin);
    arena_release(&scratch);
    return differs;
}

static void check_twin(struct findings *findings, const struct pair *pair, struct item *copy)
{
    const struct item *twin = copy->twin;
    if (!twin || str_eq(copy->record->value, twin->record->value))
        return;
    if (!copy->examined || !twin->examined)
        report(findings, copy, CAUSE_MAY_OVERWRITE);
    else if (copy->uid.len && twin->uid.len && !item_is_on_both(copy))
        report(findings, copy, CAUSE_OVERWRITES);
    else
        report(findings, copy, has_other_data(pair, copy) ? CAUSE_OLDER_VALUE : CAUSE_OTHER_VALUE);
}

static void check_root(struct findings *findings, const struct pair *pair, struct item *copy)
{
    struct str root = pair->clusters[PRIMARY].store->root;
    struct str other = pair_has_standby(pair) ? pair->clusters[STANDBY].store->root : STR("");
    if (root.len && other.len && !str_eq(root, other) && str_starts(copy->record->key, root))
        findings_add(
            findings,
            (struct circumstances){CAUSE_OTHER_ROOT, .verdict = *copy->verdict, .detail = other},
            (struct finding){&copy->record->key, copy});
}

struct pre_sync_place pre_sync_place(const struct ruleset *set, struct str key)
{
    size_t rank = 0;
    VEC_EACH (const struct layer *const, layer, &set->layers) {
        VEC_EACH (const struct rule, rule, &(*layer)->rules[KIND_PRE_SYNC]) {
            if (str_starts(key, rule->key))
                return (struct pre_sync_place){rank, {.layer = *layer, .rule = rule}};
            rank++;
        }
    }
    return (struct pre_sync_place){SIZE_MAX};
}

/* The order under one prefix, and in the full sync, is not published, so neither counts. */
static void check_order(struct findings *findings, struct pair *pair, struct item *copy)
{
    if (!copy->owner_count || copy->fate == FATE_ORPHANED)
        return;
    const struct ruleset *set = &pair->decider->set;
    struct pre_sync_place place = pre_sync_place(set, copy->record->key);
    const struct link *late = NULL;
    for (const struct link *link = copy->owners; link < copy->owners + copy->owner_count; link++) {
        if (link->state == LINK_ABSENT)
            continue;
        if (link->state != LINK_PRESENT || !item_is_copy(link->owner) ||
            pre_sync_place(set, link->owner->record->key).rank <= place.rank)
            return;
        late = late ? late : link;
    }
    if (!late)
        return;
    copy->arrives_early = true;
    copy->taken_by = late->owner;
    findings_add(findings,
                 (struct circumstances){
                     .cause = CAUSE_OWNER_LATER, .verdict = place.line, .detail = late->type->kind},
                 (struct finding){&copy->record->key, copy, .related = &late->owner->record->key});
}

/* The versions of the CRD that was asked for last. */
struct versions {
    const struct item *crd;
    struct arena arena;
    struct definition definition;
    bool known;
};

static bool lacks_version(struct versions *versions, const struct pair *pair,
                          const struct item *crd, struct str api_version)
{
    if (versions->crd != crd) {
        arena_release(&versions->arena);
        struct object object = item_object(&versions->arena, pair, crd);
        versions->crd = crd;
        versions->known =
            definition_read(&versions->definition, &object) && versions->definition.versions.count;
    }
    return versions->known && api_version.len &&
           !version_is_among(&versions->definition.versions, api_version);
}

static void check_containers(struct findings *findings, struct pair *pair, struct item *copy,
                             const struct containers *containers, struct versions *versions)
{
    /* An aggregated API server stores its objects like custom ones, and needs no CRD. */
    const struct kind_by_role *aggregated = pair_find_kind(pair, copy->type->api_version, STR(""));
    for (enum container_type type = 0; type < CONTAINER_TYPE_COUNT; type++) {
        const struct container *container = &containers->of_type[type];
        bool is_crd = type == CONTAINER_CRD;
        struct circumstances common = {.cause = is_crd ? CAUSE_NO_CRD : CAUSE_NO_NAMESPACE,
                                       .is_note = !pair_has_standby(pair),
                                       .verdict = *copy->verdict};
        if (!container->key || (is_crd && aggregated->in[PRIMARY].item))
            continue;
        if (container->present) {
            if (!is_crd ||
                !lacks_version(versions, pair, container->present, copy->type->api_version))
                continue;
            common.cause = CAUSE_NO_VERSION;
            common.detail = copy->type->api_version;
        }
        findings_add(findings, common,
                     (struct finding){&copy->record->key, copy, .related = container->key});
    }
}

static void check_terminating(struct findings *findings, const struct pair *pair, struct item *item)
{
    const struct item *twin = item->twin;
    struct circumstances common = {CAUSE_DELETION_COPIED, .verdict = *item->verdict};
    struct str resource = pair_place(pair, item->record->key).resource;
    if (!pair_has_standby(pair) &&
        (str_is(resource, "namespaces") || str_is(resource, DEFINITIONS)))
        common.cause = CAUSE_SWEEP_COPIED;
    if (item->role == STANDBY) {
        if (twin && twin->terminating)
            return;
        common.cause = CAUSE_TERMINATING_ALONE;
        /* Every cluster is deleting something of its own. */
        common.is_note = item->verdict->action == ACTION_IGNORE && !item_is_on_both(item);
    }
    findings_add(findings, common, (struct finding){&item->record->key, item});
}

void check_copies(struct findings *findings, struct pair *pair)
{
    struct containers containers = {pair};
    struct versions versions = {0};
    VEC_EACH (struct item, copy, &pair->clusters[PRIMARY].items) {
        if (copy->verdict->action == ACTION_UNKNOWN)
            report(findings, copy, CAUSE_NO_VERDICT);
        if (!copy->present)
            continue;
        if (!copy->examined)
            report(findings, copy,
                   copy->state == OBJECT_ENCRYPTED ? CAUSE_CIPHERTEXT : CAUSE_NO_OBJECT);
        check_twin(findings, pair, copy);
        check_root(findings, pair, copy);
        if (copy->terminating)
            check_terminating(findings, pair, copy);
        check_order(findings, pair, copy);
        containers_find(&containers, copy->record->key);
        check_containers(findings, pair, copy, &containers, &versions);
    }
    arena_release(&versions.arena);
    VEC_EACH (struct item, own, &pair->clusters[STANDBY].items)
        if (own->terminating)
            check_terminating(findings, pair, own);
}
