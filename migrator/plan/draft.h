/* A plan in the making, held as a problem that the prover can question after every change. Changes
 * are journalled: the journal says which keys need proving again, and lets a trial be undone. */
#pragma once

#include "plan/options.h"
#include "plan/printed.h"
#include "plan/states.h"
#include "plan/trial.h"
#include "prove/compare.h"
#include "rules/rule_table.h"

/* A product's two ConfigMaps; and, as the place of an entry, the baseline. */
enum place { PLACE_RULES, PLACE_OVERRIDE, PLACE_BASELINE };
enum { SLOT_COUNT = PLACE_BASELINE };

/* One of the two ConfigMaps that a product may get. */
struct slot {
    struct draft_product *product;
    enum place place;
    const struct layer *layer;    /* its name and weight */
    const struct layer *existing; /* an earlier round's version, or NULL */
    const struct placed_layer *home;
    condition applied;
    struct intern guard_identities; /* in the order of guards */
    VEC(struct draft_guard *) guards;
    struct phrase against_opaque; /* why it may hold no opaque filter, once that is known */
};

struct draft_product {
    size_t index; /* in the migration */
    struct slot slots[SLOT_COUNT];
    condition not_cleaned;
    VEC(struct unit *) units;      /* in line order */
    struct intern unit_identities; /* likewise */
};

/* Could a product that ships so hold a copy of the line? */
bool line_can_be_copied(const struct migration *migration, const struct chart_entry *line,
                        enum shipping ship);

/* Does a product own the entry, and could the line leave the chart for that product? */
bool entry_is_free(const struct migration *migration, const struct entry *entry);

/* What the planner moves as one: a product's rule that is free to move, with every line of the
 * chart that repeats it under the same conditions. */
struct unit {
    struct draft_product *product;
    struct chart_entry line; /* as the product would hold it */
    const struct rule *rule; /* of that line */
    index_vec entries;
    VEC(struct placed_rule *) lines;       /* the baseline's, on the side AFTER */
    struct placed_rule *moved[SLOT_COUNT]; /* made when first needed */
    enum place place;
    bool barred;                      /* from ever moving */
    struct phrase reason;             /* why it is not in PLACE_RULES */
    VEC(struct draft_guard *) guards; /* ever added for its sake */
    size_t guard_count;               /* of those, the ones that are still there */
    size_t opaque_guard_count;        /* of those, the copies of opaque kvs lines */
    size_t guard_need;                /* the most that draft_limit_guards() was asked for */
};

/* The guards that --max-guards counts. An opaque line cannot be narrowed away, so its copies are
 * no fault of the unit's. */
static inline size_t unit_counted_guards(const struct unit *unit)
{
    return unit->guard_count - unit->opaque_guard_count;
}

struct draft_guard {
    struct chart_entry line; /* with the tests of the entry that it copies */
    struct slot *slot;
    struct placed_rule *placed;
    size_t copies;        /* an entry */
    struct unit *unit;    /* NULL while it is not in the plan */
    bool explained;       /* by flips: what goes wrong without it */
    struct example flips; /* in a trial, only its key is set */
    size_t explained_at;  /* the journal's length when flips was found */
};

/* What one of the problem's rules is. All but view are empty for a rule that the chart lacks. */
struct origin {
    size_t entry;      /* a line of the baseline, or NO_INDEX */
    struct unit *unit; /* of that line; or the unit that this is the moved copy of */
    struct slot *slot; /* where a moved copy or a guard stands */
    struct draft_guard *guard;
    const struct site_view *view; /* that has such a rule */
    condition present;            /* of a baseline line: when it is there, clean-ups aside */
};

struct draft_view {
    const struct site_view *view;
    size_t variable; /* NO_INDEX for the last */
    condition when;
    bool *has_entry; /* by entry, if it has a baseline of its own */
};

/* One change: a unit was moved, or else a guard was added or dropped. */
struct journal_item {
    struct str prefix; /* of the keys that it can affect */
    struct unit *unit;
    enum place place; /* where the unit was before */
    struct draft_guard *guard;
    struct unit *guard_unit; /* whose the guard was before, or NULL */
};

struct draft {
    struct arena *arena;
    const struct migration *migration;
    const struct plan_options *options;
    struct problem *problem;
    struct states states;
    struct draft_product *products; /* as in the migration */
    VEC(struct unit *) units;       /* in line order */
    VEC(struct origin) origins;     /* by serial */
    VEC(struct journal_item) journal;
    VEC(struct draft_view) views;
    condition chart_in_use; /* and no site's own baseline */
    bool is_trial;          /* nobody will see its guards, so they need no examples */
};

/* Every entry starts in the baseline, which is a safe plan. */
void draft_create(struct draft *draft, struct arena *arena, const struct migration *migration,
                  const struct plan_options *options, struct diags *diags);

/* Placed may be NULL. */
struct origin draft_origin(const struct draft *draft, const struct placed_rule *placed);

void draft_move(struct draft *draft, struct unit *unit, enum place place);

/* Puts a unit back in the baseline, and takes away the guards that it needed. */
void draft_keep(struct draft *draft, struct unit *unit, struct phrase reason);

/* The slot's copy of an entry, narrowed to keys under prefix where its kind allows. A new one is
 * not yet in the plan. */
struct draft_guard *draft_copy(struct draft *draft, struct slot *slot, size_t entry,
                               struct printed prefix);

/* Likewise the twin of an ignore-kvs entry: a sync-kvs line of the same text. It gives the filter
 * a candidate on just the events that the filter overrules, so it never replicates. */
struct draft_guard *draft_twin(struct draft *draft, struct slot *slot, size_t entry);

static inline bool guard_is_twin(const struct draft *draft, const struct draft_guard *guard)
{
    return guard->line.rule.kind != draft->migration->entries.items[guard->copies].line.rule.kind;
}

static inline bool guard_replicates(const struct draft *draft, const struct draft_guard *guard)
{
    return kinds[guard->line.rule.kind].role == ROLE_CANDIDATE && !guard_is_twin(draft, guard);
}

/* What all keys of a line of the chart, a moved line or a guard start with. */
struct printed draft_key_start(const struct draft *draft, const struct placed_rule *placed);

static inline enum shipping draft_shipping(const struct draft *draft,
                                           const struct draft_product *product)
{
    return draft->migration->products.items[product->index].ship;
}

/* Puts a guard in the plan for a unit's sake. False if it is there already. */
bool draft_add_guard(struct draft *draft, struct draft_guard *guard, struct unit *unit);
void draft_drop_guard(struct draft *draft, struct draft_guard *guard);

/* Undoes the changes since the journal had this length. */
void draft_undo(struct draft *draft, size_t mark);

/* Compares the sides on every key that the changes since the mark can affect, and on those under
 * the further prefixes, which may be NULL. */
void draft_compare_since(struct comparison *comparison, struct draft *draft, size_t mark,
                         const str_vec *also);

/* For draft_sites.c, which builds the sites into a new draft. */

struct baseline_homes {
    const struct placed_layer *sides[SIDE_COUNT];
};

struct baseline_homes draft_add_baseline(struct draft *draft, int64_t weight);

/* Places a line on both sides, under its own condition and `where`. */
void draft_place_line(struct draft *draft, struct baseline_homes homes,
                      const struct chart_entry *line, condition where, struct origin origin);

/* Places every rule of a layer that the plan leaves alone. */
void draft_place_layer(struct draft *draft, const struct placed_layer *home,
                       const struct layer *layer, condition when, const struct site_view *view);

/* Does a slot build on an earlier round's ConfigMap of this id? */
bool draft_has_existing(const struct draft *draft, struct str id);

void draft_choose_views(struct draft *draft);
void draft_place_views(struct draft *draft);

/* The view in which a witness lies. */
const struct draft_view *draft_view_of(const struct draft *draft, const index_vec *true_variables);

/* Like cite_placed_rule(), but names the site of a rule that the chart lacks. */
struct phrase draft_cite(struct arena *arena, const struct draft *draft,
                         const struct placed_rule *placed);

/* The stages of planning, each in its own file. */

/* Mends every fault that the changes since the mark have caused. *found, which must be empty but
 * for its arena, gets the faults as they were before any repair. */
void draft_repair(struct comparison *found, struct draft *draft, size_t mark);

/* Keeps a unit in the baseline if --max-guards is less than it needs. */
void draft_limit_guards(struct draft *draft, struct unit *unit, size_t need);

/* Keeps it there because a guard that it needs would replicate keys that are not its product's. */
void draft_keep_for_width(struct draft *draft, struct unit *unit, const struct draft_guard *guard);

/* The same because the proof could not finish on keys under prefix. */
void draft_keep_for_budget(struct draft *draft, struct unit *unit, struct str prefix);

/* Takes overrides and guards out of a safe draft for as long as it stays safe, and gives each
 * guard that remains its example, unless the budget runs out. */
void draft_trim(struct draft *draft);

/* Moves the pre-sync lines that can go without changing the list. */
void draft_move_pre_sync(struct draft *draft);

/* Writes the draft into the migration, given the differences of the plain split. */
void draft_record(struct migration *migration, struct arena *arena, const struct draft *draft,
                  const struct comparison *plain_split);

struct plan_trial draft_record_trial(struct arena *arena, const struct draft *draft);
