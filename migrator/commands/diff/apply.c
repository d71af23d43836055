/* diff DUMP --apply SOURCE: the last gate, on the very bytes. */
#include "commands/diff/diff.h"

#include "plan/arrivals.h"
#include "sites/dumps.h"

/* An apply leaves a data key that someone else has added. NULL if there is none. */
static const struct layer *with_live_keys(struct arena *arena, const struct source *applied,
                                          const struct layer *live)
{
    struct layer *merged = NULL;
    for (enum rule_kind kind = 0; live && applied->layer && kind < KIND_COUNT; kind++) {
        if (member_find(&applied->configmap->data, str_of(kinds[kind].data_key)) ||
            !live->rules[kind].count)
            continue;
        merged = merged ? merged : arena_copy(arena, applied->layer, 1, sizeof *merged);
        merged->rules[kind] = live->rules[kind];
    }
    return merged;
}

static arrival_vec arrivals_of(struct arena *arena, const source_vec *applied,
                               const struct ruleset *live)
{
    arrival_vec arrivals = {0};
    VEC_EACH (const struct source, source, applied) {
        const struct layer *old = ruleset_find(live, source->id);
        if (source->layer || old)
            VEC_PUSH(arena, &arrivals,
                     (struct arrival){source->layer
                                          ? source->layer
                                          : layer_create(arena, old->ns, old->name, old->weight),
                                      with_live_keys(arena, source, old)});
    }
    return arrivals;
}

static enum exit_status read_site(struct dump *out, struct arena *arena,
                                  const struct diff_request *request,
                                  const struct input_options *input, struct diags *diags)
{
    dump_vec dumps;
    argument_vec arguments = {0};
    struct dump_request wanted = {
        .previous = {(const char **)&input->previous, input->previous != NULL}};
    VEC_PUSH(arena, &arguments, request->sides[BEFORE]);
    VEC_EACH (const char *const, more, &request->with)
        VEC_PUSH(arena, &arguments, *more);
    if (dumps_read(&dumps, arena, input, &arguments, &wanted, diags) == STATUS_BAD_INPUT)
        return STATUS_BAD_INPUT;
    *out = dumps.items[0];
    if (dumps.count == 1 && site_source(&out->site, out->site.baseline_id)) {
        dumps_check_times(&dumps, diags);
        return diags_at_risk(diags) ? STATUS_UNDECIDED : STATUS_OK;
    }
    diag_error(diags, (struct location){request->sides[BEFORE]}, "no-baseline",
               "this is not the dump of one site with the baseline %s", out->site.baseline_id.ptr);
    diag_set_fix(diags, "dump without a selector; for a site without etcd-sync, give what it "
                        "should have, such as another site's dump or site:NAME");
    return STATUS_BAD_INPUT;
}

/* A layer whose version is unknown matters unless the proof holds with anything in its place. */
static int check_unknown(struct arena *arena, const struct site *site,
                         const struct ruleset sets[SIDE_COUNT], const arrival_vec *arrivals,
                         unsigned reading, uint64_t budget, struct diags *diags)
{
    if (!site_has_unknown(site, NULL))
        return 0;
    struct ruleset arriving = {0}, all = sets[BEFORE];
    VEC_UNSHARE(arena, &all.layers);
    VEC_EACH (const struct arrival, arrival, arrivals) {
        ruleset_put(&arriving, arena, arrival->replaced);
        VEC_PUSH(arena, &all.layers, arrival->replaced);
    }
    unsettled_vec anything = site_with_anything(arena, site, &all);
    if (site->baseline && !site_has_unknown(site, &arriving) &&
        arrivals_compare(arena, &sets[BEFORE], &anything, arrivals, reading, budget, diags)
                .result == PROOF_SAME)
        return 0;
    int status = diag_risk(diags, site_location(site, NULL), "unknown-layer",
                           "%s, and that could matter", site_doubt(arena, site).ptr);
    diag_set_fix(diags, "mend it, or give this site's last snapshot.json as --previous");
    return status;
}

enum exit_status diff_apply(struct ruleset sets[SIDE_COUNT], struct str *kvs_separator,
                            struct arena *arena, const struct diff_request *request,
                            unsigned reading, struct diags *diags)
{
    struct input_options input = request->input;
    struct dump dump;
    struct loaded applied;
    input.reading = NULL;
    enum exit_status status = read_site(&dump, arena, request, &input, diags);
    input.previous = NULL;
    input.skip_rejected = false;
    input.values_are_helms = input.values.count || input.sets.count || input.set_strings.count;
    if (status == STATUS_OK)
        status = load_sources_or_none(&applied, arena, &input, &request->applied, diags);
    if (status != STATUS_OK)
        return status;
    const struct site *site = &dump.site;
    struct ruleset live = ruleset_merge(
        arena, &site->others,
        &(struct ruleset){{(const struct layer **)&site->baseline, site->baseline != NULL}});
    arrival_vec arrivals = arrivals_of(arena, &applied.sources, &live);
    if (!arrivals.count) /* as when the command before the pipe has failed */
        return require_sources(&applied, &request->applied, status, diags);
    if (require_namespaces(&applied.sources, diags) < 0)
        return STATUS_UNDECIDED;
    struct arrival_state state = arrivals_compare(arena, &live, &site->unsettled, &arrivals,
                                                  reading, request->budget, diags);
    *kvs_separator = applied.kvs_separator;
    sets[BEFORE] = live;
    sets[AFTER] = ruleset_merge(arena, &live, &(struct ruleset){0});
    VEC_EACH (const struct arrival, arrival, &arrivals)
        ruleset_put(&sets[AFTER], arena, arrival->replaced);
    if (state.result == PROOF_SAME)
        return check_unknown(arena, site, sets, &arrivals, reading, request->budget, diags) < 0
                   ? STATUS_UNDECIDED
                   : STATUS_OK;
    if (diff_rulesets(arena, &sets[BEFORE], &sets[AFTER], reading, request->budget, diags).result ==
        PROOF_DIFFERENT)
        return STATUS_OK;
    if (state.result == PROOF_UNDECIDED) {
        diag_error(diags, NO_LOCATION, "undecided", "the budget ran out on the states in between");
        diag_set_fix(diags, "simplify the patterns, or raise --budget");
        return STATUS_UNDECIDED;
    }
    memcpy(sets, state.sets, sizeof state.sets);
    diag_note(diags, NO_LOCATION, "on-the-way", "replication changes when only this is so: %s",
              str_join(arena, &state.events, "; ").ptr);
    diag_set_fix(diags, "apply them in steps, the products' ConfigMaps first, and check each step");
    return STATUS_OK;
}
