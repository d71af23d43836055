#include "commands/migrate/branches/branch_proof.h"

#include "base/file.h"
#include "emit/manifests.h"
#include "load/deployment.h"
#include "load/sites.h"
#include "load/sources.h"
#include "plan/verify.h"
#include "render/answers.h"
#include "rollout/planned_on_site.h"
#include "rules/marks.h"
#include "sites/dumps.h"

/* One branch on one site. */
struct trial {
    struct arena *arena;
    struct diags *diags;
    const struct input_options *input;
    const struct planned_site *site;
    const struct product *product;
    const struct branch *branch;
};

struct deployed_state {
    struct ruleset layers;
    str_vec lines; /* of all objects but those that migrate wrote */
};

static int refuse(const struct trial *trial, struct str fault, const char *fix)
{
    diag_error(trial->diags, (struct location){trial->branch->repo_name}, "branch-not-proved",
               "%s%.*s, %s %s, so nothing was written",
               trial->site->name.len ? "on " : "with the values given", STR_ARG(trial->site->name),
               trial->branch->name, fault.ptr);
    return diag_fix(trial->diags, "%s", fix);
}

/* A chart is always rendered with the branch's version, which may show in any label. */
static int render(struct deployed_state *out, const struct trial *trial,
                  const struct revision *revision)
{
    struct arena *arena = trial->arena;
    struct team_repo repo = {{arena, revision}, ""};
    struct gathering gathering;
    struct loaded loaded = {0};
    struct tree_entry entry;
    struct diags found = diags_aside(trial->diags);
    const char *folder = team_repo_path(&repo, trial->product->deployed, trial->site);
    *out = (struct deployed_state){0};
    if (start_gathering(&gathering, arena, trial->input, &found) == 0 &&
        tree_find(&entry, &repo.tree, folder, &found) == 0 &&
        (entry.type == TREE_FOLDER || trial->product->deploy.len)) {
        VEC_EACH (const struct file_content, file, &trial->branch->files)
            if (revision == &trial->branch->base &&
                strcmp(file->path, path_join(arena, folder, "Chart.yaml")) == 0)
                gathering.chart_yaml = file->content;
        load_gathered(&loaded, &gathering,
                      gather_deployment(&gathering, &repo, trial->product, trial->site));
    }
    if (diag_count(&found, SEVERITY_ERROR)) {
        diags_append(trial->diags, &found);
        return refuse(trial, STR("cannot be rendered"),
                      "give the chart its values, under the site or the product in " PRODUCTS_FILE);
    }
    out->layers = loaded.set;
    VEC_EACH (const struct str, output, &gathering.outputs) {
        rendered_document_vec documents = rendered_documents(arena, *output);
        VEC_EACH (struct rendered_document, document, &documents)
            if (!str_contains(document->text, STR(ANNOTATION_MIGRATED)) &&
                !str_contains(document->text, STR(MANIFEST_TITLE)))
                for (struct str line; str_next(&line, &document->text, '\n');)
                    if (str_trim(line).len)
                        VEC_PUSH(arena, &out->lines, line);
    }
    return 0;
}

/* The first line that differs, other than those that differ between before and again. */
static size_t first_change(const str_vec *before, const str_vec *after, const str_vec *again)
{
    size_t i = 0;
    while (i < before->count && i < after->count &&
           (str_eq(before->items[i], after->items[i]) ||
            (i < again->count && !str_eq(before->items[i], again->items[i]))))
        i++;
    return i == before->count && i == after->count ? SIZE_MAX : i;
}

/* A chart may print a new password or the time in each run. The line is not shown: it may be
 * secret. */
static int check_other_objects(const struct trial *trial, const struct deployed_state *before,
                               const struct deployed_state *after)
{
    struct deployed_state again = {0};
    if (first_change(&before->lines, &after->lines, &again.lines) != SIZE_MAX &&
        render(&again, trial, &trial->branch->base) < 0)
        return -1;
    if (first_change(&before->lines, &after->lines, &again.lines) == SIZE_MAX)
        return 0;
    return refuse(
        trial, STR("changes other objects than its rule ConfigMaps"),
        "see whether they use a value that the rules need too, and rename one of the two");
}

static const struct layer *find_ours(const struct ruleset *set, struct str planned_id)
{
    VEC_EACH (const struct layer *const, layer, &set->layers)
        if (str_eq((*layer)->migrated_as.len ? (*layer)->migrated_as : (*layer)->id, planned_id))
            return *layer;
    return NULL;
}

/* A rule of one that the other lacks, or NULL. */
static const struct rule *rule_not_in(const struct layer *one, const struct layer *other)
{
    for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++)
        VEC_EACH (const struct rule, rule, &one->rules[kind])
            if (!layer_has_rule(other, rule))
                return rule;
    return NULL;
}

static int check_nothing_lost(const struct trial *trial, const struct deployed_state *before,
                              const struct deployed_state *after)
{
    VEC_EACH (const struct layer *const, old, &before->layers.layers) {
        for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++) {
            VEC_EACH (const struct rule, rule, &(*old)->rules[kind]) {
                bool stays = str_contains(
                    (*old)->guard_notes,
                    str_printf(trial->arena, "%s %.*s", kinds[kind].data_key, STR_ARG(rule->text)));
                VEC_EACH (const struct layer *const, layer, &after->layers.layers)
                    stays |= layer_has_rule(*layer, rule);
                if (!stays)
                    return refuse(trial,
                                  str_printf(trial->arena, "would erase '%.*s' from %s",
                                             STR_ARG(rule->text), (*old)->id.ptr),
                                  "deploy it, and give the sites' dumps with --cluster; or delete "
                                  "that line there first");
            }
        }
    }
    return 0;
}

static int check_rules(const struct trial *trial, const struct layer *found,
                       const struct layer *planned)
{
    struct arena *arena = trial->arena;
    if (!found)
        return refuse(trial, str_printf(arena, "does not deploy %s as a source", planned->id.ptr),
                      "see that no .helmignore, patch or condition leaves it or its label out");
    if (verify_same_layer(arena, layer_renamed(arena, found, planned->ns, planned->name), planned))
        return 0;
    const struct rule *lacking = rule_not_in(planned, found),
                      *rule = lacking ? lacking : rule_not_in(found, planned);
    return refuse(trial,
                  rule ? str_printf(arena, "deploys %s %s '%.*s', unlike the plan", planned->id.ptr,
                                    lacking ? "without" : "with", STR_ARG(rule->text))
                       : str_printf(arena,
                                    "deploys %s with another weight or order than the plan has",
                                    planned->id.ptr),
                  "a product's chart must get the values that etcd-sync's gets, and not under "
                  "'etcd-sync:'; name such a file as its 'values' in " PRODUCTS_FILE);
}

/* Has the rollout take the names that are deployed, and the layers that come with them. Gives 1 if
 * that changes it, or 0. */
static int check_branch(struct rollout *rollout, size_t index, const struct trial *trial,
                        const planned_layer_vec *planned)
{
    struct arena *arena = trial->arena;
    const struct branch *branch = trial->branch;
    struct deployed_state before, after;
    if (render(&before, trial, &branch->base) < 0 || render(&after, trial, &branch->own) < 0 ||
        check_other_objects(trial, &before, &after) < 0 ||
        check_nothing_lost(trial, &before, &after) < 0 ||
        (strcmp(branch->own.commit, branch->tip.commit) != 0 &&
         render(&after, trial, &branch->tip) < 0))
        return -1;
    bool differs = false;
    struct ruleset *configmaps = &rollout->products.items[index].configmaps, proved = *configmaps;
    *configmaps = (struct ruleset){0};
    VEC_EACH (const struct planned_layer, each, planned) {
        const struct layer *found = find_ours(&after.layers, each->layer->id);
        if (check_rules(trial, found, each->layer) < 0)
            return -1;
        differs |= !str_eq(found->id, each->layer->id);
        ruleset_put(
            configmaps, arena,
            layer_renamed(arena, ruleset_find(&proved, each->layer->id), found->ns, found->name));
    }
    VEC_EACH (const struct layer *const, layer, &after.layers.layers) {
        if (ruleset_find(configmaps, (*layer)->id) || (*layer)->is_baseline)
            continue;
        ruleset_put(&rollout->others, arena, *layer);
        differs = true;
    }
    return differs;
}

static int prove_as_deployed(const struct trial *trial, const struct proved_plan *plan,
                             const struct rollout *rollout)
{
    VEC_EACH (struct site_view, each, plan->views) {
        struct site_view view = *each;
        if (view.site.len && trial->site->name.len && !str_eq(view.site, trial->site->name))
            continue;
        view.layers = ruleset_merge(trial->arena, &rollout->others, &view.layers);
        struct rollout there = site_view_rollout(trial->arena, &view, rollout);
        struct rollout_proof proof =
            rollout_prove(trial->arena, &there, plan->budget, trial->diags);
        if (proof.result != PROOF_SAME)
            return refuse(
                trial,
                str_printf(trial->arena,
                           "deploys other names or further layers than the plan has, and then %.*s",
                           STR_ARG(proof.failure)),
                "give the ConfigMaps one name on all sites; and give further layers to migrate, "
                "with --cluster or --with");
    }
    return 0;
}

static int prove_site(const branch_vec *branches, struct trial trial,
                      const struct proved_plan *plan, const struct planned *planned)
{
    struct arena *arena = trial.arena;
    struct site site = site_create(arena, NULL, &(source_vec){0},
                                   migration_baseline_id(arena, plan->migration), NULL);
    site.name = trial.site->name.ptr;
    site.declared = trial.site;
    if (site_render(&site, arena, plan->rollout->chart, plan->migration, trial.diags) < 0)
        return -1;
    if (site.rendering)
        planned = planned_on_site(arena, planned, &site, plan->rollout->chart);

    struct rollout rollout = *plan->rollout;
    rollout.products.items = arena_copy(arena, rollout.products.items, rollout.products.count,
                                        sizeof *rollout.products.items);
    rollout.others = (struct ruleset){0};
    struct trial culprit = {0};
    int status = 0;
    for (size_t i = 0; i < branches->count; i++) {
        trial.branch = &branches->items[i];
        trial.product = &plan->migration->products.items[i];
        int differs =
            trial.branch->name ? check_branch(&rollout, i, &trial, &planned->layers[i]) : 0;
        status |= differs;
        culprit = differs > 0 ? trial : culprit;
    }
    return status <= 0 ? status : prove_as_deployed(&culprit, plan, &rollout);
}

int branches_prove(const branch_vec *branches, struct arena *arena, const struct proved_plan *plan,
                   const struct input_options *input, struct diags *diags)
{
    struct planned planned;
    planned_site_vec sites = deployment_sites(arena, input);
    int status = planned_create(&planned, arena, plan->migration, diags);
    for (size_t i = 0; i < sites.count && status == 0; i++)
        status = prove_site(
            branches,
            (struct trial){.arena = arena, .diags = diags, .input = input, .site = &sites.items[i]},
            plan, &planned);
    return status;
}
