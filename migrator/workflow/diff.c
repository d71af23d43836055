#include "workflow/diff.h"

#include "load/baseline.h"
#include "load/dumps.h"
#include "plan/chart_comparison.h"

static enum exit_status worse(enum exit_status a, enum exit_status b)
{
    return a > b ? a : b;
}

static bool same_separator(const struct loaded *a, const struct loaded *b)
{
    return !a->set.layers.count || !b->set.layers.count ||
           str_eq(a->kvs_separator, b->kvs_separator);
}

/* Reads all three inputs even after an error, so that one run reports everything. */
static enum exit_status load_sides(struct loaded sides[SIDE_COUNT], struct arena *arena,
                                   const struct diff_request *request, struct diags *diags)
{
    struct loaded shared = {0};
    struct input_options input = request->input;
    if (str_is(str_of(input.reading), "all"))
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
    warn_of_other_versions(arena, &shared, &input, diags);
    warn_of_other_versions(arena, &sides[BEFORE], &input, diags);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        if (!sides[side].set.layers.count)
            diag_warning(diags, NO_LOCATION, "no-sources",
                         "%s holds no source, so it counts as no rules", request->sides[side]);
        sides[side].set = ruleset_merge(arena, &shared.set, &sides[side].set);
    }
    return STATUS_OK;
}

static int choose_reading(unsigned *reading, const struct loaded sides[SIDE_COUNT],
                          const char *names, struct diags *diags)
{
    *reading = str_is(str_of(names), "all") ? EVERY_READING : sides[AFTER].reading;
    if (names || sides[BEFORE].reading == sides[AFTER].reading)
        return 0;
    diag_error(diags, NO_LOCATION, "reading-conflict",
               "the sides were compiled under the readings %s and %s",
               reading_text(diags->arena, sides[BEFORE].reading).ptr,
               reading_text(diags->arena, sides[AFTER].reading).ptr);
    return diag_fix(diags, "say with --reading under which to compare their rules");
}

static void add_remarks(const struct diff *diff, struct diags *diags)
{
    if (diff->silence_differs) {
        diag_note(diags, NO_LOCATION, "no-baseline",
                  "the baseline is not among the layers, so an ignore and no match count as "
                  "different, and the order against other layers is not checked");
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

/* Only its rendering, configmap.yaml, was compared, so an edit to a chart leaves the answer open.
 */
static void heed_unread_charts(struct diff *diff, const struct loaded sides[SIDE_COUNT],
                               struct diags *diags)
{
    VEC_EACH (const struct unread_chart, before, &sides[BEFORE].unread_charts) {
        VEC_EACH (const struct unread_chart, after, &sides[AFTER].unread_charts) {
            if (!str_eq(before->place, after->place) || str_eq(before->content, after->content))
                continue;
            diag_warning(diags, NO_LOCATION, "chart-changed",
                         "the chart in '%.*s' has changed, but only the configmap.yaml beside it "
                         "was compared",
                         STR_ARG(after->place));
            diag_set_fix(
                diags,
                "compare what 'helm template' prints for each side, with each site's values");
            if (diff->result == PROOF_SAME)
                diff->result = PROOF_UNDECIDED;
        }
    }
}

/* Two charts that render alike here may still differ on a site with other values. */
static enum exit_status compare_settings(struct diff *diff, struct ruleset sets[SIDE_COUNT],
                                         struct arena *arena, const struct diff_request *request,
                                         unsigned reading, struct diags *diags)
{
    struct chart charts[SIDE_COUNT];
    bool is_one_sites = false;
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        struct diags found = {arena}; /* the first reading has given the warnings */
        if (!str_starts(str_of(request->sides[side]), STR(CHART_PREFIX)))
            return STATUS_OK;
        enum exit_status status = baseline_read_argument(&charts[side], arena, &request->input,
                                                         request->sides[side], &found);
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

enum exit_status diff_sources(struct diff_report *out, struct arena *arena,
                              const struct diff_request *request, struct diags *diags)
{
    struct loaded sides[SIDE_COUNT];
    *out = (struct diff_report){0};
    enum exit_status status = load_sides(sides, arena, request, diags);
    if (status != STATUS_OK)
        return status;
    if (choose_reading(&out->reading, sides, request->input.reading, diags) < 0)
        return STATUS_BAD_INPUT;

    struct ruleset sets[SIDE_COUNT] = {sides[BEFORE].set, sides[AFTER].set};
    struct diff *diff = ARENA_NEW(arena, struct diff);
    *diff = diff_rulesets(arena, &sets[BEFORE], &sets[AFTER], out->reading, request->budget, diags);
    if (diff->result == PROOF_SAME &&
        (status = compare_settings(diff, sets, arena, request, out->reading, diags)) != STATUS_OK)
        return status;
    if (request->keys && touched_keys_count(&out->touched, arena, diff, sets,
                                            sides[AFTER].kvs_separator, request->keys, diags) < 0)
        return STATUS_BAD_INPUT;
    add_remarks(diff, diags);
    heed_unread_charts(diff, sides, diags);
    out->diff = diff;
    if (diff->result == PROOF_UNDECIDED)
        return STATUS_UNDECIDED;
    return diff->result == PROOF_SAME ? STATUS_OK : STATUS_FINDING;
}
