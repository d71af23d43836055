#include "audit/collector.h"

#include "audit/containers.h"
#include "audit/mend.h"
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
    if (!common.verdict.rule)
        common.verdict = *item->verdict;
    findings_add(
        collector->findings, common,
        (struct finding){.key = &item->record->key, .related = related, .mend = item->mend});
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
        item->mend = container->mend;
        item->taken_by = container;
        /* What is swept in its own cluster too is no loss. */
        if (fate != FATE_SWEPT || (item->role != container->role && !item_is_on_both(item)))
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

static const struct link *first_link(const struct item *item, enum link_state state)
{
    for (size_t i = 0; i < item->owner_count; i++)
        if (item->owners[i].state == state)
            return &item->owners[i];
    return NULL;
}

static void report_link(struct collector *collector, const struct link *link,
                        struct circumstances common)
{
    common.detail = link->type->kind;
    report(collector, link->dependent, common,
           link_owner_key(collector->pair->arena, link, collector->pair));
}

/* Of an item that no owner is known to keep alive. */
static bool may_be_spared(struct collector *collector, struct item *item)
{
    const struct link *unknown = first_link(item, LINK_UNKNOWN);
    if (!unknown)
        return false;
    item->fate = FATE_AT_RISK;
    item->taken_by = unknown->owner;
    report_link(collector, unknown, (struct circumstances){CAUSE_OWNER_UNKNOWN});
    return true;
}

/* The absent owner that says most about the cause: one that some cluster has. */
static const struct link *telling_link(const struct item *item)
{
    for (size_t i = 0; i < item->owner_count; i++)
        if (item->owners[i].owner)
            return &item->owners[i];
    return item->owners;
}

static void orphan(struct collector *collector, struct item *item)
{
    struct pair *pair = collector->pair;
    const struct link *link = telling_link(item);
    const struct item *owner = item->taken_by = link->owner;
    struct circumstances common = {CAUSE_OWNER_GONE};
    if (owner && owner->role == STANDBY) {
        common = (struct circumstances){CAUSE_OWNER_REPLACED, .verdict = *owner->twin->verdict};
        item->mend = mend_by_ignoring(pair, owner->twin);
    } else if (owner) {
        common = (struct circumstances){owner->twin ? CAUSE_OWNER_DIFFERS : CAUSE_OWNER_NOT_COPIED,
                                        .related_verdict = *owner->verdict};
        item->mend = mend_by_copying(pair, owner, item);
    }
    if (!item->mend)
        item->mend = mend_by_ignoring(pair, item);
    report_link(collector, link, common);
    item->fate = FATE_ORPHANED;
}

static void release_dependents(struct collector *collector, const struct item *owner)
{
    bool later = collector->finalizers_removed;
    for (const struct link *link = owner->dependents; link; link = link->next) {
        struct item *item = link->dependent;
        if (link->state != LINK_PRESENT || --item->hold_count || item->fate != FATE_KEPT ||
            may_be_spared(collector, item))
            continue;
        item->mend = owner->mend;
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
        item->hold_count += link->state == LINK_PRESENT || link->state == LINK_INERT;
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
            if (item->owner_count && !item->hold_count && !may_be_spared(&collector, item)) {
                orphan(&collector, item);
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
        item->mend = mend_by_ignoring(pair, item);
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
