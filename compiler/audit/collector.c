#include "audit/collector.h"

#include "audit/containers.h"
#include "audit/owners.h"

typedef VEC(struct item *) item_vec;

struct collector {
    struct arena *scratch;
    struct pair *pair;
    struct findings *findings;
    item_vec going; /* their dependents lose an owner */
    item_vec held;  /* likewise, but only when a finalizer is removed */
    bool finalizers_removed;
};

static void report(struct collector *collector, struct item *item, struct circumstances common,
                   const struct str *related)
{
    const struct item *owner = item->taken_by;
    struct finding finding = {&item->record->key, item, .related = related, .root = item->root};
    if (!common.verdict.rule)
        common.verdict = *item->verdict;
    bool follows = common.cause == CAUSE_OWNER_DELETED || common.cause == CAUSE_CONTAINER_DELETED;
    if (follows && owner->fate == FATE_ORPHANED) {
        item->group = owner->group;
        findings_follow(collector->findings, owner->group, common, finding);
    } else {
        item->group = findings_add(collector->findings, common, finding);
    }
}

/* What is swept in the cluster that it comes from too is no loss. */
static bool is_swept_at_home(const struct item *item, const struct item *container)
{
    if (item->role == STANDBY && !item_is_on_both(item))
        return container->role == STANDBY;
    return container->role == PRIMARY || (container->twin && container->twin->terminating);
}

static void take(struct collector *collector, struct item *item, enum fate fate);

/* A container is emptied as soon as it is marked, whatever its finalizers. */
static void empty(struct collector *collector, const struct item *container, enum fate fate)
{
    for (const struct link *link = container->dependents; link; link = link->next) {
        struct item *item = link->dependent;
        if (link->state != LINK_CONTAINER || item->fate != FATE_KEPT)
            continue;
        enum cause cause = fate == FATE_SWEPT      ? CAUSE_CONTAINER_TERMINATING
                           : fate == FATE_ORPHANED ? CAUSE_CONTAINER_DELETED
                                                   : CAUSE_OWNER_HELD;
        item->root = container->root;
        item->taken_by = container;
        if (fate != FATE_SWEPT || !is_swept_at_home(item, container))
            report(collector, item, (struct circumstances){cause}, &container->record->key);
        take(collector, item, fate);
    }
}

static void take(struct collector *collector, struct item *item, enum fate fate)
{
    item->fate = (uint8_t)fate;
    empty(collector, item, fate);
    if (item->finalizers & FINALIZER_ORPHAN)
        return;
    bool is_held = item->finalizers == FINALIZER_OTHER && !collector->finalizers_removed;
    VEC_PUSH(collector->scratch, is_held ? &collector->held : &collector->going, item);
}

/* The first link in this state: to the item's account, or else to an owner. */
static const struct link *first_link(const struct item *item, enum link_state state, bool account)
{
    for (size_t i = 0; i < item->owner_count; i++)
        if (item->owners[i].state == state && item->owners[i].is_account == account)
            return &item->owners[i];
    return NULL;
}

static void report_link(struct collector *collector, const struct link *link,
                        struct circumstances common)
{
    struct item *item = link->dependent;
    common.detail = link->type->kind;
    item->taken_by = link->owner;
    item->root = link_owner_key(collector->pair->arena, link, collector->pair);
    report(collector, item, common, item->root);
}

static bool may_be_spared(struct collector *collector, struct item *item, bool by_account)
{
    const struct link *unknown = first_link(item, LINK_UNKNOWN, by_account);
    if (!unknown)
        return false;
    item->fate = FATE_AT_RISK;
    report_link(collector, unknown, (struct circumstances){CAUSE_OWNER_UNKNOWN});
    return true;
}

/* The absent account or owner that dooms an item at once, or NULL. */
static const struct link *fatal_link(struct collector *collector, struct item *item)
{
    const struct link *account = first_link(item, LINK_ABSENT, true);
    if (account || (!item->hold_count && may_be_spared(collector, item, false)))
        return account;
    const struct link *absent = item->hold_count ? NULL : first_link(item, LINK_ABSENT, false);
    if (!absent) {
        may_be_spared(collector, item, true);
        return NULL;
    }
    /* An owner that some cluster has says most about the cause. */
    for (const struct link *link = absent; link < item->owners + item->owner_count; link++)
        if (link->owner && !link->is_account)
            return link;
    return absent;
}

static void orphan(struct collector *collector, const struct link *link)
{
    const struct item *owner = link->owner;
    struct circumstances common = {CAUSE_OWNER_GONE};
    if (owner && owner->role == STANDBY)
        common = (struct circumstances){CAUSE_OWNER_REPLACED, .verdict = *owner->twin->verdict};
    else if (owner)
        common = (struct circumstances){owner->twin ? CAUSE_OWNER_DIFFERS : CAUSE_OWNER_NOT_COPIED,
                                        .related_verdict = *owner->verdict};
    if (link->is_account && common.cause != CAUSE_OWNER_REPLACED)
        common.cause = CAUSE_ACCOUNT_ABSENT;
    report_link(collector, link, common);
    link->dependent->fate = FATE_ORPHANED;
}

static void release_dependents(struct collector *collector, const struct item *owner)
{
    bool later = collector->finalizers_removed;
    for (const struct link *link = owner->dependents; link; link = link->next) {
        struct item *item = link->dependent;
        if (link->state != LINK_PRESENT || (!link->is_account && --item->hold_count) ||
            item->fate != FATE_KEPT || (!link->is_account && may_be_spared(collector, item, false)))
            continue;
        item->root = owner->root;
        item->taken_by = owner;
        report(collector, item,
               (struct circumstances){later ? CAUSE_OWNER_HELD : CAUSE_OWNER_DELETED},
               &owner->record->key);
        take(collector, item, later ? FATE_AT_RISK : FATE_ORPHANED);
    }
}

static void cascade(struct collector *collector)
{
    while (collector->going.count)
        release_dependents(collector, collector->going.items[--collector->going.count]);
}

static void attach(struct link *link)
{
    link->next = link->owner->dependents;
    link->owner->dependents = link;
}

static void link_item(struct collector *collector, struct item *item, struct containers *containers)
{
    for (struct link *link = item->owners; link && link < item->owners + item->owner_count;
         link++) {
        link_resolve(link, collector->pair);
        item->hold_count +=
            !link->is_account && (link->state == LINK_PRESENT || link->state == LINK_INERT);
        if (link->state == LINK_PRESENT)
            attach(link);
    }
    containers_find(containers, item->record->key);
    for (enum container_type type = 0; type < CONTAINER_TYPE_COUNT; type++) {
        struct item *container = containers->of_type[type].present;
        if (!container || (!container->owner_count && !container->terminating))
            continue;
        struct link *link = ARENA_NEW(collector->pair->arena, struct link);
        *link = (struct link){.state = LINK_CONTAINER, .dependent = item, .owner = container};
        attach(link);
    }
}

void collector_run(struct findings *findings, struct pair *pair)
{
    struct arena scratch = {0};
    struct collector collector = {.scratch = &scratch, .pair = pair, .findings = findings};
    struct containers containers = {pair};
    item_vec orphans = {0}, terminating = {0};
    for (enum role role = 0; role < ROLE_COUNT; role++) {
        VEC_EACH (struct item, item, &pair->clusters[role].items) {
            if (!item->present)
                continue;
            link_item(&collector, item, &containers);
            const struct link *fatal = fatal_link(&collector, item);
            if (fatal) {
                orphan(&collector, fatal);
                VEC_PUSH(&scratch, &orphans, item);
            } else if (item->terminating) {
                VEC_PUSH(&scratch, &terminating, item);
            }
        }
    }
    for (size_t i = 0; i < orphans.count; i++)
        take(&collector, orphans.items[i], FATE_ORPHANED);
    for (size_t i = 0; i < terminating.count; i++) {
        struct item *item = terminating.items[i];
        if (item->fate != FATE_KEPT)
            continue;
        item->root = &item->record->key;
        empty(&collector, item, FATE_SWEPT);
        if (item->finalizers & FINALIZER_FOREGROUND)
            take(&collector, item, FATE_SWEPT);
    }
    cascade(&collector);
    collector.finalizers_removed = true;
    collector.going = collector.held;
    cascade(&collector);
    arena_release(&scratch);
}
