#include "commands/diff/diff.h"

#include "load/baseline.h"
#include "load/deployment.h"
#include "plan/chart_comparison.h"
#include "sites/dumps.h"

static enum exit_status worse(enum exit_status a, enum exit_status b)
{
    return a > b ? a : b;
}

static bool same_separator(const struct loaded *a, const struct loaded *b)
{
    return !a->set.layers.count || !b->set.layers.count ||
           str_eq(a->kvs_separator, b->kvs_separator);
}

/* Reads all three inputs even after an error, so that one run reports everything. doubts gets
 * what would keep "same" from being known. */
static enum exit_status load_sides(struct loaded sides[SIDE_COUNT], struct arena *arena,
                                   const struct diff_request *request, struct diags *doubts,
                                   struct diags *diags)
{
    struct loaded shared = {0};
    struct input_options input = request->input;
    input.reading = NULL;
    enum exit_status status = request->with.count
                                  ? load_sources(&shared, arena, &input, &request->with, diags)
                                  : STATUS_OK;
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        const char *source = request->sides[side];
        status = worse(status, load_sources_or_none(&sides[side], arena, &input,
                                                    &(argument_vec){&source, 1}, diags));
    }
    if (status != STATUS_OK)
        return status;

    if (!same_separator(&sides[BEFORE], &sides[AFTER]) ||
        !same_separator(&shared, &sides[BEFORE]) || !same_separator(&shared, &sides[AFTER])) {
        diag_error(
            diags, NO_LOCATION, "separator-mismatch",
            "a snapshot.json has another kvs separator than the other sources are read with");
        diag_fix(diags, "name the snapshot's with --kvs-separator");
        return STATUS_BAD_INPUT;
    }
    if (!sides[BEFORE].set.layers.count && !sides[AFTER].set.layers.count) {
        diag_error(diags, NO_LOCATION, "no-sources", "neither %s nor %s holds a source",
                   request->sides[BEFORE], request->sides[AFTER]);
        diag_fix(diags, "check the paths, and the label " LABEL_ENABLED ": \"true\"");
        return STATUS_BAD_INPUT;
    }
    /* The new side is not in force yet, whatever status it was copied with. */
    const struct loaded *in_force[] = {&shared, &sides[BEFORE]};
    for (size_t i = 0; i < COUNT_OF(in_force); i++) {
        warn_of_other_versions(arena, in_force[i], &input, doubts);
        require_namespaces(&in_force[i]->sources, doubts);
    }
    diags_raise(doubts, 0, "unknown-layer");
    require_namespaces(&sides[AFTER].sources, doubts);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        if (!sides[side].set.layers.count)
            diag_warning(diags, NO_LOCATION, "no-sources",
                         "%s holds no source, so it counts as no rules", request->sides[side]);
        sides[side].set = ruleset_merge(arena, &shared.set, &sides[side].set);
    }
    return STATUS_OK;
}

static int choose_reading(unsigned *reading, const char *names, struct diags *diags)
{
    *reading = EVERY_READING;
    return !names || str_is(str_of(names), "all") ? 0
                                                  : reading_parse(reading, str_of(names), diags);
}

static void add_remarks(const struct diff *diff, struct diags *diags)
{
    if (diff->silence_differs && diff->result == PROOF_DIFFERENT) {
        diag_note(
            diags, NO_LOCATION, "silent-layers",
            "the baseline is not among the layers, so an ignore and no match count as different");
        diag_fix(diags, "add --with BASELINE to compare what is really replicated");
    }
    size_t count = diff->open_prefixes.count;
    if (count) {
        diag_warning(diags, NO_LOCATION, "budget-exhausted",
                     "the budget ran out on %zu %s, first on keys under '%.*s'", count,
                     plural(count, "question", "questions"), STR_ARG(diff->open_prefixes.items[0]));
        diag_fix(diags, "simplify the patterns there, or raise --budget");
    }
}

/* Without the baseline, "same" needs to hold wherever that is asked: before any of the layers. */
static void check_order(const struct ruleset sets[SIDE_COUNT], struct arena *arena,
                        const struct diff_request *request, unsigned reading, struct diags *diags)
{
    struct ruleset all = ruleset_merge(arena, &sets[BEFORE], &(struct ruleset){0});
    VEC_EACH (const struct layer *const, layer, &sets[AFTER].layers)
        VEC_PUSH(arena, &all.layers, *layer);
    struct str name = baseline_id_or_default(str_of(request->input.baseline)), ns;
    str_next(&ns, &name, '/');
    unsettled_vec anything = {0};
    layers_add_anything(&anything, arena, ns, name, &all);
    for (size_t i = 0; i < anything.count; i++) {
        struct ruleset with[SIDE_COUNT];
        for (enum side side = 0; side < SIDE_COUNT; side++)
            with[side] = ruleset_merge(arena, &sets[side],
                                       &(struct ruleset){{&anything.items[i].instead, 1}});
        if (diff_rulesets(arena, &with[BEFORE], &with[AFTER], reading, request->budget, diags)
                .result == PROOF_SAME)
            continue;
        diag_risk(diags, NO_LOCATION, "no-baseline",
                  "rules change their place among the layers, and the baseline is not given, which "
                  "may be asked in between");
        diag_set_fix(diags, "add --with BASELINE");
        return;
    }
}

/* A product's chart is rendered once, so an edit under a switch that is off would not show. */
static void check_conditions(const struct loaded sides[SIDE_COUNT], struct arena *arena,
                             struct diags *diags)
{
    struct str before = str_join(arena, &sides[BEFORE].conditional_rules, "\n"),
               after = str_join(arena, &sides[AFTER].conditional_rules, "\n");
    if (!before.len || !after.len || str_eq(before, after))
        return;
    diag_risk(diags, NO_LOCATION, "as-rendered",
              "the charts act alike with the values given, but a template with conditions differs");
    diag_set_fix(diags, "run this with each site's values, and --accept as-rendered");
}

/* Two charts that render alike here may still differ on a site with other values. */
static enum exit_status compare_settings(struct diff *diff, struct ruleset sets[SIDE_COUNT],
                                         const struct loaded sides[SIDE_COUNT], struct arena *arena,
                                         const struct diff_request *request, unsigned reading,
                                         struct diags *diags)
{
    struct chart charts[SIDE_COUNT];
    bool is_one_sites = false;
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        struct diags found = diags_aside(diags); /* the first reading has given the warnings */
        if (!sides[side].baseline_chart ||
            str_starts(str_of(request->sides[side]), STR(SITE_PREFIX)))
            return STATUS_OK;
        enum exit_status status = baseline_read_argument(&charts[side], arena, &request->input,
                                                         sides[side].baseline_chart, &found);
        if (status != STATUS_OK) {
            diags_append(diags, &found);
            return status;
        }
        VEC_EACH (const struct layer *const, layer, &sets[side].layers)
            is_one_sites |= (*layer)->uses_values;
    }

    struct chart_comparison all =
        charts_compare(arena, charts, sets, reading, request->budget, diags);
    if (all.result == PROOF_DIFFERENT && !is_one_sites) {
        memcpy(sets, all.sets, sizeof all.sets);
        *diff = diff_rulesets(arena, &sets[BEFORE], &sets[AFTER], reading, request->budget, diags);
        diag_note(diags, NO_LOCATION, "other-setting",
                  "the charts act alike with the values given, but not on a site with %s",
                  all.cause.ptr);
    } else if (all.result != PROOF_SAME) {
        diff->result = PROOF_UNDECIDED;
        diag_warning(diags, NO_LOCATION, "other-setting",
                     "the charts act alike with the values given, but it is not known that they do "
                     "on every site: %s%s",
                     all.result == PROOF_DIFFERENT
                         ? "another layer depends on the values too, and was not rendered for "
                         : "",
                     all.cause.ptr);
        diag_set_fix(diags, "run this with each site's values, --assume for its switches, and "
                            "--accept as-rendered");
    }
    return STATUS_OK;
}

static enum exit_status compare_sides(struct diff *diff, struct ruleset sets[SIDE_COUNT],
                                      struct str *kvs_separator, struct arena *arena,
                                      const struct diff_request *request, unsigned reading,
                                      struct diags *diags)
{
    struct loaded sides[SIDE_COUNT];
    struct diags doubts = diags_aside(diags);
    enum exit_status status = load_sides(sides, arena, request, &doubts, diags);
    if (status != STATUS_OK)
        return status;
    sets[BEFORE] = sides[BEFORE].set;
    sets[AFTER] = sides[AFTER].set;
    *kvs_separator = sides[AFTER].kvs_separator;
    *diff = diff_rulesets(arena, &sets[BEFORE], &sets[AFTER], reading, request->budget, diags);
    if (diff->result == PROOF_SAME && diff->silence_differs)
        check_order(sets, arena, request, reading, &doubts);
    if (diff->result == PROOF_SAME)
        check_conditions(sides, arena, &doubts);
    if (diags_append(diags, &doubts) < 0 && diff->result == PROOF_SAME)
        diff->result = PROOF_UNDECIDED;
    return diff->result == PROOF_SAME
               ? compare_settings(diff, sets, sides, arena, request, reading, diags)
               : STATUS_OK;
}

enum exit_status diff_sources(struct diff_report *out, struct arena *arena,
                              const struct diff_request *request, struct diags *diags)
{
    struct ruleset sets[SIDE_COUNT];
    struct str kvs_separator;
    struct diff *diff = ARENA_NEW(arena, struct diff);
    *out = (struct diff_report){0};
    if (choose_reading(&out->reading, request->input.reading, diags) < 0)
        return STATUS_BAD_INPUT;
    enum exit_status status =
        request->applied.count
            ? diff_apply(sets, &kvs_separator, arena, request, out->reading, diags)
            : compare_sides(diff, sets, &kvs_separator, arena, request, out->reading, diags);
    if (status != STATUS_OK) {
        out->diff = status == STATUS_UNDECIDED ? diff : NULL;
        return status;
    }
    if (request->applied.count)
        *diff =
            diff_rulesets(arena, &sets[BEFORE], &sets[AFTER], out->reading, request->budget, diags);
    if (request->keys && diff->result != PROOF_UNDECIDED &&
        touched_keys_count(&out->touched, arena, diff, sets, kvs_separator, request->keys, diags) <
            0)
        return STATUS_BAD_INPUT;
    add_remarks(diff, diags);
    out->diff = diff;
    if (diff->result == PROOF_UNDECIDED)
        return STATUS_UNDECIDED;
    return diff->result == PROOF_SAME ? STATUS_OK : STATUS_FINDING;
}
