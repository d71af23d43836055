/* A seeded random walk over what can happen to two sites. Whenever a command says "proved" or opens
 * a gate, a model that knows the versions in force must agree: both now, and once etcd-sync has
 * caught up. SYNCRULES_WALKS sets the number of walks. */
#include "commands/cleanup/cleanup.h"
#include "commands/migrate/migrate.h"
#include "commands/rollback/rollback.h"
#include "commands/status/status.h"
#include "plan/options.h"
#include "support/shell.h"
#include "support/site_model.h"

#include <inttypes.h>

enum { SITE_COUNT = 2, WALK_COUNT = 6, STEP_COUNT = 150, STABLE_FOR = 4, START = 1000000000 };

/* What a command is asked. A walk that never heard a yes, or never a refusal, would show nothing.
 */
enum asked {
    ASKED_PLAN,
    ASKED_LATER_PLAN,
    ASKED_APPLY,
    ASKED_CUT,
    ASKED_RESTORE,
    ASKED_TAKE_BACK,
    ASKED_COUNT
};

static size_t answers[ASKED_COUNT][2]; /* refused, granted */

struct walk {
    struct arena *arena, *scratch; /* for the walk, and for one step */
    struct diags diags;
    uint64_t seed;
    struct rng rng;
    int64_t now;
    struct buf log;

    const struct layer *chart;
    struct site_model sites[SITE_COUNT];
    struct layer *values[SITE_COUNT]; /* the lines that each site's values add */
    struct model_object backups[SITE_COUNT][MODEL_SLOT_COUNT];
    const struct layer *planned[SLOT_STRANGER], *earlier[SLOT_STRANGER];
    bool has_plan;
};

static size_t pick(struct walk *walk, size_t limit)
{
    return rng_below(&walk->rng, limit);
}

static bool answer(enum asked asked, bool granted)
{
    answers[asked][granted]++;
    return granted;
}

/* Layers. */

static struct layer *copy_of(struct walk *walk, const struct layer *layer)
{
    return model_layer(&walk->sites[0], SLOT_BASELINE, layer);
}

static void add_rule(struct walk *walk, struct layer *layer, struct rule rule)
{
    if (!layer_has_rule(layer, &rule))
        VEC_PUSH(walk->arena, &layer->rules[rule.kind], rule);
}

static struct layer *without_rules(struct walk *walk, const struct layer *layer,
                                   const struct layer *less)
{
    struct layer *rest = copy_of(walk, NULL);
    rest->weight = layer->weight;
    for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++)
        VEC_EACH (const struct rule, rule, &layer->rules[kind])
            if (!layer_has_rule(less, rule))
                add_rule(walk, rest, *rule);
    return rest;
}

/* A site's values may repeat a line of the chart, and a clean-up takes only one copy. */
static struct layer *joined(struct walk *walk, const struct layer *chart,
                            const struct layer *values)
{
    struct layer *sum = copy_of(walk, chart);
    for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++)
        VEC_EACH (const struct rule, rule, &values->rules[kind])
            VEC_PUSH(walk->arena, &sum->rules[kind], *rule);
    return sum;
}

static struct layer *cut_once(struct walk *walk, const struct layer *layer, const struct layer *cut)
{
    struct layer *rest = copy_of(walk, NULL), *gone = copy_of(walk, NULL);
    rest->weight = layer->weight;
    for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++) {
        VEC_EACH (const struct rule, rule, &layer->rules[kind]) {
            struct layer *home =
                layer_has_rule(cut, rule) && !layer_has_rule(gone, rule) ? gone : rest;
            VEC_PUSH(walk->arena, &home->rules[kind], *rule);
        }
    }
    return rest;
}

static struct rule random_rule(struct walk *walk)
{
    return model_random_rule(walk->arena, &walk->rng, pick(walk, MODEL_PRODUCT_COUNT + 1));
}

/* One rule more or less, or now and then another weight. */
static struct layer *edited(struct walk *walk, const struct layer *layer)
{
    struct layer *copy = copy_of(walk, layer);
    struct rule rule = random_rule(walk);
    rule_vec *rules = &copy->rules[rule.kind];
    if (!pick(walk, 8))
        copy->weight = copy->weight ? 0 : 5;
    else if (rules->count && pick(walk, 2))
        rules->count--;
    else
        add_rule(walk, copy, rule);
    return copy;
}

/* Files. */

static struct ruleset read_layers(struct walk *walk, const char *name)
{
    const char *path = test_path(name);
    struct loaded loaded;
    require(load_sources_or_none(&loaded, walk->arena, &(struct input_options){0},
                                 &(argument_vec){&path, 1},
                                 &(struct diags){walk->scratch}) == STATUS_OK);
    return loaded.set;
}

static void write_chart(struct walk *walk, const struct layer *rules)
{
    struct buf text = {walk->scratch};
    buf_puts(&text, "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: " BASELINE_NAME
                    "\n  namespace: " BASELINE_NAMESPACE "\ndata:\n");
    for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++) {
        if (rules->rules[kind].count)
            buf_printf(&text, "  %s: |\n", kinds[kind].data_key);
        VEC_EACH (const struct rule, rule, &rules->rules[kind])
            buf_printf(&text, "    %.*s\n", STR_ARG(rule->text));
    }
    test_write("chart.yaml", buf_str(&text));
    walk->chart = rules;
}

static void reread_chart(struct walk *walk)
{
    walk->chart = copy_of(walk, read_layers(walk, "chart.yaml").layers.items[0]);
}

static struct dump_request take_dumps(struct walk *walk)
{
    struct dump_request request = {0};
    bool with_previous = !pick(walk, 3);
    for (size_t i = 0; i < SITE_COUNT; i++) {
        const struct site_model *site = &walk->sites[i];
        VEC_PUSH(walk->scratch, &request.clusters,
                 test_write(i ? "west" : "east", model_dump(site)));
        if (with_previous)
            VEC_PUSH(walk->scratch, &request.previous,
                     test_write(i ? "west.json" : "east.json", model_snapshot(site)));
    }
    setenv("SOURCE_DATE_EPOCH", str_printf(walk->scratch, "%" PRId64, walk->now).ptr, 1);
    return request;
}

static struct rollout_request request_for(struct walk *walk, unsigned products)
{
    struct rollout_request request = {.file = test_path("chart.yaml"),
                                      .plan = test_path("out"),
                                      .dumps = take_dumps(walk),
                                      .budget = DEFAULT_BUDGET};
    for (size_t i = 0; i < MODEL_PRODUCT_COUNT; i++)
        if (products >> i & 1)
            VEC_PUSH(walk->scratch, &request.products, str_printf(walk->scratch, "p%zu", i).ptr);
    return request;
}

/* The model's side of each claim. */

static void agree(const struct walk *walk, const struct site_model *site, bool holds,
                  const char *claim)
{
    if (!holds)
        test_fail("seed %" PRIu64 ": the model disputes %s on site %td, after%s\n%s\nin force: %s",
                  walk->seed, claim, site - walk->sites, walk->log.ptr, model_dump(site).ptr,
                  model_snapshot(site).ptr);
}

/* A step that was called harmless. */
struct change {
    const char *claim;
    unsigned slots; /* each of these may get its layer, or not; NULL deletes */
    const struct layer *const *layers;
    const struct layer *cut, *restored; /* lines of the baseline, once all those have */
};

static void expect_harmless_in(struct walk *walk, const struct site_model *site,
                               const struct in_force *before, const struct change *change)
{
    /* The model does not know where a pre-sync line returns to. */
    bool with_pre_sync = !change->restored;
    struct str expected = model_behaviour(walk->scratch, before, with_pre_sync);
    for (unsigned subset = change->slots;; subset = (subset - 1) & change->slots) {
        struct in_force after = *before;
        const struct layer **baseline = &after.layers[SLOT_BASELINE];
        for (size_t slot = 0; slot < SLOT_STRANGER; slot++)
            if (subset >> slot & 1)
                after.layers[slot] = model_layer(site, slot, change->layers[slot]);
        if (change->cut && subset == change->slots)
            *baseline = cut_once(walk, *baseline, change->cut);
        if (change->restored)
            *baseline = joined(walk, *baseline, change->restored);
        agree(walk, site, str_eq(expected, model_behaviour(walk->scratch, &after, with_pre_sync)),
              change->claim);
        if (!subset)
            break;
    }
}

static void expect_harmless(struct walk *walk, const struct site_model *site, struct change change)
{
    struct in_force settled = model_settled(site);
    expect_harmless_in(walk, site, &site->in_force, &change);
    if (memcmp(&settled, &site->in_force, sizeof settled) != 0)
        expect_harmless_in(walk, site, &settled, &change);
}

static unsigned planned_slots(const struct walk *walk, unsigned products)
{
    unsigned slots = 0;
    for (size_t slot = 0; slot < SLOT_STRANGER; slot++)
        if (walk->planned[slot] && products >> (slot / SLOTS_PER_PRODUCT) & 1)
            slots |= 1U << slot;
    return slots;
}

static bool is_same_text(struct walk *walk, const struct layer *a, const struct layer *b)
{
    return a && b && a->weight == b->weight && !layer_rule_count(without_rules(walk, a, b)) &&
           !layer_rule_count(without_rules(walk, b, a));
}

static bool is_among_versions(struct walk *walk, const struct site *seen, struct str id,
                              const struct layer *truth)
{
    const struct layer *expected =
        str_eq(id, seen->baseline_id) ? seen->baseline : ruleset_find(&seen->others, id);
    bool found = truth == expected || is_same_text(walk, truth, expected);
    VEC_EACH (const struct unsettled, other, &seen->unsettled)
        found |= str_eq(other->id, id) &&
                 (truth == other->instead || is_same_text(walk, truth, other->instead));
    return found;
}

/* A wrong belief seldom happens to spoil a verdict, so the beliefs are held to the model too. */
static void check_beliefs(struct walk *walk)
{
    struct dump_request request = take_dumps(walk);
    dump_vec dumps;
    require(dumps_read(&dumps, walk->scratch, &(struct input_options){0}, &(argument_vec){0},
                       &request, &walk->diags) != STATUS_BAD_INPUT);
    for (size_t i = 0; i < SITE_COUNT; i++) {
        const struct site_model *site = &walk->sites[i];
        const struct site *seen = &dumps.items[i].site;
        if (site_doubt(walk->scratch, seen).len)
            continue;
        struct in_force settled = model_settled(site);
        for (size_t slot = 0; slot < MODEL_SLOT_COUNT; slot++) {
            struct str id = model_layer(site, slot, NULL)->id;
            agree(walk, site,
                  is_among_versions(walk, seen, id, site->in_force.layers[slot]) &&
                      is_among_versions(walk, seen, id, settled.layers[slot]),
                  str_printf(walk->scratch, "what is in force of %s", id.ptr).ptr);
        }
    }
}

/* The commands. Each that is granted is also carried out. */

static void read_plan(struct walk *walk, const struct migration *migration)
{
    memset(walk->planned, 0, sizeof walk->planned);
    memset(walk->earlier, 0, sizeof walk->earlier);
    for (size_t i = 0; i < migration->products.count; i++) {
        const struct product *product = &migration->products.items[i];
        VEC_EACH (const struct planned_configmap, configmap, &product->configmaps) {
            size_t slot = i * SLOTS_PER_PRODUCT + str_ends(configmap->name, STR("override"));
            struct ruleset emitted = read_layers(
                walk, str_printf(walk->scratch, "out/products/p%zu/configmap.yaml", i).ptr);
            walk->planned[slot] = ruleset_find(&emitted, model_planned_id(walk->scratch, slot));
            struct layer *earlier = copy_of(walk, NULL);
            earlier->weight = configmap->weight;
            VEC_EACH (const struct chart_entry, line, &configmap->carried)
                assert_ok(layer_add_rule(earlier, walk->arena, line->rule.kind,
                                         str_copy(walk->arena, line->rule.text), NO_LOCATION,
                                         STR(""), test_diags));
            walk->earlier[slot] = configmap->existed ? earlier : NULL;
        }
    }
    walk->has_plan = true;
}

static void plan(struct walk *walk)
{
    struct products products;
    assert_ok(products_read(&products, test_arena, test_path("products.yaml"), test_diags));
    struct migrate_request request = {.inventory = {.file = test_path("chart.yaml"),
                                                    .input.products = &products,
                                                    .dumps = take_dumps(walk)},
                                      .output = test_path("out"),
                                      .max_guards = DEFAULT_MAX_GUARDS,
                                      .budget = DEFAULT_BUDGET};
    struct migrate_result result;
    enum exit_status status = migrate(&result, walk->scratch, &request, &walk->diags);
    agree(walk, walk->sites, status != STATUS_UNDECIDED, "that this small plan is undecided");
    if (!answer(walk->has_plan ? ASKED_LATER_PLAN : ASKED_PLAN, status == STATUS_OK))
        return;
    read_plan(walk, &result.migration);
    struct layer *moved = copy_of(walk, NULL);
    VEC_EACH (const struct entry, entry, &result.migration.entries)
        if (entry->moved)
            add_rule(walk, moved, entry->line.rule);
    for (size_t i = 0; i < SITE_COUNT; i++)
        expect_harmless(walk, &walk->sites[i],
                        (struct change){.claim = "the plan",
                                        .slots = planned_slots(walk, ~0U),
                                        .layers = walk->planned,
                                        .cut = moved});
}

static void apply(struct walk *walk, struct site_model *site, unsigned slots)
{
    for (size_t slot = 0; slot < SLOT_STRANGER; slot++)
        if (slots >> slot & 1)
            model_write(site, slot, walk->planned[slot], FLAW_NONE, walk->now);
}

static void apply_through_gate(struct walk *walk)
{
    struct status_request request = {
        .dumps = take_dumps(walk), .plan = test_path("out"), .budget = DEFAULT_BUDGET};
    struct status_report report;
    require(status_survey(&report, walk->scratch, &request, &walk->diags) != STATUS_BAD_INPUT);
    for (size_t i = 0; i < SITE_COUNT; i++) {
        struct site_model *site = &walk->sites[i];
        unsigned safe = 0;
        VEC_EACH (const struct progress, progress, &report.sites.items[i].products) {
            /* Writing what is there already is no change, processed or not. */
            unsigned slots = planned_slots(walk, 1U << progress->product);
            for (size_t slot = 0; slot < SLOT_STRANGER; slot++)
                if (!site->objects[slot].flaw &&
                    is_same_text(walk, site->objects[slot].written, walk->planned[slot]))
                    slots &= ~(1U << slot);
            if (!slots || !answer(ASKED_APPLY, progress->apply.result == PROOF_SAME))
                continue;
            expect_harmless(
                walk, site,
                (struct change){.claim = "an apply", .slots = slots, .layers = walk->planned});
            safe = slots;
        }
        apply(walk, site, safe);
    }
}

static void clean_up(struct walk *walk)
{
    unsigned products = 1U << pick(walk, MODEL_PRODUCT_COUNT);
    products |= pick(walk, 4) ? 0 : 1U << pick(walk, MODEL_PRODUCT_COUNT);
    struct cleanup_request request = {request_for(walk, products), STABLE_FOR};
    struct str patch;
    if (!answer(ASKED_CUT, cleanup(&patch, walk->scratch, &request, &walk->diags) == STATUS_OK))
        return;
    const struct layer *old_chart = walk->chart;
    if (patch.len) {
        test_write("patch", patch);
        shell_expect(0, "git apply patch");
        reread_chart(walk);
    }
    for (size_t i = 0; i < SITE_COUNT; i++) {
        const struct site_model *site = &walk->sites[i];
        for (size_t slot = 0; slot < SLOT_STRANGER; slot++) {
            const struct model_object *object = &site->objects[slot];
            agree(walk, site,
                  !(planned_slots(walk, products) >> slot & 1) ||
                      (!object->terminating && !object->flaw &&
                       is_same_text(walk, object->written, site->in_force.layers[slot]) &&
                       site->in_force_since[slot] + STABLE_FOR <= walk->now),
                  "that the ConfigMaps are steadily accepted");
        }
        expect_harmless(walk, site,
                        (struct change){.claim = "a clean-up",
                                        .cut = without_rules(walk, old_chart, walk->chart)});
    }
}

static void take_back(struct walk *walk, struct site_model *site, size_t product, enum way way,
                      bool for_real)
{
    const struct layer *none[SLOT_STRANGER] = {0};
    struct change change = {.claim = "a rollback",
                            .slots = planned_slots(walk, 1U << product),
                            .layers = way == WAY_RESTORE ? walk->earlier : none};
    for (size_t slot = 0; slot < SLOT_STRANGER; slot++)
        if (!site->objects[slot].written)
            change.slots &= ~(1U << slot);
    expect_harmless(walk, site, change);
    for (size_t slot = 0; slot < SLOT_STRANGER && for_real; slot++) {
        if (change.slots >> slot & 1 && way == WAY_RESTORE)
            model_write(site, slot, walk->earlier[slot], FLAW_NONE, walk->now);
        else if (change.slots >> slot & 1)
            model_remove(site, slot);
    }
}

static void roll_back_product(struct walk *walk)
{
    size_t product = pick(walk, MODEL_PRODUCT_COUNT);
    enum way way = pick(walk, 2) ? WAY_DELETE : WAY_RESTORE;
    bool for_real = !pick(walk, 4);
    struct rollback_request request = {request_for(walk, 1U << product), way_name(way)};
    struct rollback_report report;
    roll_back(&report, walk->scratch, &request, &walk->diags);
    const struct rollback *rollback = report.rollback;
    if (!rollback)
        return;
    if (rollback->missing.count && answer(ASKED_RESTORE, report.patch.len > 0)) {
        struct layer *lines = copy_of(walk, NULL);
        VEC_EACH (const struct rule, rule, &rollback->missing)
            add_rule(walk, lines, *rule);
        for (size_t i = 0; i < SITE_COUNT; i++)
            expect_harmless(walk, &walk->sites[i],
                            (struct change){.claim = "a restoration", .restored = lines});
        if (for_real) {
            test_write("chart.yaml", rollback->restored_bytes);
            reread_chart(walk);
        }
    }
    if (answer(ASKED_TAKE_BACK, rollback_is_ready(rollback, way)))
        for (size_t i = 0; i < SITE_COUNT; i++)
            take_back(walk, &walk->sites[i], product, way, for_real);
}

/* What happens to a site with nobody asking. */

static void upgrade(struct walk *walk, size_t site)
{
    model_write(&walk->sites[site], SLOT_BASELINE, joined(walk, walk->chart, walk->values[site]),
                FLAW_NONE, walk->now);
}

static void catch_up(struct walk *walk)
{
    for (size_t i = 0; i < SITE_COUNT; i++)
        for (size_t slot = 0; slot < MODEL_SLOT_COUNT; slot++)
            if (pick(walk, 8))
                model_process(&walk->sites[i], slot, walk->now);
}

static void upgrade_one(struct walk *walk)
{
    upgrade(walk, pick(walk, SITE_COUNT));
}

static void apply_unasked(struct walk *walk)
{
    apply(walk, &walk->sites[pick(walk, SITE_COUNT)],
          planned_slots(walk, ~0U) & (unsigned)pick(walk, 64));
}

/* A team's edit, a stranger's, or a hot-fix; some are rejected. */
static void edit(struct walk *walk)
{
    struct site_model *site = &walk->sites[pick(walk, SITE_COUNT)];
    size_t slot = pick(walk, MODEL_SLOT_COUNT);
    const struct layer *written = site->objects[slot].written;
    enum flaw flaw = pick(walk, 3) ? FLAW_NONE : pick(walk, 2) ? FLAW_PATTERN : FLAW_UNSEEN;
    if (written || slot == SLOT_STRANGER)
        model_write(site, slot, edited(walk, written), flaw, walk->now);
}

static void mend(struct walk *walk)
{
    for (size_t i = 0; i < SITE_COUNT; i++) {
        struct site_model *site = &walk->sites[i];
        for (size_t slot = 0; slot < MODEL_SLOT_COUNT; slot++) {
            if (site->objects[slot].terminating)
                model_remove(site, slot);
            else if (site->objects[slot].flaw)
                model_write(site, slot, site->in_force.layers[slot], FLAW_NONE, walk->now);
        }
    }
}

static void delete_under_finalizer(struct walk *walk)
{
    struct model_object *object =
        &walk->sites[pick(walk, SITE_COUNT)].objects[pick(walk, SLOT_BASELINE)];
    object->terminating = object->written != NULL;
}

static void back_up_or_restore(struct walk *walk)
{
    size_t site = pick(walk, SITE_COUNT), slot = pick(walk, MODEL_SLOT_COUNT);
    if (walk->backups[site][slot].written)
        model_restore(&walk->sites[site], slot, walk->backups[site][slot], walk->now);
    memcpy(walk->backups[site], walk->sites[site].objects, sizeof walk->backups[site]);
}

static void next_round(struct walk *walk)
{
    struct layer *chart = copy_of(walk, walk->chart);
    add_rule(walk, chart, random_rule(walk));
    write_chart(walk, chart);
    for (size_t i = 0; i < SITE_COUNT && pick(walk, 4); i++) {
        upgrade(walk, i);
        model_process(&walk->sites[i], SLOT_BASELINE, walk->now);
    }
    plan(walk);
}

static const struct {
    const char *name;
    void (*take)(struct walk *walk);
    size_t share;
} steps[] = {
    {.name = "catch-up", .take = catch_up, .share = 30},
    {.name = "status", .take = apply_through_gate, .share = 14},
    {.name = "cleanup", .take = clean_up, .share = 16},
    {.name = "rollback", .take = roll_back_product, .share = 10},
    {.name = "upgrade", .take = upgrade_one, .share = 6},
    {.name = "edit", .take = edit, .share = 7},
    {.name = "mend", .take = mend, .share = 6},
    {.name = "apply", .take = apply_unasked, .share = 3},
    {.name = "delete", .take = delete_under_finalizer, .share = 3},
    {.name = "backup", .take = back_up_or_restore, .share = 3},
    {.name = "round", .take = next_round, .share = 2},
};

static void start(struct walk *walk)
{
    for (size_t i = 0; i < SITE_COUNT; i++)
        walk->sites[i] = (struct site_model){.arena = walk->arena,
                                             .name_prefix = i && walk->seed % 2 ? "site-" : "",
                                             .has_foreign_hash = walk->seed % 3 == 0};
    struct layer *chart = copy_of(walk, NULL);
    for (size_t i = 0; i < 12; i++)
        add_rule(walk, chart,
                 model_random_rule(walk->arena, &walk->rng, i % (MODEL_PRODUCT_COUNT + 1)));
    write_chart(walk, chart);
    for (size_t i = 0; i < SITE_COUNT; i++) {
        walk->values[i] = copy_of(walk, NULL);
        for (size_t left = pick(walk, 3); left > 0; left--)
            add_rule(walk, walk->values[i], random_rule(walk));
        upgrade(walk, i);
    }
    shell_expect(0, "rm -rf out");
    model_process(&walk->sites[0], SLOT_BASELINE, walk->now);
    model_process(&walk->sites[1], SLOT_BASELINE, walk->now);
    plan(walk);
    require(walk->has_plan);
}

static void take_step(struct walk *walk)
{
    size_t index = 0;
    for (size_t lot = pick(walk, 100); lot >= steps[index].share; index++)
        lot -= steps[index].share;
    walk->now++;
    buf_printf(&walk->log, " %s", steps[index].name);
    steps[index].take(walk);
    check_beliefs(walk);
}

static void the_model_agrees_with_every_proof(void **state)
{
    (void)state;
    const char *more = getenv("SYNCRULES_WALKS");
    uint64_t walk_count = more ? strtoull(more, NULL, 10) : WALK_COUNT;
    test_write("products.yaml", STR("products:\n"
                                    "  p0: {namespace: a, prefixes: [/p0/]}\n"
                                    "  p1: {namespace: " BASELINE_NAMESPACE ", prefixes: [/p1/]}\n"
                                    "  p2: {namespace: z, prefixes: [/p2/]}\n"));
    /* The chart has no list, so the lines of a site's values look like hot-fixes. Accepting that
     * weakens no proof. */
    struct str hot_fix = STR("hot-fix");
    const str_vec accepted = {&hot_fix, 1};
    /* An open repository keeps libgit2 from starting anew for each command, which is slow. */
    struct repo *repo;
    shell_expect(0, "git init -q");
    assert_ok(repo_open(&repo, test_arena, test_path(""), test_diags));
    for (uint64_t seed = 1; seed <= walk_count; seed++) {
        struct arena arena = {0}, scratch = {0};
        struct walk walk = {.arena = &arena,
                            .scratch = &scratch,
                            .seed = seed,
                            .rng = {seed},
                            .now = START,
                            .log = {&arena}};
        buf_puts(&walk.log, " plan");
        for (size_t i = 0; i <= STEP_COUNT; i++) {
            walk.diags = (struct diags){.arena = &scratch, .accepted = &accepted};
            (i ? take_step : start)(&walk);
            arena_release(&scratch);
        }
        arena_release(&arena);
    }
    unsetenv("SOURCE_DATE_EPOCH");
    for (enum asked asked = 0; asked < ASKED_COUNT; asked++) {
        if (more)
            print_message("question %d: %zu granted, %zu refused\n", asked, answers[asked][true],
                          answers[asked][false]);
        assert_true(answers[asked][true] >= 3);
        assert_true(asked == ASKED_PLAN || answers[asked][false] >= 3);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(the_model_agrees_with_every_proof)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
