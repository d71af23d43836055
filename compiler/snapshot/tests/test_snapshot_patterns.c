/* Patterns through each kind of automaton: Go's recorded answers, then the hard cases. */
#include "automata/starts.h"
#include "snapshot/automaton.h"
#include "snapshot/compile.h"
#include "snapshot/image.h"
#include "support/compiled.h"
#include "support/random_rules.h"

#include <jansson.h>

static struct str json_str(const json_t *string)
{
    return (struct str){json_string_value(string), json_string_length(string)};
}

static enum rule_kind record_kind(const json_t *record)
{
    bool glob = str_is(json_str(json_object_get(record, "kind")), "glob");
    return glob ? KIND_SYNC_GLOB : KIND_SYNC_REGEXP;
}

/* The pattern as the fallback would store it, whether or not its DFA is too large. */
static const uint8_t *fallback_group(struct arena *arena, const struct pattern *pattern)
{
    struct buf image = {arena};
    nfa_write(&image, arena, nfa_build(arena, pattern));
    image_set32(&image, GROUP_TYPE, GROUP_NFA);
    image_set32(&image, GROUP_LEN, image.len);
    require(sr_group_is_valid((const uint8_t *)image.ptr, 1));
    return (const uint8_t *)image.ptr;
}

static bool fallback_matches(const uint8_t *group, struct str key)
{
    return sr_nfa_matches(group, (struct bytes){(const uint8_t *)key.ptr, key.len});
}

static bool nfa_matches(struct nfa *nfa, struct str key)
{
    enum nfa_context before;
    struct nfa_set set = nfa_start_after(&before, nfa, key);
    return nfa_matches_at_end(nfa, set, before);
}

static void check_record(struct arena *arena, const json_t *record)
{
    struct str text = json_str(json_object_get(record, "pattern"));
    enum rule_kind kind = record_kind(record);
    struct layer *layer = layer_create(arena, STR("ns"), STR("name"), 0);
    struct diags diags = {arena};
    bool valid = layer_add_rule(layer, arena, kind, text, NO_LOCATION, STR(""), &diags) == 0;
    assert_int_equal(valid, json_is_true(json_object_get(record, "valid")));
    if (!valid)
        return;

    struct ruleset set = {0};
    ruleset_put(&set, arena, layer);
    const sr_snapshot *snapshot = compiled_create(arena, set, 0).snapshot;
    const uint8_t *fallback = fallback_group(arena, layer->rules[kind].items->pattern);
    struct nfa *nfa = nfa_build(arena, layer->rules[kind].items->pattern);
    assert_in_range(nfa_state_bound(layer->rules[kind].items->pattern) - nfa->states.count, 0, 2);
    for (int expected = 0; expected < 2; expected++) {
        const json_t *keys = json_object_get(record, expected ? "match" : "miss");
        for (size_t i = 0; i < json_array_size(keys); i++) {
            struct str key = json_str(json_array_get(keys, i));
            if (sr_should_sync_put(snapshot, key.ptr, key.len, NULL, 0) != expected ||
                fallback_matches(fallback, key) != expected || nfa_matches(nfa, key) != expected)
                test_fail("'%s' should %s '%s'", text.ptr, expected ? "match" : "miss", key.ptr);
        }
    }
}

static void gives_gos_recorded_answers(void **state)
{
    (void)state;
    struct str rest = test_read(TESTDATA "/cases/patterns.jsonl"), line;
    size_t count = 0;
    for (; str_next(&line, &rest, '\n'); count++) {
        struct arena arena = {0};
        json_t *record = json_loadb(line.ptr, line.len, JSON_ALLOW_NUL, NULL);
        require(record);
        check_record(&arena, record);
        json_decref(record);
        arena_release(&arena);
    }
    assert_int_equal(count, 1255);
}

/* Adds the next record's pattern to the layer if it is valid, and its keys to keys. */
static void add_record(struct layer *layer, str_vec *keys, struct arena *arena, struct str line)
{
    json_t *record = json_loadb(line.ptr, line.len, JSON_ALLOW_NUL, NULL);
    require(record);
    if (json_is_true(json_object_get(record, "valid")))
        assert_ok(layer_add_rule(layer, arena, record_kind(record),
                                 str_copy(arena, json_str(json_object_get(record, "pattern"))),
                                 NO_LOCATION, STR(""), test_diags));
    const json_t *matches = json_object_get(record, "match");
    for (size_t i = 0; i < json_array_size(matches); i++)
        VEC_PUSH(arena, keys, str_copy(arena, json_str(json_array_get(matches, i))));
    json_decref(record);
}

static void the_first_of_many_recorded_patterns_decides(void **state)
{
    (void)state;
    for (struct str rest = test_read(TESTDATA "/cases/patterns.jsonl"), line; rest.len;) {
        struct arena arena = {0};
        struct layer *layer = layer_create(&arena, STR("ns"), STR("name"), 0);
        str_vec keys = {0};
        for (size_t i = 0; i < 8 && str_next(&line, &rest, '\n'); i++)
            add_record(layer, &keys, &arena, line);
        struct ruleset set = {0};
        ruleset_put(&set, &arena, layer);
        struct compiled compiled = compiled_create(&arena, set, 0);
        VEC_EACH (const struct str, key, &keys)
            assert_true(compiled_check_key(&compiled, *key));
        arena_release(&arena);
    }
}

/* Checks random keys made of start and up to max_pieces pieces, some of which must match and some
 * not. */
static void check_keys(const struct compiled *compiled, const char *start, const char *pieces_text,
                       size_t max_pieces)
{
    str_vec pieces = {0};
    for (struct str rest = str_of(pieces_text), piece; str_next(&piece, &rest, ' ');)
        VEC_PUSH(test_arena, &pieces, piece);
    require(pieces.count);
    enum { KEY_COUNT = 500 };
    struct rng rng = {1};
    size_t synced = 0;
    for (size_t i = 0; i < KEY_COUNT; i++) {
        struct buf key = {test_arena};
        buf_puts(&key, start);
        for (size_t left = rng_below(&rng, max_pieces + 1); left; left--)
            buf_add(&key, pieces.items[rng_below(&rng, pieces.count)]);
        synced += compiled_check_key(compiled, buf_str(&key));
    }
    assert_in_range(synced, 5, KEY_COUNT - 5);
}

static void splits_a_group_that_explodes(void **state)
{
    (void)state;
    const char *words = "token signing license session unseal replica archive restore rotate "
                        "mirror escrow bundle trust seed lock audit";
    struct buf globs = {test_arena}, regexps = {test_arena};
    for (struct str rest = str_of(words), word; str_next(&word, &rest, ' ');) {
        buf_printf(&globs, "sync-glob /registry/secrets/*/*%.*s*\n", STR_ARG(word));
        buf_printf(&regexps, "sync-regexp %.*s.*-%.*s\n", STR_ARG(word), STR_ARG(word));
    }
    const struct str texts[] = {buf_str(&globs), buf_str(&regexps)};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        struct compiled compiled = compiled_from_text(texts[i].ptr);
        assert_in_range(compiled_group_count(&compiled, GROUP_FORWARD_DFA), 2, 8);
        assert_in_range(compiled.bytes.len, 0, 256 << 10);
        check_keys(&compiled, "/registry/secrets/a/",
                   str_printf(test_arena, "%s - - - - - - / tok é", words).ptr, 8);
    }
}

static void reads_backward_what_explodes_forward(void **state)
{
    (void)state;
    struct compiled compiled = compiled_from_text("sync-regexp ^/registry/.*-.{16}$\n"
                                                  "sync-regexp -[a-z0-9-]{20}$\n"
                                                  "sync-regexp -.{16}x\n"
                                                  "sync-regexp ^/registry/a+$\n");
    assert_int_equal(compiled_group_count(&compiled, GROUP_BACKWARD_DFA), 2);
    assert_int_equal(compiled_group_count(&compiled, GROUP_NFA), 1);
    check_keys(&compiled, "/registry/", "- - a a a 0 x é \xFF \xE6\x97", 40);
}

static void keeps_an_nfa_for_what_explodes_both_ways(void **state)
{
    (void)state;
    struct compiled compiled = compiled_from_text("sync-regexp ^[ab]{20}\n"
                                                  "sync-regexp ^.{16}-.*-.{16}$\n"
                                                  "sync-regexp ^(a*|b)*\\b-.{70}-(.*-.{70})+$\n"
                                                  "sync-regexp ^.{3}é$\n");
    assert_int_equal(compiled_group_count(&compiled, GROUP_NFA), 2);
    assert_int_equal(compiled_group_count(&compiled, GROUP_FORWARD_DFA), 1);
    check_keys(&compiled, "", "- - a b é \xFF", 160);
}

static void compiles_more_symbols_than_a_dfa_has_classes(void **state)
{
    (void)state;
    struct buf word = {test_arena};
    for (uint32_t symbol = 0x4E00; symbol < 0x4E00 + 300; symbol++)
        utf8_add(&word, symbol);
    struct str key = buf_str(&word);
    struct compiled compiled =
        compiled_from_text(str_printf(test_arena, "sync-regexp %s", key.ptr).ptr);
    assert_true(compiled_check_key(&compiled, key));
    assert_false(compiled_check_key(&compiled, str_from(key, 1)));
}

static void compiles_a_pattern_of_ten_thousand_states(void **state)
{
    (void)state;
    struct buf text = {test_arena};
    buf_puts(&text, "sync-regexp ^");
    for (size_t i = 0; i < 10; i++)
        buf_puts(&text, "[ab]{1000}");
    const sr_snapshot *snapshot = compiled_from_text(buf_str(&text).ptr).snapshot;
    enum { LEN = 10000 };
    char *key = memset(ARENA_ARRAY(test_arena, char, LEN), 'a', LEN);
    assert_true(sr_should_sync_put(snapshot, key, LEN, NULL, 0));
    assert_false(sr_should_sync_put(snapshot, key, LEN - 1, NULL, 0));
}

static void refuses_millions_of_states_without_building_them(void **state)
{
    (void)state;
    struct buf text = {test_arena};
    for (size_t i = 0; i < 6; i++)
        buf_printf(&text, "sync-regexp (%03000zu){1000}\n", i);
    struct ruleset set = ruleset_from_text(test_arena, buf_str(&text).ptr);
    struct str bytes;
    assert_int_equal(snapshot_compile(&bytes, test_arena, &set, 0, STR(""), test_diags), -1);
    assert_contains(test_diags_text(), "rules:6:1: error: this pattern of cpaas-system/");
}

/* Long keys, so that matches fall at every offset of the vector code's blocks. */
static void the_prefilter_misses_no_match(void **state)
{
    (void)state;
    struct buf text = {test_arena};
    buf_puts(&text, "sync-regexp .*-canary.*\nsync-regexp (?i)prod\\b\nsync-regexp [0-9]{4}-\n");
    for (int i = 0; i < 10; i++)
        buf_printf(&text, "sync-regexp -%c%cx\n", 'a' + i, 'p' + i);
    struct compiled compiled = compiled_from_text(buf_str(&text).ptr);
    require(load32(section_at(compiled.snapshot, SECTION_AUTOMATA).ptr + DFA_PREFILTER));
    check_keys(&compiled, "", "-can ary PROD 12 - -ap -jy x z zz é \xFF /registry/", 40);

    for (int before = 0; before < 210; before++) {
        for (int after = 0; after < 40; after += 1 + after / 2) {
            struct str key = str_printf(test_arena, "%*s-jyx%*s", before, "", after, "");
            assert_true(compiled_check_key(&compiled, key));
        }
    }
}

static void patterns_at_the_end_can_share_the_prefilter(void **state)
{
    (void)state;
    struct compiled compiled = compiled_from_text("sync-regexp -token-[a-z]{2}$\n"
                                                  "sync-regexp -keep\n"
                                                  "sync-regexp -key-[a-z-]{16}$\n");
    assert_int_equal(compiled_group_count(&compiled, GROUP_FORWARD_DFA), 1);
    check_keys(&compiled, "", "-token- -key- -ke ep ab ab abcd - é", 14);
}

static void a_choice_of_literals_gives_several_starts(void **state)
{
    (void)state;
    const struct {
        const char *regexp, *starts;
    } rows[] = {
        {"^/(pods|jobs)/.*", "/jobs/ /pods/"},
        {"^/(é|è)x?y", "/èxy /èy /éxy /éy"},
        {"^/pods?", "/pod"},
        {"^/(ab|cd)\\b/", "/ab /cd"},
        {"^/[ab]x", "/"},
        {"^/a*b", "/aaaaaaa /aaaaaab /aaaaab /aaaab /aaab /aab /ab /b"},
        {"/(pods|jobs)", ""},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct pattern_error error;
        const struct pattern *pattern = regexp_parse(&error, test_arena, str_of(rows[i].regexp));
        require(pattern);
        str_vec starts = starts_find(test_arena, pattern);
        VEC_SORT(&starts, str_compare_items);
        assert_str(str_join(test_arena, &starts, " "), rows[i].starts);
    }
}

static void shortcuts_agree_with_the_tables_they_replace(void **state)
{
    (void)state;
    struct compiled compiled = compiled_from_text("sync-glob /*/namespace-one/*\n"
                                                  "sync-regexp ^/[^/]+/namespace-two\n"
                                                  "sync-regexp ^/a?(namespace-)+one$\n"
                                                  "sync-regexp ^/[^/]*/(namespace-)?one[^-]*$\n");
    check_keys(&compiled, "/", "/ / namespace- namespace- names one one/ two a é \xFF", 5);
}

static void both_directions_decode_bad_bytes_alike(void **state)
{
    (void)state;
    struct compiled compiled = compiled_from_text("sync-regexp \\x{FFFD}{2}.$\n"
                                                  "sync-regexp ^.\\p{Han}\n"
                                                  "sync-regexp [\\x{10000}-\\x{10FFFF}].{2}$\n");
    check_keys(&compiled, "", "a \x80 \x97 \xA5 \xBF \xC0 \xC3 \xE0 \xE6 \xED \xF0 \xF4 日 😀", 6);
}

static void the_fallback_agrees_with_the_reference(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 500; seed++) {
        struct arena arena = {0};
        struct rng rng = {seed};
        struct rule rule;
        enum rule_kind kind = seed % 4 ? KIND_SYNC_REGEXP : KIND_SYNC_GLOB;
        assert_ok(rule_parse(&rule, &arena, kind, random_rule_text(&arena, &rng, kind), NO_LOCATION,
                             STR(""), test_diags));
        struct reference *reference = reference_create(&arena, test_diags);
        const uint8_t *fallback = fallback_group(&arena, rule.pattern);
        for (size_t i = 0; i < 50; i++) {
            struct event event = {EVENT_PUT, random_key(&arena, &rng)};
            assert_int_equal(fallback_matches(fallback, event.key),
                             reference_rule_matches(reference, &rule, &event, 0));
        }
        arena_release(&arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(gives_gos_recorded_answers),
        TEST(the_first_of_many_recorded_patterns_decides),
        TEST(splits_a_group_that_explodes),
        TEST(reads_backward_what_explodes_forward),
        TEST(keeps_an_nfa_for_what_explodes_both_ways),
        TEST(compiles_more_symbols_than_a_dfa_has_classes),
        TEST(compiles_a_pattern_of_ten_thousand_states),
        TEST(refuses_millions_of_states_without_building_them),
        TEST(the_prefilter_misses_no_match),
        TEST(patterns_at_the_end_can_share_the_prefilter),
        TEST(a_choice_of_literals_gives_several_starts),
        TEST(shortcuts_agree_with_the_tables_they_replace),
        TEST(both_directions_decode_bad_bytes_alike),
        TEST(the_fallback_agrees_with_the_reference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
