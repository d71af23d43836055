/* The snapshot against the reference interpreter, and the promises of syncrules.h. */
#include "snapshot/open.h"
#include "support/compiled.h"
#include "support/random_rules.h"

#include <errno.h>
#include <sys/mman.h>

static void agrees_with_the_reference_on_random_layers(void **state)
{
    (void)state;
    size_t seen[ACTION_COUNT] = {0};
    for (uint64_t seed = 0; seed < 1600; seed++) {
        struct arena arena = {0};
        struct rng rng = {seed};
        struct ruleset set = random_ruleset(&arena, &rng, 5, 12);
        struct compiled compiled = compiled_create(&arena, set, seed % READING_COUNT);
        for (size_t i = 0; i < 40; i++) {
            struct event event = random_event(&arena, &rng);
            event.value_unknown = event.type == EVENT_PUT && i % 4 == 0;
            seen[compiled_check(&compiled, &event)]++;
        }
        arena_release(&arena);
    }
    for (enum action action = 0; action < ACTION_COUNT; action++)
        assert_true(seen[action] > 500);
}

/* Nothing but kvs rules on two prefixes, so that they shadow and filter each other in every way. */
static void knows_exactly_when_the_value_matters(void **state)
{
    (void)state;
    static const char *const lines[] = {"sync-kvs /", "sync-kvs /a", "ignore-kvs /",
                                        "ignore-kvs /a"};
    static const char *const substrings[] = {"x", "y", "xy", "yx", "x z"};
    static const char *const others[] = {"sync-prefix /", "sync-equal /a", "ignore-prefix /",
                                         "sync-glob /*", "pre-sync-prefix /"};
    for (uint64_t seed = 0; seed < 3000; seed++) {
        struct arena arena = {0};
        struct rng rng = {seed};
        struct buf text = {&arena};
        for (size_t layer = 0; layer < 3; layer++) {
            buf_printf(&text, "@ns/%zu\n%s\n", layer,
                       others[rng_below(&rng, 3) ? 4 : rng_below(&rng, 4)]);
            for (size_t left = rng_below(&rng, 4); left; left--) {
                buf_puts(&text, RNG_PICK(&rng, lines));
                buf_printf(&text, " %s\n", RNG_PICK(&rng, substrings));
            }
        }
        struct ruleset set = ruleset_from_text(&arena, buf_str(&text).ptr);
        struct compiled compiled = compiled_create(&arena, set, seed % READING_COUNT);
        compiled_check(&compiled, &(struct event){EVENT_PUT, STR("/a"), .value_unknown = true});
        arena_release(&arena);
    }
}

static void reads_the_value_only_when_it_can_change_the_action(void **state)
{
    (void)state;
    struct compiled compiled = compiled_from_text("sync-prefix /secrets/\n"
                                                  "ignore-prefix /secrets/kube/\n"
                                                  "ignore-kvs /secrets/ token\n"
                                                  "ignore-kvs /pods/ token\n"
                                                  "sync-prefix /maps/\n"
                                                  "@a/first 10\n"
                                                  "sync-prefix /secrets/a/\n"
                                                  "sync-kvs /maps/ wanted\n");
    enum { LEN = 4096 };
    void *unreadable = mmap(NULL, LEN, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    require(unreadable != MAP_FAILED);
    const struct {
        const char *key;
        bool synced;
    } rows[] = {
        {"/other", false},      {"/pods/x", false}, {"/secrets/kube/x", false},
        {"/secrets/a/x", true}, {"/maps/x", true},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_int_equal(sr_should_sync_put(compiled.snapshot, rows[i].key, strlen(rows[i].key),
                                            unreadable, LEN),
                         rows[i].synced);
    munmap(unreadable, LEN);
}

/* Thousands of marks that share starts, with edges too long for one cell, and keys that leave them
 * at any byte. */
static void finds_the_longest_mark_in_a_large_trie(void **state)
{
    (void)state;
    static const char *const kind_names[] = {"sync-prefix", "ignore-prefix", "sync-equal",
                                             "ignore-equal", "sync-delete-ignore"};
    struct rng rng = {1};
    struct buf text = {test_arena};
    str_vec literals = {0};
    VEC_PUSH(test_arena, &literals, STR("/"));
    for (size_t i = 0; i < 2000; i++) {
        struct buf literal = {test_arena};
        buf_add(&literal, literals.items[rng_below(&rng, literals.count)]);
        for (size_t left = rng_below(&rng, 50) ? 1 + rng_below(&rng, 9) : 250 + i % 300; left;
             left--)
            utf8_add(&literal, (uint32_t)(rng_below(&rng, 9) ? '!' + rng_below(&rng, 94)
                                                             : 0x80 + rng_below(&rng, 0x3000)));
        VEC_PUSH(test_arena, &literals, buf_str(&literal));
        if (i % 100 == 0)
            buf_printf(&text, "@ns/%zu %zu\n", i, i);
        if (rng_below(&rng, 3))
            buf_printf(&text, "%s %s\n", RNG_PICK(&rng, kind_names), literal.ptr);
    }
    struct compiled compiled = compiled_from_text(buf_str(&text).ptr);
    for (size_t i = 0; i < 4 * literals.count; i++) {
        struct buf key = {test_arena};
        buf_add(&key, literals.items[i / 4]);
        if (i % 4 == 1)
            buf_putc(&key, (char)rng_below(&rng, 256));
        if (i % 4 == 2)
            key.ptr[rng_below(&rng, key.len)] = (char)rng_below(&rng, 256);
        if (i % 4 == 3)
            key.len = rng_below(&rng, key.len);
        compiled_check(&compiled, &(struct event){rng_below(&rng, 2) ? EVENT_PUT : EVENT_DELETE,
                                                  buf_str(&key)});
    }
}

static void batches_of_any_length_agree_with_single_calls(void **state)
{
    (void)state;
    enum { MAX_COUNT = 100 };
    struct rng rng = {7};
    struct compiled compiled =
        compiled_create(test_arena, random_ruleset(test_arena, &rng, 6, 20), 0);
    for (size_t count = 0; count <= MAX_COUNT; count++) {
        sr_event *events = ARENA_ARRAY(test_arena, sr_event, count);
        sr_action *actions = ARENA_ARRAY(test_arena, sr_action, count);
        sr_verdict *verdicts = ARENA_ARRAY(test_arena, sr_verdict, count);
        for (size_t i = 0; i < count; i++) {
            struct event event = random_event(test_arena, &rng);
            events[i] = event_for_library(&event);
        }
        sr_action_batch(compiled.snapshot, events, count, actions);
        sr_decide_batch(compiled.snapshot, events, count, verdicts);
        for (size_t i = 0; i < count; i++) {
            sr_verdict expected = sr_decide(compiled.snapshot, &events[i]);
            assert_int_equal(actions[i], expected.action);
            assert_memory_equal(&verdicts[i], &expected, sizeof expected);
        }
    }
}

static void holds_every_layer_and_rule(void **state)
{
    (void)state;
    struct rng rng = {3};
    struct ruleset set = random_ruleset(test_arena, &rng, 8, 60);
    const sr_snapshot *snapshot = compiled_create(test_arena, set, 5).snapshot;
    uint32_t number = 0;
    sr_layer layer;
    sr_rule rule;
    for (uint32_t i = 0; i < set.layers.count; i++) {
        const struct layer *expected = set.layers.items[i];
        require(sr_layer_get(snapshot, i, &layer));
        assert_str(str_of_text(layer.source), expected->id.ptr);
        assert_true(layer.weight == expected->weight && layer.is_baseline == expected->is_baseline);
        assert_true(layer.first_rule == number && layer.rule_count == layer_rule_count(expected));
        for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++) {
            VEC_EACH (const struct rule, line, &expected->rules[kind]) {
                require(sr_rule_get(snapshot, number++, &rule));
                assert_string_equal(rule.data_key, kinds[kind].data_key);
                assert_true(rule.layer == i && str_eq(str_of_text(rule.text), line->text));
            }
        }
    }
    sr_info info = sr_snapshot_info(snapshot);
    assert_true(info.reading == 5 && info.rule_count == number);
    assert_false(sr_layer_get(snapshot, info.layer_count, &layer));
    assert_false(sr_rule_get(snapshot, SR_NONE, &rule));

    str_vec prefixes = ruleset_pre_sync(test_arena, &set);
    sr_text prefix;
    for (number = 0; sr_pre_sync_get(snapshot, number, &prefix); number++)
        assert_true(number < prefixes.count && str_eq(str_of_text(prefix), prefixes.items[number]));
    assert_true(number == prefixes.count && number > 0);
}

static void equal_layers_give_equal_bytes(void **state)
{
    (void)state;
    struct rng rng = {11};
    struct ruleset set = random_ruleset(test_arena, &rng, 8, 60);
    struct str text = ruleset_to_text(test_arena, &set);
    struct compiled moved = compiled_from_text(str_printf(test_arena, "\n\n%s", text.ptr).ptr);
    assert_true(str_eq(compiled_create(test_arena, set, 0).bytes, moved.bytes));
}

static void no_layers_replicate_nothing(void **state)
{
    (void)state;
    struct compiled compiled = compiled_from_text("");
    assert_false(compiled_check_key(&compiled, STR("")));
    assert_false(compiled_check_key(&compiled, STR("\xFF/registry")));
}

static void an_empty_prefix_or_substring_fits_everything(void **state)
{
    (void)state;
    struct layer *layer = layer_create(test_arena, STR("ns"), STR("name"), 0);
    const struct str lines[] = {STR("=wanted"), STR("/all/=")};
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        assert_ok(layer_add_rule(layer, test_arena, KIND_SYNC_KVS, lines[i], NO_LOCATION, STR("="),
                                 test_diags));
    struct ruleset set = {0};
    ruleset_put(&set, test_arena, layer);
    struct compiled compiled = compiled_create(test_arena, set, 0);
    struct event event = {EVENT_PUT, STR("/all/x"), .value_unknown = true};
    assert_int_equal(compiled_check(&compiled, &event), ACTION_SYNC);
    event.key = STR("");
    assert_int_equal(compiled_check(&compiled, &event), ACTION_UNKNOWN);
}

static void opens_files_and_unaligned_memory(void **state)
{
    (void)state;
    struct str bytes = compiled_from_text("sync-regexp ^/a+$").bytes;
    char *shifted = memcpy(ARENA_ARRAY(test_arena, char, bytes.len + 1) + 1, bytes.ptr, bytes.len);
    sr_snapshot *snapshots[2];
    assert_int_equal(sr_snapshot_open(&snapshots[0], test_write("snapshot.bin", bytes)), SR_OK);
    assert_int_equal(sr_snapshot_open_memory(&snapshots[1], shifted, bytes.len), SR_OK);
    for (size_t i = 0; i < COUNT_OF(snapshots); i++) {
        assert_true(sr_should_sync_put(snapshots[i], "/aa", 3, NULL, 0));
        assert_false(sr_should_sync_put(snapshots[i], NULL, 0, NULL, 0));
        sr_snapshot_close(snapshots[i]);
    }

    assert_int_equal(sr_snapshot_open(&snapshots[0], test_path("absent")), SR_EIO);
    assert_true(errno == ENOENT && !snapshots[0]);
    assert_int_equal(sr_snapshot_open(&snapshots[0], test_path(".")), SR_EIO);
    assert_int_equal(errno, EISDIR);
    assert_int_equal(sr_snapshot_open(&snapshots[0], test_write("a.json", STR("{}"))), SR_EFORMAT);
    sr_snapshot_close(NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(agrees_with_the_reference_on_random_layers),
        TEST(knows_exactly_when_the_value_matters),
        TEST(reads_the_value_only_when_it_can_change_the_action),
        TEST(finds_the_longest_mark_in_a_large_trie),
        TEST(batches_of_any_length_agree_with_single_calls),
        TEST(holds_every_layer_and_rule),
        TEST(equal_layers_give_equal_bytes),
        TEST(no_layers_replicate_nothing),
        TEST(an_empty_prefix_or_substring_fits_everything),
        TEST(opens_files_and_unaligned_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
