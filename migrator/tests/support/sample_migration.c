#include "support/sample_migration.h"

#include "rules/configmap.h"
#include "support/testing.h"

enum { ARGOCD, TEKTON, FIRST_LINE = 10 };

#define COMMIT STR("0123456789abcdef0123456789abcdef01234567")

static struct entry *add_entry(struct migration *migration, enum rule_kind kind, struct str text)
{
    uint32_t line = FIRST_LINE + (uint32_t)migration->entries.count;
    VEC_PUSH(
        test_arena, &migration->entries,
        (struct entry){.line = {.rule = {kind, text, .loc = {"cm.yaml", line}}, .active = true},
                       .product = NO_INDEX});
    return VEC_LAST(&migration->entries);
}

static void add_moved(struct migration *migration, size_t product, size_t configmap,
                      enum rule_kind kind, struct str text)
{
    struct entry *entry = add_entry(migration, kind, text);
    entry->owner = OWNER_PRODUCT;
    entry->product = product;
    entry->claim = STR("a prefix");
    entry->moved = true;
    entry->configmap = configmap;
    VEC_PUSH(test_arena, &migration->products.items[product].configmaps.items[configmap].entries,
             migration->entries.count - 1);
}

void sample_add_moved(struct migration *migration, size_t product, enum rule_kind kind,
                      struct str text)
{
    add_moved(migration, product, 0, kind, text);
}

static struct example token_example(void)
{
    return (struct example){EVENT_PUT,
                            STR("/registry/secrets/argocd/a"),
                            STR("service-account-token"),
                            READING_EQUAL_IS_FINAL,
                            phrase_verbatim(test_arena, STR("argocd/argocd-rules is applied")),
                            ACTION_IGNORE,
                            ACTION_SYNC};
}

static struct product argocd(void)
{
    struct product product = {STR("argocd"), STR("argocd"),
                              .changes = {3, 1750000000, STR("GitOps team"), COMMIT}};
    struct planned_configmap rules = {product.ns, STR("argocd-rules"), .existed = true};
    VEC_PUSH(
        test_arena, &rules.carried,
        (struct chart_entry){{KIND_PRE_SYNC, STR("/registry/z-from-round-one/")}, .active = true});
    VEC_PUSH(test_arena, &rules.guards,
             (struct guard){KIND_IGNORE_KVS, STR("/registry/secrets/argocd/ service-account-token"),
                            0, token_example()});
    VEC_PUSH(test_arena, &product.configmaps, rules);
    VEC_PUSH(test_arena, &product.configmaps,
             (struct planned_configmap){product.ns, STR("argocd-override"), 10});
    VEC_PUSH(test_arena, &product.tests,
             (struct product_test){STR("sync hit"),
                                   {EVENT_PUT, STR("/registry/secrets/argocd/a")},
                                   ACTION_SYNC,
                                   STR("argocd/argocd-rules")});
    VEC_PUSH(test_arena, &product.tests,
             (struct product_test){STR("baseline override"),
                                   {EVENT_DELETE, STR("/registry/secrets/argocd/redis\xff")},
                                   ACTION_IGNORE,
                                   STR("argocd/argocd-override")});
    return product;
}

static void add_entries(struct migration *migration)
{
    struct entry *entry =
        add_entry(migration, KIND_IGNORE_KVS, STR("/registry/secrets/ service-account-token"));
    entry->owner = OWNER_PLATFORM;
    entry->reason = phrase_verbatim(test_arena, STR("The platform owns it."));
    add_moved(migration, ARGOCD, 0, KIND_SYNC_PREFIX, STR("/registry/secrets/argocd/"));
    add_moved(migration, ARGOCD, 1, KIND_IGNORE_PREFIX, STR("/registry/secrets/argocd/redis"));
    add_moved(migration, ARGOCD, 0, KIND_PRE_SYNC, STR("/registry/m/"));
    add_moved(migration, ARGOCD, 0, KIND_PRE_SYNC, STR("/registry/a/"));
    add_moved(migration, TEKTON, 0, KIND_SYNC_PREFIX, STR("/registry/tekton.dev/"));
    entry = add_entry(migration, KIND_IGNORE_PREFIX, STR("/registry/tekton.dev/taskruns/"));
    entry->owner = OWNER_PRODUCT;
    entry->product = TEKTON;
    entry->line.active = false;
    entry->reason = phrase_verbatim(test_arena, STR("It depends on devops.keepRuns."));
    add_entry(migration, KIND_SYNC_PREFIX, STR("/registry/old/"))->reason =
        phrase_verbatim(test_arena, STR("Nobody claims it."));
}

struct migration *sample_migration(void)
{
    struct migration *migration = ARENA_NEW(test_arena, struct migration);
    *migration = (struct migration){
        .file = STR("HEAD:chart/templates/sync-key-cm.yaml"),
        .path = STR("chart/templates/sync-key-cm.yaml"),
        .commit = COMMIT,
        .baseline_ns = STR(BASELINE_NAMESPACE),
        .baseline_name = STR(BASELINE_NAME),
        .release_ns = STR(BASELINE_NAMESPACE),
        .history = HISTORY_WHOLE,
        .file_changes = {7, 1760000000, STR("Platform team"), COMMIT},
        .releases = {2, 1755000000, STR("Platform team"), COMMIT},
        .history_since = 1700000000,
        .planned = true,
        .proved = true,
        .accepted = RISK_KVS_GUESS,
        .has_snapshot = true,
    };
    struct product tekton = {STR("tekton"), STR("tekton-pipelines")};
    VEC_PUSH(test_arena, &tekton.configmaps,
             (struct planned_configmap){tekton.ns, STR("tekton-rules")});
    VEC_PUSH(test_arena, &migration->products, argocd());
    VEC_PUSH(test_arena, &migration->products, tekton);
    VEC_PUSH(test_arena, &migration->products, (struct product){STR("velero"), STR("velero")});
    add_entries(migration);
    VEC_PUSH(test_arena, &migration->switches, (struct chart_switch){STR("devops.keepRuns"), true});
    VEC_PUSH(test_arena, &migration->others,
             (struct other_layer){STR("argocd"), STR("argocd-rules")});
    VEC_PUSH(test_arena, &migration->others, (struct other_layer){STR("site"), STR("local"), 5});
    VEC_PUSH(test_arena, &migration->hazards,
             (struct hazard){ARGOCD, token_example(),
                             phrase_verbatim(test_arena, STR("the token filter")),
                             phrase_verbatim(test_arena, STR("argocd's prefix")),
                             phrase_verbatim(test_arena, STR("A guard repeats the filter."))});
    VEC_PUSH(test_arena, &migration->covered, phrase_verbatim(test_arena, STR("All 16 readings.")));
    VEC_PUSH(test_arena, &migration->assumed, phrase_verbatim(test_arena, STR("Our kvs syntax.")));
    return migration;
}

static void fill_example(struct example *example, struct str text)
{
    example->key = example->value = text;
    example->state = phrase_verbatim(test_arena, text);
}

void sample_fill_with(struct migration *migration, struct str text)
{
    migration->path = migration->releases.last_author = text;
    VEC_EACH (struct entry, entry, &migration->entries) {
        entry->line.rule.text = entry->claim = text;
        entry->reason = phrase_verbatim(test_arena, text);
    }
    VEC_EACH (struct product, product, &migration->products) {
        product->changes.last_author = text;
        VEC_EACH (struct planned_configmap, configmap, &product->configmaps) {
            VEC_EACH (struct guard, guard, &configmap->guards) {
                guard->text = text;
                fill_example(&guard->flips, text);
            }
        }
    }
    VEC_EACH (struct hazard, hazard, &migration->hazards) {
        fill_example(&hazard->example, text);
        hazard->before_rule = hazard->after_rule = hazard->remedy =
            phrase_verbatim(test_arena, text);
    }
    VEC_PUSH(test_arena, &migration->covered, phrase_verbatim(test_arena, text));
    VEC_PUSH(test_arena, &migration->assumed, phrase_verbatim(test_arena, text));
}

struct stage *sample_stage(const struct migration *migration)
{
    struct stage *stage = stage_create(test_arena);
    assert_ok(stage_put_inventory(stage, migration, test_diags));
    if (migration->planned)
        assert_ok(stage_put_plan(stage, migration, test_diags));
    return stage;
}
