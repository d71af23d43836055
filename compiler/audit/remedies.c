#include "audit/remedies.h"

#include "audit/checks.h"
#include "audit/containers.h"
#include "audit/owners.h"

/* They keep the work for one finding constant, and its remedy short enough to apply. */
enum { MAX_STEP_COUNT = 64, MAX_VISIT_COUNT = 4096, MAX_PASS_COUNT = 4 };

/* What the remedies so far do with a key. */
struct intention {
    const struct remedy *saved_by; /* of the item that is present */
    bool is_stopped, is_relied_on;
};

/* An item that is to survive, or whose copy is stopped; or else an edit. */
struct step {
    const struct item *kept, *stopped;
    struct edit *edit;
};

struct planner {
    struct pair *pair;
    struct edits *edits;
    struct intention *intentions; /* by item_number() */
    bool has_conflict;            /* one remedy stops a copy that an earlier one relies on */

    /* Of the finding at hand. A failed attempt is taken back by cutting the steps. */
    const struct layer *layer;
    struct step steps[MAX_STEP_COUNT];
    size_t step_count, visit_count;
};

static struct intention *intention(const struct planner *planner, const struct item *item)
{
    return &planner->intentions[item_number(planner->pair, item)];
}

static bool has_step(const struct planner *planner, struct step step)
{
    for (const struct step *at = planner->steps; at < planner->steps + planner->step_count; at++)
        if (at->kept == step.kept && at->stopped == step.stopped && at->edit == step.edit)
            return true;
    return false;
}

static bool add_step(struct planner *planner, struct step step)
{
    if (planner->step_count == MAX_STEP_COUNT)
        return false;
    if (!has_step(planner, step))
        planner->steps[planner->step_count++] = step;
    return true;
}

static bool add_edit(struct planner *planner, struct edit *edit)
{
    return edit && add_step(planner, (struct step){.edit = edit});
}

static bool is_stopped(const struct planner *planner, const struct item *item)
{
    return item->role == PRIMARY && (intention(planner, item)->is_stopped ||
                                     has_step(planner, (struct step){.stopped = item}));
}

static bool survives(const struct planner *planner, const struct item *item)
{
    return item->present && item->fate == FATE_KEPT && !is_stopped(planner, item);
}

/* Does an owner keep it alive as things are? Its links must be resolved. */
static bool is_held(struct planner *planner, const struct item *item)
{
    for (const struct link *link = item->owners; link < item->owners + item->owner_count; link++)
        if (!link->is_account && (link->state == LINK_INERT ||
                                  (link->state == LINK_PRESENT && survives(planner, link->owner))))
            return link->state == LINK_INERT || add_step(planner, (struct step){link->owner});
    return false;
}

static bool keep(struct planner *planner, struct item *item);

static bool stop(struct planner *planner, struct item *copy)
{
    if (has_step(planner, (struct step){.stopped = copy}))
        return true;
    if (!item_is_copy(copy) || !add_step(planner, (struct step){.stopped = copy}) ||
        !add_edit(planner, edit_to_ignore(planner->edits, copy)))
        return false;
    bool orphans_dependents =
        !item_is_on_both(copy) && (copy->fate != FATE_ORPHANED || copy->finalizers);
    for (struct link *link = copy->dependents; link && orphans_dependents; link = link->next) {
        struct item *item = link->dependent;
        if (++planner->visit_count > MAX_VISIT_COUNT)
            return false;
        if (link->state == LINK_PRESENT && item->fate != FATE_ORPHANED &&
            (link->is_account || !is_held(planner, item)) && !stop(planner, item))
            return false;
    }
    return !copy->twin || keep(planner, copy->twin);
}

static bool start_copying(struct planner *planner, const struct item *item)
{
    struct edit *second;
    return !item->twin && item->examined &&
           add_edit(planner, edit_to_copy(&second, planner->edits, item, planner->layer)) &&
           (!second || add_edit(planner, second));
}

static bool try_to_keep(struct planner *planner, struct item *item)
{
    size_t step_count = planner->step_count;
    if (item && keep(planner, item))
        return true;
    planner->step_count = step_count;
    return false;
}

static bool pre_sync_first(struct planner *planner, const struct item *owner,
                           const struct item *copy)
{
    const struct ruleset *set = &planner->pair->decider->set;
    struct pre_sync_place place = pre_sync_place(set, copy->record->key);
    return place.rank < pre_sync_place(set, owner->record->key).rank &&
           add_edit(planner,
                    edit_to_pre_sync(planner->edits, owner, copy->record->key, place.line.layer));
}

/* One owner is enough, but a token also needs its account. */
static bool keep_owners(struct planner *planner, struct item *item)
{
    for (size_t i = 0; i < item->owner_count && !item->present; i++)
        link_resolve(&item->owners[i], planner->pair);
    bool has_owner = item->owners->is_account || is_held(planner, item);
    for (const struct link *link = item->owners; link < item->owners + item->owner_count; link++) {
        if (has_owner && !link->is_account)
            continue;
        bool is_kept = link->state != LINK_UNKNOWN && try_to_keep(planner, link->owner);
        if (is_kept && item->role == PRIMARY && link->owner->role == PRIMARY)
            pre_sync_first(planner, link->owner, item);
        if (link->is_account)
            return has_owner && is_kept;
        has_owner = is_kept;
    }
    return has_owner;
}

static bool keep_containers(struct planner *planner, const struct item *item)
{
    struct containers containers = {planner->pair};
    containers_find(&containers, item->record->key);
    for (enum container_type type = 0; type < CONTAINER_TYPE_COUNT; type++) {
        struct item *present = containers.of_type[type].present;
        /* An object can do without its Namespace, so that is only copied where it can be. */
        if (!present && !item->present && type == CONTAINER_NAMESPACE &&
            pair_has_standby(planner->pair))
            try_to_keep(planner, containers.of_type[type].in_primary);
        if (present && (present->fate != FATE_KEPT || present->terminating) &&
            (present->terminating || !try_to_keep(planner, present)) &&
            !try_to_keep(planner, present->twin))
            return false;
    }
    return true;
}

/* Has the item on the standby, and out of the collector's reach. */
static bool keep(struct planner *planner, struct item *item)
{
    if (++planner->visit_count > MAX_VISIT_COUNT || is_stopped(planner, item))
        return false;
    /* A cycle of owners holds itself. */
    if (has_step(planner, (struct step){item}))
        return true;
    if (!add_step(planner, (struct step){item}))
        return false;
    if (survives(planner, item))
        return true;
    const struct remedy *known = item->present ? intention(planner, item)->saved_by : NULL;
    if (known) {
        bool fits = true;
        for (size_t i = 0; i < known->count; i++)
            fits &= add_edit(planner, known->edits[i]);
        return fits;
    }
    if (item->terminating ||
        (!item->present &&
         !(item->role == PRIMARY ? start_copying(planner, item) : stop(planner, item->twin))))
        return false;
    return (!item->owner_count || keep_owners(planner, item)) && keep_containers(planner, item);
}

static bool find_steps(struct planner *planner, const struct finding *finding)
{
    struct item *item = finding->item;
    switch (finding->common->cause) {
    case CAUSE_OVERWRITES:
        return stop(planner, item);
    case CAUSE_OWNER_LATER:
    case CAUSE_MISSED_OWNER_LATER:
        return pre_sync_first(planner, item->taken_by, item);
    case CAUSE_NO_CRD:
    case CAUSE_NO_NAMESPACE:
        return try_to_keep(planner,
                           cluster_find(&planner->pair->clusters[PRIMARY], *finding->related));
    case CAUSE_SURPLUS_NOT_DELETED:
        return add_edit(planner, edit_to_delete(planner->edits, finding));
    case CAUSE_OWNER_HELD:
    case CAUSE_CONTAINER_TERMINATING:
    case CAUSE_MISSED_ORPHANED:
        break;
    default:
        if (causes[finding->common->cause].code != CODE_ORPHANED)
            return false;
    }
    return try_to_keep(planner, item) || stop(planner, item);
}

static const struct remedy *plan(struct planner *planner, const struct finding *finding)
{
    planner->step_count = planner->visit_count = 0;
    planner->layer = finding->common->verdict.layer;
    if (!find_steps(planner, finding))
        return NULL;
    size_t count = 0;
    for (size_t i = 0; i < planner->step_count; i++)
        count += planner->steps[i].edit != NULL;
    struct remedy *remedy =
        arena_alloc(planner->pair->arena, 1, sizeof *remedy + count * sizeof(struct edit *));
    for (struct step *step = planner->steps; step < planner->steps + planner->step_count; step++) {
        if (step->edit) {
            remedy->edits[remedy->count++] = step->edit;
        } else if (step->stopped) {
            struct intention *of_copy = intention(planner, step->stopped);
            planner->has_conflict |= of_copy->is_relied_on;
            of_copy->is_stopped = true;
            remedy->leaves_it_behind |= step->stopped == finding->item;
        } else if (step->kept->role == PRIMARY) {
            intention(planner, step->kept)->is_relied_on = true;
        }
    }
    if (count && finding->item && planner->steps->kept == finding->item)
        intention(planner, finding->item)->saved_by = remedy;
    return count ? remedy : NULL;
}

/* The collector spares an object whose owner's kind it does not know, until the CRD arrives. */
static void withhold_definitions(struct planner *planner, const struct item *item)
{
    for (size_t i = 0; i < item->owner_count; i++) {
        const struct link *link = &item->owners[i];
        if (item->present &&
            (link->state != LINK_INERT || (link->owner && survives(planner, link->owner))))
            continue;
        const struct item *crd =
            pair_find_kind(planner->pair, link->type->api_version, link->type->kind)
                ->in[PRIMARY]
                .item;
        if (crd && !crd->present)
            intention(planner, crd)->is_stopped = true;
    }
}

void remedies_plan(struct findings *findings, struct edits *edits)
{
    struct arena scratch = {0};
    size_t count = pair_item_count(edits->pair);
    struct planner planner = {.pair = edits->pair,
                              .edits = edits,
                              .intentions = ARENA_ARRAY(&scratch, struct intention, count),
                              .has_conflict = true};
    for (enum role role = 0; role < ROLE_COUNT; role++)
        VEC_EACH (const struct item, item, &planner.pair->clusters[role].items)
            withhold_definitions(&planner, item);
    /* A copy that one remedy stops stays stopped in the next pass, so the others do without it. */
    for (size_t pass = 0; pass < MAX_PASS_COUNT && planner.has_conflict; pass++) {
        planner.has_conflict = false;
        for (size_t i = 0; pass && i < count; i++)
            planner.intentions[i] =
                (struct intention){.is_stopped = planner.intentions[i].is_stopped};
        VEC_EACH (struct finding_group, group, &findings->groups)
            VEC_EACH (struct finding, finding, &group->findings)
                finding->remedy =
                    weight_of(group->common) > WEIGHT_NOTE ? plan(&planner, finding) : NULL;
    }
    arena_release(&scratch);
}
