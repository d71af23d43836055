/* The staging database gives back what it was given, and refuses what it cannot trust. */
#include "base/buf.h"
#include "stage/database.h"
#include "stage/stage_file.h"
#include "support/sample_migration.h"
#include "support/testing.h"

#include <sqlite3.h>

#define SAMPLE TESTDATA "/formats/v1/staging.db"
#define AWKWARD "'); DROP TABLE entry; -- 证书"

static struct entry entry_of(enum rule_kind kind, const char *text, uint32_t line)
{
    struct entry entry = {.line.active = true, .product = NO_INDEX};
    assert_ok(rule_parse(&entry.line.rule, test_arena, kind, str_of(text),
                         (struct location){"HEAD:cm.yaml", line, 5}, STR("=>"), test_diags));
    return entry;
}

static struct migration sample_inventory(void)
{
    struct activity activity = {3, 1700000000, STR(AWKWARD), STR("c0ffee")};
    struct migration migration = {
        .file = STR("HEAD:cm.yaml"),
        .path = STR("cm.yaml"),
        .commit = STR("abc123"),
        .bytes = STR("\xff\xfe"
                     "a\0"),
        .baseline_ns = STR("ns"),
        .baseline_name = STR("base"),
        .baseline_weight = INT64_MAX,
        .release_ns = STR("release"),
        .kvs_separator = STR("=>"),
        .values = STR("{\"a\": 1}"),
        .has_one_rendering = true,
        .accepted = RISKS_UNSTATED,

        .history = HISTORY_CUT,
        .file_changes = activity,
        .releases = {2},
        .releases_are_tags = true,
        .history_since = -5,
    };
    VEC_PUSH(test_arena, &migration.sets, STR("a=1"));
    VEC_PUSH(test_arena, &migration.assumptions, STR("b=true"));
    VEC_PUSH(test_arena, &migration.switches, (struct chart_switch){STR("b"), true, true});
    VEC_PUSH(test_arena, &migration.products,
             (struct product){STR("idle"), STR("idle"), true, true});
    VEC_PUSH(test_arena, &migration.products,
             (struct product){STR("tekton"), STR("ci"), .repo = STR("../ci"), .path = STR("dr"),
                              .changes = activity});

    struct entry filter = entry_of(KIND_IGNORE_KVS, "/s/=>" AWKWARD, 8),
                 owned = entry_of(KIND_SYNC_REGEXP, "^/t/.*", 9);
    filter.line.pin = PIN_DISABLED;
    filter.line.active = false;
    VEC_PUSH(test_arena, &filter.line.tests, (struct switch_test){0, false});
    owned.owner = OWNER_PRODUCT;
    owned.product = 1;
    owned.claim = STR("prefix /t/");
    VEC_PUSH(test_arena, &migration.entries, filter);
    VEC_PUSH(test_arena, &migration.entries, owned);
    struct other_layer other = {STR("x"), STR("y"), 7};
    VEC_PUSH(test_arena, &other.rules,
             (struct chart_entry){{KIND_SYNC_GLOB, STR("/g/*")}, .active = true});
    VEC_PUSH(test_arena, &migration.others, other);
    return migration;
}

static void add_sample_plan(struct migration *migration)
{
    struct example example = {
        EVENT_DELETE,  STR("/k\0\xff"), STR(""), 15, phrase_verbatim(test_arena, STR("applied")),
        ACTION_IGNORE, ACTION_DELETE};
    struct planned_configmap rules = {STR("ci"), STR("tekton-rules"), .existed = true};
    struct planned_configmap override = {STR("ci"), STR("tekton-override"), 10};
    struct product *product = &migration->products.items[1];
    rules.carried_notes = STR("notes");
    VEC_PUSH(test_arena, &rules.carried,
             (struct chart_entry){{KIND_PRE_SYNC, STR("/old")}, .active = true});
    VEC_PUSH(test_arena, &override.entries, 1);
    VEC_PUSH(test_arena, &override.guards,
             (struct guard){KIND_IGNORE_KVS, STR("/s/t=>x"), 0, example});
    VEC_PUSH(test_arena, &product->configmaps, rules);
    VEC_PUSH(test_arena, &product->configmaps, override);
    VEC_PUSH(test_arena, &product->tests,
             (struct product_test){STR("sync hit"),
                                   {EVENT_PUT, STR("/t/a"), STR("v")},
                                   ACTION_SYNC,
                                   STR("ci/tekton-override")});
    VEC_PUSH(test_arena, &migration->hazards,
             (struct hazard){1,
                             example,
                             phrase_verbatim(test_arena, STR("a")),
                             {0},
                             phrase_verbatim(test_arena, STR("b"))});
    VEC_PUSH(test_arena, &migration->covered, phrase_verbatim(test_arena, STR("all keys")));
    VEC_PUSH(test_arena, &migration->assumed, phrase_verbatim(test_arena, STR("our syntax")));
    migration->entries.items[0].reason = phrase_verbatim(test_arena, STR("it is off"));
    migration->entries.items[1].moved = true;
    migration->entries.items[1].configmap = 1;
    migration->has_snapshot = migration->planned = migration->proved = migration->hazards_cut =
        true;
}

static struct str image_of(const struct migration *migration)
{
    struct str image;
    assert_ok(stage_serialize(&image, test_arena, sample_stage(migration), test_diags));
    return image;
}

static struct str sample_image(void)
{
    struct migration migration = sample_inventory();
    add_sample_plan(&migration);
    return image_of(&migration);
}

static int load(struct migration *migration, const char *path)
{
    return stage_load(migration, test_arena, path, test_diags);
}

static void check_sample(const struct migration *migration)
{
    require(migration->planned && migration->proved && migration->hazards_cut &&
            migration->entries.count == 2 && migration->products.count == 2);
    assert_str(migration->entries.items[0].line.rule.substring, AWKWARD);
    assert_non_null(migration->entries.items[1].line.rule.pattern);
    assert_string_equal(migration->entries.items[1].line.rule.loc.file, "HEAD:cm.yaml");
    assert_true(str_eq(migration->bytes, STR("\xff\xfe"
                                             "a\0")));
    const struct product *product = &migration->products.items[1];
    require(product->configmaps.count == 2 && product->configmaps.items[1].guards.count == 1);
    assert_true(str_eq(product->configmaps.items[1].guards.items[0].flips.key, STR("/k\0\xff")));
    assert_str(product->changes.last_author, AWKWARD);
    assert_str(migration_chart_options(test_arena, migration).baseline_id, "ns/base");
    assert_true(str_eq(image_of(migration), sample_image()));
}

static void gives_back_each_half(void **state)
{
    (void)state;
    struct migration given = sample_inventory(), read;
    struct stage *stage = stage_create(test_arena);
    assert_ok(stage_put_inventory(stage, &given, test_diags));
    assert_ok(stage_read(&read, stage, test_diags));
    assert_false(read.planned);
    add_sample_plan(&read);
    assert_ok(stage_put_plan(stage, &read, test_diags));
    assert_ok(stage_read(&read, stage, test_diags));
    check_sample(&read);
}

static void opens_a_file_of_version_1(void **state)
{
    (void)state;
    struct migration migration;
    assert_ok(load(&migration, SAMPLE));
    check_sample(&migration);
}

static int add_row(void *out, int count, char **values, char **names)
{
    (void)names;
    for (int i = 0; i < count; i++)
        buf_printf(out, "%s%c", values[i] ? values[i] : "-", i + 1 < count ? '|' : '\n');
    return 0;
}

/* Runs SQL on a new copy of the sample, staging.db. */
static struct str run_sql(const char *sql)
{
    struct buf rows = {test_arena};
    sqlite3 *db;
    assert_int_equal(sqlite3_open(test_write("staging.db", sample_image()), &db), SQLITE_OK);
    int result = sqlite3_exec(db, sql, add_row, &rows, NULL);
    sqlite3_close(db);
    assert_int_equal(result, SQLITE_OK);
    return buf_str(&rows);
}

static void has_views_for_people(void **state)
{
    (void)state;
    assert_str(run_sql("SELECT line, product, condition, fate, configmap FROM entries"),
               "8|-|not b|kept|-\n9|tekton|-|moved|ci/tekton-override\n");
    assert_str(
        run_sql("SELECT name, entries, moved, changes, last_change, chart_releases FROM products"),
        "idle|0|0|0|-|2\ntekton|1|1|3|2023-11-14 22:13:20|2\n");
    assert_str(run_sql("SELECT configmap, rule, copies_line FROM guards"),
               "ci/tekton-override|/s/t=>x|8\n");
    assert_str(run_sql("SELECT product, event, action_after FROM hazards"),
               "tekton|delete|delete\n");
}

static void refuses_a_newer_or_an_edited_file(void **state)
{
    (void)state;
    static const char *const edits[][2] = {
        {"PRAGMA user_version = 99", "has version 99"},
        {"PRAGMA application_id = 1", "did not write it"},
        {"UPDATE entry SET rule = '^/u/' WHERE id = 1", "checksum"},
        {"UPDATE guard SET configmap_id = 5", "checksum"},
        {"DELETE FROM plan", "checksum"},
        {"DROP TABLE fate", "checksum"},
        {"DROP TABLE seal", "no such table"},
    };
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        struct migration migration;
        test_diags->list.count = 0;
        run_sql(edits[i][0]);
        assert_int_equal(load(&migration, test_path("staging.db")), -1);
        assert_contains(test_diags_text(), edits[i][1]);
    }
}

/* Damage that is not refused must have missed everything that is read. */
static void damage_never_changes_what_is_read(void **state)
{
    (void)state;
    enum { TRIAL_COUNT = 300 };
    struct str image = sample_image();
    struct rng rng = {1};
    size_t refused_count = 0;
    for (size_t trial = 0; trial < TRIAL_COUNT; trial++) {
        char *copy = arena_copy(test_arena, image.ptr, image.len, 1);
        size_t off = rng_below(&rng, image.len), len = trial % 10 ? image.len : off;
        while (!copy[off])
            off = (off + 1) % image.len;
        copy[off] = (char)(copy[off] ^ (1 << rng_below(&rng, 8)));
        struct migration migration;
        if (load(&migration, test_write("staging.db", (struct str){copy, len})) < 0)
            refused_count++;
        else
            assert_true(str_eq(image_of(&migration), image));
    }
    assert_true(refused_count > TRIAL_COUNT / 2);
}

/* The checksum is no signature, so what it vouches for is checked all the same. */
static void refuses_nonsense_that_has_the_right_checksum(void **state)
{
    (void)state;
    static const char *const edits[][2] = {
        {"UPDATE entry SET rule = '(' WHERE id = 1", "not valid"},
        {"UPDATE entry SET product_id = 9 WHERE id = 1", "FOREIGN KEY"},
        {"UPDATE guard SET data_key = 'x'", "data_key"},
        {"UPDATE guard SET configmap_id = 5", "FOREIGN KEY"},
        {"UPDATE fate SET configmap_position = 2", "not there"},
        {"DELETE FROM fate WHERE id = 0", "missing"},
    };
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        struct migration migration = sample_inventory();
        add_sample_plan(&migration);
        struct stage *stage = sample_stage(&migration);
        database_run(stage, "PRAGMA foreign_keys = OFF");
        database_run(stage, edits[i][0]);
        struct str image;
        assert_ok(stage_serialize(&image, test_arena, stage, test_diags));
        assert_int_equal(load(&migration, test_write("staging.db", image)), -1);
        assert_contains(test_diags_text(), edits[i][1]);
        test_diags->list.count = 0;
    }
}

static void a_reason_comes_back_as_its_code_and_arguments(void **state)
{
    (void)state;
    struct migration migration = sample_inventory();
    add_sample_plan(&migration);
    struct phrase rule =
        PHRASE(test_arena, "baseline-rule", TEXT_ARGUMENT("dataKey", STR("k")),
               TEXT_ARGUMENT("rule", STR("/\xff@line@")), NUMBER_ARGUMENT("line", 7));
    migration.entries.items[0].reason = PHRASE(
        test_arena, "too-many-guards", NUMBER_ARGUMENT("count", 1), PHRASE_ARGUMENT("rule", rule));
    assert_ok(load(&migration, test_write("staging.db", image_of(&migration))));
    struct phrase reason = migration.entries.items[0].reason;
    assert_string_equal(reason.code, "too-many-guards");
    assert_contains(phrase_text(test_arena, reason),
                    "more than 1 guard, such as a copy of k /\xff@line@ (baseline line 7).");
}

static void constraints_stop_a_faulty_migration(void **state)
{
    (void)state;
    struct migration migration = sample_inventory();
    struct stage *stage = stage_create(test_arena);
    migration.entries.items[1].product = 2;
    assert_int_equal(stage_put_inventory(stage, &migration, test_diags), -1);
    assert_contains(test_diags_text(), "FOREIGN KEY");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(gives_back_each_half),
        TEST(opens_a_file_of_version_1),

        TEST(has_views_for_people),
        TEST(refuses_a_newer_or_an_edited_file),
        TEST(damage_never_changes_what_is_read),
        TEST(refuses_nonsense_that_has_the_right_checksum),
        TEST(a_reason_comes_back_as_its_code_and_arguments),
        TEST(constraints_stop_a_faulty_migration),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
