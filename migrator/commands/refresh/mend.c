/* Each fault is mended by a new guard, or else by dropping the guard that causes it. No guard is
 * tried twice, and there are only so many, so the mending ends. */
#include "commands/refresh/mend.h"

#include "base/file.h"
#include "plan/own_keys.h"
#include "plan/printed.h"
#include "rules/marks.h"
#include "rules/override.h"

enum { RULES, OVERRIDE, TEAM_LAYER_COUNT };

/* A product's layers; either may be NULL. */
struct team {
    struct file_layer *layers[TEAM_LAYER_COUNT];
};

/* Why a guard that might have mended a fault could not be added. */
enum obstacle { OUTRANKED, NOT_OWN_KEYS, NOT_A_FILE, CONDITIONAL, PRINTED };

/* A guard that had to go, because of a fault that it caused. */
struct setback {
    const struct line *guard;
    struct fault fault;
    enum obstacle obstacle;
    const struct line *obstructed;
};

struct mender {
    struct arena *arena;
    const struct refresh_edit *edit;
    struct diags *diags;
    file_layer_vec *layers;
    struct intern team_names;
    VEC(struct team) teams;
    file_line_vec added;
    struct intern tried;    /* the identities of guards that were added or dropped */
    size_t settled_count;   /* of those, how many the latest search knew of */
    enum obstacle obstacle; /* the most telling one that the current fault has met */
    const struct line *obstructed;
    VEC(struct setback) setbacks;
};

static const struct team *team_of(const struct mender *mender, const struct line *line)
{
    if (!line || !line->home->migrated)
        return NULL;
    size_t number = intern_find(&mender->team_names, layer_team(line->home->layer));
    return number < mender->teams.count ? &mender->teams.items[number] : NULL;
}

static void add_missing_override(struct mender *mender, struct team *team)
{
    const struct file_layer *rules = team->layers[RULES];
    const struct str suffix = STR("-rules");
    if (team->layers[OVERRIDE] || !str_ends(rules->layer->name, suffix))
        return;
    struct arena *arena = mender->arena;
    struct str stem = str_slice(rules->layer->name, 0, rules->layer->name.len - suffix.len);
    struct layer *layer =
        layer_create(arena, rules->layer->ns, str_printf(arena, "%.*s-override", STR_ARG(stem)),
                     override_weight(file_layer_baseline(mender->layers)->layer->weight));
    layer->accepted = rules->layer->accepted;
    layer->assumed = rules->layer->assumed;
    layer->migrated_as = str_printf(arena, "%.*s-override", STR_ARG(layer_team(rules->layer)));
    if (file_layer_find(mender->layers, layer->id))
        return;
    struct file_layer *override = ARENA_NEW(arena, struct file_layer);
    *override = *rules;
    override->layer = layer;
    override->lines = (file_line_vec){0};
    override->is_new = true;
    if (rules->is_template && rules->file)
        override->file =
            str_printf(arena, "%s/%s.yaml", path_parent(arena, rules->file), layer->name.ptr).ptr;
    team->layers[OVERRIDE] = override;
    VEC_PUSH(arena, mender->layers, override);
}

static void form_teams(struct mender *mender)
{
    VEC_EACH (struct file_layer *const, each, &mender->edit->after) {
        struct file_layer *home = file_layer_copy(mender->arena, *each);
        const struct layer *layer = home->layer;
        VEC_PUSH(mender->arena, mender->layers, home);
        if (!home->migrated)
            continue;
        size_t number = intern_add(&mender->team_names, layer_team(layer), NULL);
        if (number == mender->teams.count)
            VEC_PUSH(mender->arena, &mender->teams, (struct team){0});
        bool is_override =
            str_ends(layer->migrated_as.len ? layer->migrated_as : layer->id, STR("-override"));
        mender->teams.items[number].layers[is_override ? OVERRIDE : RULES] = home;
    }
    VEC_EACH (struct team, team, &mender->teams)
        add_missing_override(mender, team);
}

/* Returns the line's place, or SIZE_MAX if it had gone already. */
static size_t take_out(const struct line *line)
{
    file_line_vec *lines = &line->home->lines;
    for (size_t i = 0; i < lines->count; i++) {
        if (lines->items[i] != line)
            continue;
        for (size_t later = i + 1; later < lines->count; later++)
            lines->items[later - 1] = lines->items[later];
        lines->count--;
        return i;
    }
    return SIZE_MAX;
}

static void put_back(const struct line *line, size_t place)
{
    file_line_vec *lines = &line->home->lines;
    for (size_t i = lines->count++; i > place; i--)
        lines->items[i] = lines->items[i - 1];
    lines->items[place] = line;
}

/* One that was stale before the edit is left: it may have become the team's override. */
static void drop_stale_guards(struct mender *mender)
{
    const struct refresh_edit *edit = mender->edit;
    const struct rule_table *before = layers_originals(mender->arena, &edit->before);
    const struct rule_table *after = layers_originals(mender->arena, &edit->after);
    VEC_EACH (struct file_layer *const, home, mender->layers) {
        for (size_t i = (*home)->lines.count; (*home)->file && i-- > 0;) {
            const struct line *line = (*home)->lines.items[i];
            if (guard_is_stale(line, &edit->after, after) &&
                !guard_is_stale(line, &edit->before, before))
                take_out(line);
        }
    }
}

static struct chart_entry entry_of(const struct line *line)
{
    return (struct chart_entry){.rule = line->rule, .source = line->source};
}

/* What its keys start with, whatever the values. An action under a condition is left out, since a
 * guard that took it would need that condition too. Empty for no line. */
static struct printed start_of(struct matched_line matched)
{
    if (!matched.line)
        return (struct printed){0};
    struct chart_entry entry = entry_of(matched.line);
    struct printed start = printed_key_start(&entry, matched.start);
    return start.source.len && matched.line->tests.count
               ? printed_cut(start, str_common_len(start.text, start.source))
               : start;
}

static struct line *guard_of(struct mender *mender, struct file_layer *home,
                             const struct line *original, struct printed prefix)
{
    struct line *guard = arena_copy(mender->arena, original, 1, sizeof *original);
    struct chart_entry entry = entry_of(original);
    /* A plain manifest cannot follow the values. */
    if (!home->follows_values && prefix.source.len)
        prefix = printed_cut(prefix, str_common_len(prefix.text, prefix.source));
    entry = printed_narrowed(mender->arena, &entry, prefix, mender->edit->kvs_separator);
    guard->home = home;
    guard->rule = entry.rule;
    guard->source = entry.source;
    guard->printed |= entry.source.len > 0;
    if (!line_is_guard(original))
        guard->note =
            (struct guard_note){.home = original->home->layer->id, .original = original->rule.text};
    guard->note.kind = guard->rule.kind;
    guard->note.text = guard->rule.text;
    return guard;
}

/* A candidate that matches just what the filter beside it does, and so never replicates. */
static const struct line *twin_of(struct mender *mender, const struct line *filter)
{
    struct line *twin = arena_copy(mender->arena, filter, 1, sizeof *filter);
    if (!line_is_guard(filter))
        twin->note = (struct guard_note){.text = filter->rule.text,
                                         .home = filter->home->layer->id,
                                         .original = filter->rule.text};
    twin->rule.kind = twin->note.kind = KIND_SYNC_KVS;
    return twin;
}

/* The rule of plan/own_keys.h. The product's claims are not at hand, but the candidates among its
 * guards were held to them. */
static bool keeps_to_own_keys(const struct mender *mender, const struct line *guard,
                              const struct line *original)
{
    const struct team *team = team_of(mender, guard);
    if (kinds[guard->rule.kind].role != ROLE_CANDIDATE || team_of(mender, original) == team)
        return true;
    struct arena scratch = {0};

    bool own = false;
    for (size_t i = 0; i < TEAM_LAYER_COUNT; i++) {
        for (size_t j = 0; team->layers[i] && j < team->layers[i]->lines.count && !own; j++) {
            const struct line *line = team->layers[i]->lines.items[j];
            enum kind_role role = kinds[line->rule.kind].role;
            own = role != ROLE_SCOPE && (!line_is_guard(line) || role == ROLE_CANDIDATE) &&
                  rule_covers(&scratch, &line->rule, &guard->rule);
        }
    }
    arena_release(&scratch);
    return own;
}

static bool obstruct(struct mender *mender, enum obstacle obstacle, const struct line *line)
{
    if (obstacle > mender->obstacle) {
        mender->obstacle = obstacle;
        mender->obstructed = line;
    }
    return false;
}

/* True if the guard is new since the latest search, which is worth another one. A twin has no
 * original to be judged by. */
static bool try_guard(struct mender *mender, const struct line *guard, const struct line *original)
{
    struct str identity = file_line_identity(mender->arena, guard);
    size_t number = intern_find(&mender->tried, identity);
    if (number != INTERN_ABSENT)
        return number >= mender->settled_count;
    if (file_layer_find_line(guard->home, guard))
        return false;
    if (original && !keeps_to_own_keys(mender, guard, original))
        return obstruct(mender, NOT_OWN_KEYS, original);
    if ((guard->printed || guard->tests.count) && !(guard->home->follows_values && guard->portable))
        return obstruct(mender, guard->printed ? PRINTED : CONDITIONAL,
                        original ? original : guard);
    if (!guard->home->file)
        return obstruct(mender, NOT_A_FILE, guard);
    intern_add(&mender->tried, identity, NULL);
    VEC_PUSH(mender->arena, &guard->home->lines, guard);
    VEC_PUSH(mender->arena, &mender->added, guard);
    return true;
}

/* The layer's copy of a line, or the line itself, for all of its keys under prefix. */
static const struct line *filter_in(struct mender *mender, struct file_layer *home,
                                    const struct line *filter, struct printed prefix)
{
    const struct line *copy = file_layer_find_line(home, guard_of(mender, home, filter, prefix));
    return copy ? copy : file_layer_find_line(home, filter);
}

/* Makes a layer conclude as the right lines do, on keys under prefix. */
static bool supply(struct mender *mender, struct file_layer *home, const struct fault *fault,
                   struct printed prefix)
{
    const struct line *rule = fault->right.rule.line, *candidate = fault->right.candidate.line;
    if (!file_layer_find_line(home, rule) &&
        try_guard(mender, guard_of(mender, home, rule, prefix), rule))
        return true;
    /* A filter says nothing without a candidate in its own layer. */
    const struct line *filter = candidate ? filter_in(mender, home, rule, prefix) : NULL;
    if (!filter || (fault->wrong.rule.line && fault->wrong.rule.line->home == home))
        return false;
    if (filter->rule.kind == KIND_IGNORE_KVS &&
        try_guard(mender, twin_of(mender, guard_of(mender, home, filter, prefix)), NULL))
        return true;
    return try_guard(mender, guard_of(mender, home, candidate, prefix), candidate);
}

/* Both are starts of one key. */
static struct printed narrower(struct printed a, struct matched_line line)
{
    struct printed b = start_of(line);
    return a.text.len >= b.text.len ? a : b;
}

static bool supply_team(struct mender *mender, const struct team *team, const struct fault *fault)
{
    const struct line *wrong = fault->wrong.rule.line;
    struct printed wide =
        narrower(narrower(start_of(fault->right.rule), fault->wrong.rule), fault->wrong.candidate);
    struct printed narrow = narrower(wide, fault->right.candidate);
    for (size_t i = 0; team && i < TEAM_LAYER_COUNT; i++) {
        struct file_layer *home = team->layers[i];
        if (!home || (wrong && layer_compare(home->layer, wrong->home->layer) > 0))
            continue;
        if ((team == team_of(mender, wrong) && supply(mender, home, fault, wide)) ||
            supply(mender, home, fault, narrow))
            return true;
    }
    return false;
}

static bool drop_guard(struct mender *mender, const struct line *line, const struct fault *fault)
{
    if (!line || !line_is_guard(line))
        return false;
    if (!line->home->file)
        return obstruct(mender, NOT_A_FILE, line);
    intern_add(&mender->tried, file_line_identity(mender->arena, line), NULL);
    VEC_PUSH(mender->arena, &mender->setbacks,
             (struct setback){.guard = line,
                              .fault = *fault,
                              .obstacle = mender->obstacle,
                              .obstructed = mender->obstructed});
    /* Without its filter, a twin would replicate. */
    const struct line *twin = line->rule.kind == KIND_IGNORE_KVS
                                  ? file_layer_find_line(line->home, twin_of(mender, line))
                                  : NULL;
    if (twin && line_is_guard(twin))
        take_out(twin);
    take_out(line);
    return true;
}

static bool has_gone(const struct line *line)
{
    return line && !file_layer_find_line(line->home, line);
}

static bool mend(struct mender *mender, const struct fault *fault)
{
    const struct decided_by *right = &fault->right, *wrong = &fault->wrong;
    if (has_gone(wrong->rule.line) || has_gone(wrong->candidate.line))
        return true;
    mender->obstacle = OUTRANKED;
    const struct line *involved[] = {wrong->rule.line, right->rule.line, right->candidate.line};
    for (size_t i = 0; right->rule.line && i < COUNT_OF(involved); i++)
        if (supply_team(mender, team_of(mender, involved[i]), fault))
            return true;
    return drop_guard(mender, wrong->rule.line, fault) ||
           drop_guard(mender, wrong->candidate.line, fault);
}

const char *fault_text(struct arena *arena, const struct fault *fault)
{
    struct buf out = {arena};
    struct str value = fault->event.value;
    buf_printf(&out, "a %s", event_title(fault->event.type));
    if (holds_opaque_tokens(value))
        buf_printf(&out, " that matches %s", opaque_lines_text(arena, value).ptr);
    else if (value.len)
        buf_printf(&out, " whose value holds '%.*s'", STR_ARG(value));
    buf_printf(&out, " gets %s from %s, and not %s from %s", action_name(fault->wrong.action),
               line_name(arena, fault->wrong.rule.line), action_name(fault->right.action),
               line_name(arena, fault->right.rule.line));
    if (fault->reading)
        buf_printf(&out, ", under the reading %s", reading_text(arena, fault->reading).ptr);
    return buf_str(&out).ptr;
}

static void refuse(struct mender *mender, const struct fault *fault)
{
    struct arena *arena = mender->arena;
    struct diags *diags = mender->diags;
    const struct line *line =
        fault->right.rule.line ? fault->right.rule.line : fault->wrong.rule.line;
    diag_add(diags, SEVERITY_ERROR, line ? line->rule.loc : NO_LOCATION, "cannot-refresh",
             "no guard can mend this: %s", fault_text(arena, fault))
        ->witness = str_copy(diags->arena, fault->event.key);
    VEC_EACH (const struct setback, setback, &mender->setbacks) {
        if (!line || !str_eq(setback->guard->note.original, line->rule.text))
            continue;
        diag_add(diags, SEVERITY_NOTE, line->rule.loc, "cannot-refresh", "with the guard %s, %s",
                 line_name(arena, setback->guard), fault_text(arena, &setback->fault))
            ->witness = str_copy(diags->arena, setback->fault.event.key);
        mender->obstacle = setback->obstacle;
        mender->obstructed = setback->obstructed;
        break;
    }
    const char *name = line_name(arena, mender->obstructed);
    switch (mender->obstacle) {
    case PRINTED:
        diag_set_fix(diags,
                     mender->obstructed->rule.is_stand_in
                         ? "a copy of %s is needed, which may print any line: write its lines out, "
                           "take the product back with rollback, or --accept as-rendered"
                         : "a copy of %s is needed, but its text comes from the chart's values: "
                           "write that line out, or ship the product's rules as a chart",
                     name);
        break;
    case CONDITIONAL:
        diag_set_fix(diags,
                     "a copy of %s is needed, but that line is conditional: fix its switches "
                     "with --assume, or ship the product's rules as a chart",
                     name);
        break;
    case NOT_A_FILE:
        diag_set_fix(diags, "%s must change: give that ConfigMap's own file as a SOURCE", name);
        break;
    case NOT_OWN_KEYS:
        diag_set_fix(diags,
                     "a copy of %s would replicate keys that are not the product's: narrow "
                     "one of the two lines, or move the product's back to the baseline",
                     name);
        break;
    case OUTRANKED:
        diag_set_fix(diags,
                     "narrow one of the two lines, or change the weight of one of their layers");
        break;
    }
}

static bool is_safe(struct mender *mender, struct str prefix)
{
    struct arena scratch = {0};
    struct fault_search search = {.prefix = prefix, .first_only = true};
    faults_find(&search, &scratch, mender->edit, mender->layers, mender->diags);
    arena_release(&scratch);
    return search.result == PROOF_SAME;
}

static bool is_filter_of_twin(struct mender *mender, const struct line *line)
{
    return line->rule.kind == KIND_IGNORE_KVS &&
           file_layer_find_line(line->home, twin_of(mender, line));
}

/* Older guards are not questioned: they may serve a site that is still part-way through its
 * rollout. */
static bool drop_needless_guards(struct mender *mender)
{
    bool dropped = false;
    for (size_t i = mender->added.count; i-- > 0;) {
        const struct line *guard = mender->added.items[i];
        size_t place = is_filter_of_twin(mender, guard) ? SIZE_MAX : take_out(guard);
        if (place == SIZE_MAX)
            continue;
        if (is_safe(mender, guard->rule.key))
            dropped = true;
        else
            put_back(guard, place);
    }
    return dropped;
}

static int compare_guards(const void *left, const void *right)
{
    const struct line *a = *(const struct line *const *)left,
                      *b = *(const struct line *const *)right;
    int order = layer_compare(a->home->layer, b->home->layer);
    order = order ? order : COMPARE(a->rule.kind, b->rule.kind);
    order = order ? order : str_compare(a->note.original, b->note.original);
    return order ? order : str_compare(a->rule.key, b->rule.key);
}

/* Tries one wider copy in place of two narrowed copies of a line that replicates nothing. */
static const struct line *merge(struct mender *mender, const struct line *a, const struct line *b)
{
    struct line original = *a;
    struct diags unheard = {mender->arena};
    if (a->home != b->home || a->printed || b->printed || a->rule.kind != b->rule.kind ||
        kinds[a->rule.kind].role == ROLE_CANDIDATE || !str_eq(a->note.original, b->note.original) ||
        has_gone(a) || has_gone(b) || is_filter_of_twin(mender, a) ||
        is_filter_of_twin(mender, b) ||
        rule_parse(&original.rule, mender->arena, a->rule.kind, a->note.original, a->rule.loc,
                   mender->edit->kvs_separator, &unheard) < 0)
        return NULL;
    struct printed shared =
        printed_common((struct printed){a->rule.key}, (struct printed){b->rule.key});
    const struct line *wider = guard_of(mender, a->home, &original, shared);
    size_t a_place = take_out(a), b_place = take_out(b);
    if (!file_layer_find_line(a->home, wider)) {
        VEC_PUSH(mender->arena, &a->home->lines, wider);
        if (is_safe(mender, wider->rule.key))
            return wider;
        take_out(wider);
    }
    put_back(b, b_place);
    put_back(a, a_place);
    return NULL;
}

static void trim(struct mender *mender)
{
    while (drop_needless_guards(mender))
        continue;
    file_line_vec live = {0};
    VEC_EACH (const struct line *const, guard, &mender->added)
        if (!has_gone(*guard))
            VEC_PUSH(mender->arena, &live, *guard);
    VEC_SORT(&live, compare_guards);
    for (size_t i = 1; i < live.count; i++) {
        const struct line *wider = merge(mender, live.items[i - 1], live.items[i]);
        if (wider)
            live.items[i] = wider;
    }
}

/* A fault that nothing mends may still go when the others are mended. */
static bool mend_some(struct mender *mender, const fault_vec *faults)
{
    bool mended = false;
    mender->settled_count = mender->tried.keys.count;
    VEC_EACH (const struct fault, fault, faults)
        mended |= mend(mender, fault);
    if (mended)
        return true;
    const struct fault *plainest = faults->items;
    VEC_EACH (const struct fault, fault, faults)
        if (fault->reading < plainest->reading)
            plainest = fault;
    mend(mender, plainest);
    refuse(mender, plainest);
    return false;
}

enum proof_result mend_layers(file_layer_vec *refreshed, struct arena *arena,
                              const struct refresh_edit *edit, struct diags *diags)
{
    struct mender mender = {.arena = arena,
                            .edit = edit,
                            .diags = diags,
                            .layers = refreshed,
                            .team_names = {arena},
                            .tried = {arena}};
    *refreshed = (file_layer_vec){0};
    form_teams(&mender);
    drop_stale_guards(&mender);
    struct fault_search search;
    do {
        search = (struct fault_search){0};
        faults_find(&search, arena, edit, refreshed, diags);
    } while (search.result == PROOF_DIFFERENT && mend_some(&mender, &search.faults));

    if (search.result == PROOF_SAME)
        trim(&mender);
    if (search.result == PROOF_UNDECIDED) {
        diag_error(diags, NO_LOCATION, "budget-exhausted",
                   "the budget ran out on keys under '%.*s', so nothing is proved",
                   STR_ARG(search.open_prefix));
        diag_set_fix(diags, "simplify the patterns there, or raise --budget");
    }
    return search.result;
}
