/* The prover compares two rule sets, and this question has five. So all five are placed on one
 * side of a problem, and each region's matches are sorted into worlds before they are judged. */
#include "commands/refresh/faults.h"

#include "prove/problem_builder.h"
#include "prove/walk.h"

enum world {
    MODEL_BEFORE,
    MODEL_AFTER,
    LAYERS_BEFORE,
    LAYERS_AFTER, /* as the edit leaves them, less their stale guards */
    REFRESHED,
    WORLD_COUNT
};

/* Bits that say which of the three lists of layers have a line. */
enum { IN_BEFORE = 1, IN_AFTER = 2, IN_REFRESHED = 4, IN_ALL = 7 };

struct origin {
    const struct line *line;
    enum world world;
    bool is_new_filter;
};

struct finder {
    struct fault_search *search;
    struct arena *arena; /* for the answers */
    struct problem *problem;
    struct intern switches; /* numbered as the problem's variables */
    struct intern identities;
    VEC(unsigned) presence;     /* for each of those */
    VEC(struct origin) origins; /* by serial */
    struct intern pairs;
};

const struct rule_table *layers_originals(struct arena *arena, const file_layer_vec *layers)
{
    struct rule_table *originals = rule_table_create(arena);
    VEC_EACH (struct file_layer *const, file_layer, layers)
        VEC_EACH (const struct line *const, line, &(*file_layer)->lines)
            if (!line_is_guard(*line))
                rule_table_add(originals, &(*line)->rule, 0);
    return originals;
}

bool guard_is_stale(const struct line *line, const file_layer_vec *layers,
                    const struct rule_table *originals)
{
    return line_is_guard(line) && guard_note_original_in(originals, &line->note) == INTERN_ABSENT &&
           file_layer_find(layers, line->note.home);
}

static bool is_in_reach(const struct finder *finder, const struct line *line)
{
    struct str prefix = finder->search->prefix, key = line->rule.key;
    return str_starts(key, prefix) || str_starts(prefix, key);
}

static unsigned *presence_of(struct finder *finder, const struct line *line)
{
    struct arena *arena = finder->problem->arena;
    size_t number = intern_add(&finder->identities, file_line_identity(arena, line), NULL);
    if (number == finder->presence.count)
        VEC_PUSH(arena, &finder->presence, 0);
    return &finder->presence.items[number];
}

static void survey(struct finder *finder, const file_layer_vec *layers, unsigned bit)
{
    VEC_EACH (struct file_layer *const, file_layer, layers) {
        VEC_EACH (const struct line *const, line, &(*file_layer)->lines) {
            if (!is_in_reach(finder, *line))
                continue;
            *presence_of(finder, *line) |= bit;
            VEC_EACH (const struct line_test, test, &(*line)->tests)
                if (intern_add(&finder->switches, test->name, NULL) ==
                    finder->problem->variables.count)
                    problem_add_variable(finder->problem, 0);
        }
    }
}

static void place_line(struct finder *finder, const struct placed_layer *placed,
                       const struct line *line, enum world world, bool all_changed)
{
    if (!is_in_reach(finder, line))
        return;
    struct arena *arena = finder->problem->arena;
    condition when = {0};
    VEC_EACH (const struct line_test, test, &line->tests)
        VEC_PUSH(arena, &when,
                 (struct variable_test){intern_find(&finder->switches, test->name), test->wanted});
    unsigned presence = *presence_of(finder, line);
    bool is_new_filter = world == MODEL_AFTER && !(presence & IN_BEFORE) &&
                         kinds[line->rule.kind].role == ROLE_FILTER;
    VEC_PUSH(arena, &finder->origins,
             (struct origin){.line = line, .world = world, .is_new_filter = is_new_filter});
    /* Where only common lines match, the edit and the refresh both leave everything as it was. */
    problem_place(finder->problem, placed, &line->rule, when, all_changed || presence != IN_ALL);
}

static void place_layers(struct finder *finder, const file_layer_vec *layers, enum world world)
{
    const struct rule_table *originals =
        world == LAYERS_AFTER ? layers_originals(finder->problem->arena, layers) : NULL;
    VEC_EACH (struct file_layer *const, file_layer, layers) {
        const struct placed_layer *placed =
            problem_add_layer(finder->problem, (*file_layer)->layer, AFTER);
        VEC_EACH (const struct line *const, line, &(*file_layer)->lines)
            if (!originals || !guard_is_stale(*line, layers, originals))
                place_line(finder, placed, *line, world, false);
    }
}

/* A guard whose original's layer was not given has to stand in for that original. */
static void place_model(struct finder *finder, const file_layer_vec *layers, enum world world,
                        bool baseline_moved)
{
    struct problem *problem = finder->problem;
    const struct placed_layer *baseline =
        problem_add_layer(problem, file_layer_baseline(layers)->layer, AFTER);
    VEC_EACH (struct file_layer *const, each, layers) {
        const struct file_layer *file_layer = *each;
        bool unsplit = file_layer->migrated || file_layer->layer->is_baseline;
        const struct placed_layer *placed =
            unsplit ? baseline : problem_add_layer(problem, file_layer->layer, AFTER);
        VEC_EACH (const struct line *const, line, &file_layer->lines)
            if (!line_is_guard(*line) || !file_layer_find(layers, (*line)->note.home))
                place_line(finder, placed, *line, world, baseline_moved);
    }
}

static struct matched_line matched(const struct finder *finder, const struct placed_rule *placed)
{
    if (!placed)
        return (struct matched_line){0};
    return (struct matched_line){finder->origins.items[placed->serial].line,
                                 str_copy(finder->arena, placed->start)};
}

static struct decided_by decided_by(const struct finder *finder, const struct decision *decision)
{
    return (struct decided_by){.rule = matched(finder, decision->rule),
                               .candidate = matched(finder, decision->candidate),
                               .action = decision->action};
}

static void add_pair(struct finder *finder, fault_vec *faults, struct region *region,
                     const struct decision *right, const struct decision *wrong)
{
    const void *pair[] = {faults, right->rule, right->candidate, wrong->rule, wrong->candidate};
    struct str identity = INTERN_KEY(pair, COUNT_OF(pair));
    struct witness witness;
    if (intern_find(&finder->pairs, identity) != INTERN_ABSENT ||
        !region_witness(&witness, finder->arena, region, wrong->when))
        return;
    intern_add(&finder->pairs, identity, NULL);
    VEC_PUSH(finder->arena, faults,
             (struct fault){.event = witness.event,
                            .reading = witness.reading,
                            .right = decided_by(finder, right),
                            .wrong = decided_by(finder, wrong)});
}

/* A filter's decision names one of the candidates that it overrules, which need not be the one at
 * hand. Taking the candidates one by one makes it so. */
static decision_vec decisions_of(struct region *region, match_vec matches, formula within)
{
    decision_vec all = {0};
    for (size_t i = 0; i <= matches.count && within != NEVER; i++) {
        if (i < matches.count && kinds[matches.items[i].placed->rule->kind].role != ROLE_CANDIDATE)
            continue;
        formula part =
            i < matches.count ? bdd_and(region->bdd, within, matches.items[i].when) : within;
        within = bdd_and_not(region->bdd, within, part);
        decision_vec some = region_decisions_among(region, matches, part);
        VEC_EACH (const struct decision, decision, &some)
            VEC_PUSH(region->scratch, &all, *decision);
    }
    return all;
}

static void add_pairs(struct finder *finder, fault_vec *faults, struct region *region,
                      match_vec right, match_vec refreshed, formula within)
{
    decision_vec rights = decisions_of(region, right, within);
    VEC_EACH (const struct decision, expected, &rights) {
        decision_vec wrongs = decisions_of(region, refreshed, expected->when);
        VEC_EACH (const struct decision, actual, &wrongs)
            if (!finder->search->first_only || !faults->count)
                add_pair(finder, faults, region, expected, actual);
    }
}

static bool search_region(struct region *region, void *context)
{
    struct finder *finder = context;
    struct fault_search *search = finder->search;
    struct bdd *bdd = region->bdd;
    match_vec matches[WORLD_COUNT] = {0};
    formula replicates[WORLD_COUNT], newly_filtered = NEVER;
    VEC_EACH (const struct match, match, &region->matches) {
        struct origin origin = finder->origins.items[match->placed->serial];
        VEC_PUSH(region->scratch, &matches[origin.world], *match);
        if (origin.is_new_filter)
            newly_filtered = bdd_or(bdd, newly_filtered, match->when);
    }
    for (enum world world = 0; world < WORLD_COUNT; world++) {
        struct region alone = *region;
        alone.matches = matches[world];
        replicates[world] = region_outcome(&alone, AFTER).replicates;
    }

    formula departs =
        bdd_and(bdd, bdd_differ(bdd, replicates[LAYERS_BEFORE], replicates[MODEL_BEFORE]),
                bdd_differ(bdd, replicates[LAYERS_AFTER], replicates[MODEL_AFTER]));
    formula override = bdd_and_not(
        bdd, departs, bdd_differ(bdd, replicates[MODEL_BEFORE], replicates[MODEL_AFTER]));
    formula unlike_model = bdd_differ(bdd, replicates[REFRESHED], replicates[MODEL_AFTER]);
    formula lost = bdd_and_not(bdd, override, bdd_or(bdd, unlike_model, newly_filtered));
    add_pairs(finder, &search->faults, region, matches[MODEL_AFTER], matches[REFRESHED],
              bdd_and_not(bdd, unlike_model, override));
    add_pairs(finder, &search->faults, region, matches[LAYERS_AFTER], matches[REFRESHED], lost);
    if (search->list_overrides)
        add_pairs(finder, &search->overrides, region, matches[MODEL_AFTER], matches[REFRESHED],
                  bdd_and(bdd, unlike_model, override));
    return !search->first_only || !search->faults.count;
}

static void note_open_region(const struct region *region, void *context)
{
    struct finder *finder = context;
    if (!finder->search->open_prefix.ptr)
        finder->search->open_prefix = str_copy(finder->arena, region->key);
}

void faults_find(struct fault_search *search, struct arena *arena, const struct refresh_edit *edit,
                 const file_layer_vec *refreshed, struct diags *diags)
{
    struct arena scratch = {0};
    struct finder finder = {
        .search = search,
        .arena = arena,
        .problem = problem_create(&scratch, EVERY_READING, edit->budget, diags),
        .switches = {&scratch},
        .identities = {&scratch},
        .pairs = {&scratch},
    };
    bool baseline_moved = layer_compare(file_layer_baseline(&edit->before)->layer,
                                        file_layer_baseline(&edit->after)->layer) != 0;
    survey(&finder, &edit->before, IN_BEFORE);
    survey(&finder, &edit->after, IN_AFTER);
    survey(&finder, refreshed, IN_REFRESHED);
    place_model(&finder, &edit->before, MODEL_BEFORE, baseline_moved);
    place_model(&finder, &edit->after, MODEL_AFTER, baseline_moved);
    place_layers(&finder, &edit->before, LAYERS_BEFORE);
    place_layers(&finder, &edit->after, LAYERS_AFTER);
    place_layers(&finder, refreshed, REFRESHED);

    size_t undecided = walk_keys_under(finder.problem, search->prefix,
                                       &(struct walk){.ask = search_region,
                                                      .give_up = note_open_region,
                                                      .context = &finder,
                                                      .changed_only = true});
    search->result = search->faults.count ? PROOF_DIFFERENT
                     : undecided          ? PROOF_UNDECIDED
                                          : PROOF_SAME;
    arena_release(&scratch);
}
