#include "commands/migrate/known_findings.h"

#include "base/file.h"
#include "emit/manifests.h"
#include "lint/lint.h"
#include "lint/subjects.h"
#include "plan/verify.h"
#include "rules/marks.h"

struct finder {
    struct arena *arena, *scratch;
    struct str kvs_separator;
    source_vec sources;                      /* of all products */
    VEC(struct planned_configmap *) planned; /* for each of those */
    struct intern recorded;
    struct pattern_store *patterns;
    struct diags *diags;
    bool is_end_state;
};

/* A line of an earlier round is its team's by now. */
static bool is_new(const struct planned_configmap *configmap, const struct rule *rule)
{
    if (!rule)
        return true;
    VEC_EACH (const struct chart_entry, line, &configmap->carried)
        if (line->rule.kind == rule->kind && str_eq(line->rule.text, rule->text))
            return false;
    return true;
}

static void record(struct finder *finder, const struct lint_subject *subject,
                   const struct diag *diag)
{
    struct planned_configmap *configmap =
        finder->planned.items[subject->source - finder->sources.items];
    struct str line = known_line(finder->arena, diag->code, subject->rule);
    bool added;
    intern_add(&finder->recorded,
               str_printf(finder->scratch, "%s %s", subject->source->id.ptr, line.ptr), &added);
    if (added && is_new(configmap, subject->rule))
        VEC_PUSH(finder->arena, &configmap->known,
                 (struct known_finding){.code = str_slice(line, 0, strlen(diag->code)),
                                        .rule = str_trim(str_from(line, strlen(diag->code))),
                                        .in_end_state = finder->is_end_state});
}

static int lint_sources(struct finder *finder, const source_vec *sources, const struct ruleset *set)
{
    struct arena arena = {0};
    struct diags findings = {&arena};
    struct lint_input input = {.sources = sources,
                               .set = set,
                               .kvs_separator = finder->kvs_separator,
                               .spare_baseline = true,
                               .patterns = finder->patterns};
    for (enum lint_id id = 0; id < LINT_COUNT; id++)
        input.disabled[id] = lints[id].severity == SEVERITY_NOTE;
    input.disabled[LINT_BYPASSED_BASELINE] = true; /* the plan's proof rules it out */
    int status = lint_run(&input, &findings);
    subject_vec subjects = findings.list.count ? subjects_of(&arena, sources) : (subject_vec){0};
    VEC_EACH (const struct diag, diag, &findings.list) {
        const struct lint_subject *subject = subject_at(&subjects, diag->loc);
        if (subject && diag->severity == SEVERITY_WARNING)
            record(finder, subject, diag);
    }
    if (status < 0)
        diags_append(finder->diags, &findings);
    arena_release(&arena);
    return status;
}

/* A team's pull request is checked against the baseline before its clean-up, and with a site's
 * values, which may switch any line on. */
static int lint_before_cleanup(struct finder *finder, const struct migration *migration,
                               bool all_on)
{
    struct arena *arena = finder->scratch;
    struct migration copy = *migration;
    bool was_off = false;
    VEC_UNSHARE(arena, &copy.entries);
    VEC_EACH (struct entry, entry, &copy.entries) {
        was_off |= !entry->line.active;
        entry->line.active |= all_on;
    }
    if (all_on && !was_off)
        return 0;
    finder->sources = (source_vec){0};
    VEC_EACH (const struct product, product, &copy.products) {
        source_vec own = {0};
        const char *file = path_join(arena, product->name.ptr, "configmap.yaml");
        if (product->configmaps.count &&
            verify_read_sources(&own, arena, emit_configmaps(arena, &copy, product), file,
                                finder->kvs_separator, finder->diags) < 0)
            return -1;
        VEC_EACH (const struct source, source, &own)
            VEC_PUSH(arena, &finder->sources, *source);
    }
    struct chart chart = migration_chart(arena, &copy);
    const struct layer *baseline = chart_layer(arena, &chart);
    struct ruleset set = sources_in_force(arena, &finder->sources);
    if (!kvs_is_opaque(finder->kvs_separator))
        layer_split_kvs(&baseline, arena, finder->kvs_separator);
    ruleset_put(&set, arena, baseline);
    return lint_sources(finder, &finder->sources, &set);
}

int find_known_findings(struct migration *migration, struct arena *arena,
                        const source_vec *manifests, const struct ruleset *end_state,
                        struct str kvs_separator, struct pattern_store *patterns,
                        struct diags *diags)
{
    struct arena scratch = {0};
    struct finder finder = {.arena = arena,
                            .scratch = &scratch,
                            .kvs_separator = kvs_separator,
                            .recorded = {&scratch},
                            .patterns = patterns,
                            .diags = diags};
    index_vec ends = {0}; /* of each product's sources */
    for (size_t i = 0; i < migration->products.count; i++) {
        for (size_t j = 0; j < manifests[i].count; j++) {
            VEC_PUSH(&scratch, &finder.sources, manifests[i].items[j]);
            VEC_PUSH(&scratch, &finder.planned, &migration->products.items[i].configmaps.items[j]);
        }
        VEC_PUSH(&scratch, &ends, finder.sources.count);
    }

    struct ruleset emitted = sources_in_force(&scratch, &finder.sources);
    struct ruleset whole = ruleset_merge(&scratch, end_state, &emitted);
    finder.is_end_state = true;
    int status = finder.sources.count ? lint_sources(&finder, &finder.sources, &whole) : 0;
    finder.is_end_state = false;
    /* An opaque line may match any key, so without the baseline it meets other products' lines. */
    if (status == 0 && finder.sources.count && kvs_is_opaque(finder.kvs_separator))
        status = lint_sources(&finder, &finder.sources, &emitted);
    for (size_t i = 0, start = 0; i < ends.count && status == 0; start = ends.items[i++]) {
        if (start == ends.items[i])
            continue;
        source_vec own = {.items = finder.sources.items + start, .count = ends.items[i] - start};
        struct ruleset alone = sources_in_force(&scratch, &own);
        status = lint_sources(&finder, &own, &alone);
    }
    for (int all_on = 0; all_on <= 1 && status == 0 && finder.sources.count; all_on++)
        status = lint_before_cleanup(&finder, migration, all_on);
    arena_release(&scratch);
    return status;
}
