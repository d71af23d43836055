/* What one copy does to the standby, or lacks there. */
#include "audit/checks.h"

#include "audit/containers.h"
#include "audit/mend.h"

static void check_overwrite(struct findings *findings, struct pair *pair, const struct item *copy)
{
    const struct item *own = copy->twin;
    if (!own || item_is_on_both(copy))
        return;
    bool is_certain = own->uid.len && copy->uid.len;
    if (is_certain || own->state == OBJECT_ENCRYPTED || copy->state == OBJECT_ENCRYPTED)
        findings_add(findings,
                     (struct circumstances){is_certain ? CAUSE_OVERWRITES : CAUSE_MAY_OVERWRITE,
                                            .verdict = *copy->verdict},
                     (struct finding){&copy->record->key,
                                      .mend = is_certain ? mend_by_ignoring(pair, copy) : NULL});
}

struct pre_sync_place {
    size_t rank; /* SIZE_MAX for a key that waits for the full sync */
    struct verdict line;
};

static struct pre_sync_place pre_sync_place(const struct ruleset *set, struct str key)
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
    struct str key = copy->record->key, owner = late->owner->record->key;
    copy->arrives_early = true;
    copy->taken_by = late->owner;
    copy->mend = mend_by_pre_syncing(pair, owner, key, place.line.layer);
    findings_add(findings,
                 (struct circumstances){
                     .cause = CAUSE_OWNER_LATER, .verdict = place.line, .detail = late->type->kind},
                 (struct finding){.key = &copy->record->key,
                                  .related = &late->owner->record->key,
                                  .mend = copy->mend});
}

/* The versions of the CRD that was asked for last. */
struct versions {
    const struct item *crd;
    struct arena arena;
    struct definition definition;
    bool known;
};

static bool lacks_version(struct versions *versions, const struct item *crd, struct str api_version)
{
    if (versions->crd != crd) {
        arena_release(&versions->arena);
        struct object object = object_read(&versions->arena, crd->record->value);
        versions->crd = crd;
        versions->known =
            definition_read(&versions->definition, &object) && versions->definition.versions.count;
    }
    return versions->known && api_version.len &&
           !version_is_among(&versions->definition.versions, api_version);
}

static void check_containers(struct findings *findings, struct pair *pair, const struct item *copy,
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
        struct finding finding = {&copy->record->key, container->key};
        if (!container->key || (is_crd && aggregated->in[PRIMARY].item))
            continue;
        if (!container->present) {
            finding.mend = mend_by_copying(pair, container->in_primary, copy);
        } else if (is_crd && lacks_version(versions, container->present, copy->type->api_version)) {
            common.cause = CAUSE_NO_VERSION;
            common.detail = copy->type->api_version;
        } else {
            continue;
        }
        findings_add(findings, common, finding);
    }
}

static void check_terminating(struct findings *findings, const struct item *item)
{
    const struct item *twin = item->twin;
    struct circumstances common = {CAUSE_DELETION_COPIED, .verdict = *item->verdict};
    if (item->role == STANDBY) {
        if (twin && twin->terminating)
            return;
        common.cause = CAUSE_TERMINATING_ALONE;
        /* Every cluster is deleting something of its own. */
        common.is_note = item->verdict->action == ACTION_IGNORE && !item_is_on_both(item);
    }
    findings_add(findings, common, (struct finding){&item->record->key, .mend = item->mend});
}

void check_copies(struct findings *findings, struct pair *pair)
{
    struct containers containers = {pair};
    struct versions versions = {0};
    VEC_EACH (struct item, copy, &pair->clusters[PRIMARY].items) {
        if (!copy->present)
            continue;
        check_overwrite(findings, pair, copy);
        if (copy->terminating)
            check_terminating(findings, copy);
        check_order(findings, pair, copy);
        containers_find(&containers, copy->record->key);
        check_containers(findings, pair, copy, &containers, &versions);
    }
    arena_release(&versions.arena);
    VEC_EACH (const struct item, own, &pair->clusters[STANDBY].items)
        if (own->terminating)
            check_terminating(findings, own);
}
