/* Cases that brute force cannot reach: odd symbols, exploding patterns, many filters, budgets. */
#include "prove/diff.h"
#include "support/random_rules.h"

#include <sys/resource.h>

static struct diff diff_within(const char *before, const char *after, unsigned reading,
                               uint64_t budget)
{
    struct ruleset sets[] = {ruleset_from_text(test_arena, before),
                             ruleset_from_text(test_arena, after)};
    struct diff diff =
        diff_rulesets(test_arena, &sets[BEFORE], &sets[AFTER], reading, budget, test_diags);
    assert_str(test_diags_text(), "");
    return diff;
}

static struct diff diff_of(const char *before, const char *after)
{
    return diff_within(before, after, 0, DEFAULT_BUDGET);
}

static void tells_same_from_different(void **state)
{
    (void)state;
    static const struct {
        const char *before, *after;
        const char *witness; /* of the first change; NULL for "same" */
    } rows[] = {
        {"sync-prefix /a/", "sync-prefix /a/\nsync-prefix /a/b", NULL},
        {"sync-prefix /registry/secrets/", "sync-prefix /registry/secret", "/registry/secretx"},
        {"sync-glob /a/*", "sync-regexp ^/a/[^/]*$", NULL},
        {"sync-regexp ^/a/(x|y)z", "sync-regexp ^/a/xz\nsync-regexp ^/a/yz", NULL},
        {"sync-regexp ^/a/.*$", "sync-regexp ^/a/", "/a/\n"},
        {"sync-regexp ^/a/(?s).*$", "sync-regexp ^/a/", NULL},
        {"sync-glob /a/*-prod/*", "ignore-equal /", "/a/x-prod/x"},
        {"sync-regexp -token-\\d", "ignore-equal /", "/registry/x-token-0"},
        {"sync-regexp /registry/a/.*/b", "ignore-equal /", "/registry/a/x/b"},
        /* Only a bad byte tells a regexp's U+FFFD from a glob's. */
        {"sync-regexp ^/\xEF\xBF\xBD$", "sync-glob /\xEF\xBF\xBD", "/\xFF"},
        /* No key holds a surrogate. */
        {"sync-regexp ^/[\\x{D7FF}-\\x{E000}]$", "sync-regexp ^/[\\x{D7FF}\\x{E000}]$", NULL},
        /* The one key left lies along another rule's edge. */
        {"sync-regexp ^/[éè]x$\nignore-prefix /éxy\nignore-prefix /è", "ignore-equal /", "/éx"},
        {"sync-regexp (?i)^/k$", "sync-regexp ^/[kK]$", "/\xE2\x84\xAA"},
        {"sync-regexp \\bx\\b", "sync-regexp (^|\\W)x($|\\W)", NULL},
        {"sync-prefix /\nignore-kvs / abc\nignore-kvs / b", "sync-prefix /\nignore-kvs / b", NULL},
        {"sync-regexp x^", "ignore-equal /", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct diff diff = diff_of(rows[i].before, rows[i].after);
        if (diff.result != (rows[i].witness ? PROOF_DIFFERENT : PROOF_SAME))
            test_fail("row %zu: result %d", i, diff.result);
        if (rows[i].witness)
            assert_str(diff.changes.items[0].event.key, rows[i].witness);
    }
}

static void a_reading_is_named_only_when_it_matters(void **state)
{
    (void)state;
    const char *glob = "sync-glob /a/*", *regexp = "sync-regexp ^/a/[^/]*$";
    struct diff diff = diff_within(glob, regexp, EVERY_READING, DEFAULT_BUDGET);
    assert_int_equal(diff.changes.count, 1);
    assert_int_equal(diff.changes.items[0].reading, READING_GLOB_CROSSES_SLASH);
    assert_int_equal(diff.direction, REPLICATES_LESS);

    diff = diff_within(glob, "sync-glob /b/*", EVERY_READING, DEFAULT_BUDGET);
    assert_int_equal(diff.direction, REPLICATES_MORE | REPLICATES_LESS);
    VEC_EACH (const struct change, change, &diff.changes)
        assert_int_equal(change->reading, 0);
}

static void without_the_baseline_silence_is_not_ignore(void **state)
{
    (void)state;
    const char *one = "@a/b 0\nsync-prefix /a", *two = "@a/b 0\nsync-prefix /a\nignore-prefix /b";
    assert_int_equal(diff_of(one, two).direction, REPLICATES_LESS);
    assert_int_equal(diff_of("sync-prefix /a", "sync-prefix /a\nignore-prefix /b").result,
                     PROOF_SAME);
}

static void pre_sync_order_counts_but_repeats_do_not(void **state)
{
    (void)state;
    const char *list = "pre-sync-prefix /a\npre-sync-prefix /b\n";
    assert_int_equal(diff_of(list, "pre-sync-prefix /b\npre-sync-prefix /a").result,
                     PROOF_DIFFERENT);
    assert_int_equal(
        diff_of(list, "pre-sync-prefix /a\n@z/z 0\npre-sync-prefix /b\npre-sync-prefix /a").result,
        PROOF_SAME);
}

static void thirty_filters_are_proved(void **state)
{
    (void)state;
    struct buf whole = {test_arena}, split = {test_arena}, lacking = {test_arena};
    for (int i = 0; i < 30; i++) {
        buf_printf(&whole, "sync-kvs /s/ tier-%d-gold\nignore-kvs /s/ tier-%d-golden\n", i, i);
        buf_printf(&split, "sync-kvs /s/ tier-%d-gold\nignore-kvs /s/ tier-%d-golden\n", 29 - i, i);
        buf_printf(&split, "ignore-kvs /s/x tier-%d-golden-%d\n", i, i);
        buf_printf(&lacking, "sync-kvs /s/ tier-%d-gold\nignore-kvs /s/ tier-%d-golden\n", i,
                   i == 17 ? 0 : i);
    }
    assert_int_equal(
        diff_within(buf_str(&whole).ptr, buf_str(&split).ptr, EVERY_READING, DEFAULT_BUDGET).result,
        PROOF_SAME);
    struct diff diff = diff_of(buf_str(&whole).ptr, buf_str(&lacking).ptr);
    assert_int_equal(diff.direction, REPLICATES_MORE);
    assert_int_equal(diff.open_prefixes.count, 0);
    assert_contains(diff.changes.items[0].event.value, "tier-17-golden");
}

static void sixteen_word_globs_do_not_multiply(void **state)
{
    (void)state;
    struct buf fifteen = {test_arena};
    for (int i = 0; i < 15; i++)
        buf_printf(&fifteen, "sync-glob /s/*/*word%c*\n", 'a' + i);
    const char *sixteen =
        str_printf(test_arena, "%ssync-glob /s/*/*other*", buf_str(&fifteen).ptr).ptr;
    const char *covered =
        str_printf(test_arena, "%ssync-glob /s/*/*words-worda*", buf_str(&fifteen).ptr).ptr;
    assert_int_equal(diff_of(buf_str(&fifteen).ptr, sixteen).changes.count, 1);
    assert_int_equal(diff_of(buf_str(&fifteen).ptr, covered).result, PROOF_SAME);
}

static void any_of_many_patterns_is_found_at_once(void **state)
{
    (void)state;
    struct buf patterns = {test_arena};
    for (int i = 0; i < 60; i++)
        buf_printf(&patterns, "sync-regexp /team%d/.*-backup\n", i);
    const char *before = buf_str(&patterns).ptr;
    struct diff diff =
        diff_within(before, str_printf(test_arena, "%signore-prefix /a/", before).ptr, 0, 300000);
    assert_int_equal(diff.changes.count, 60);
    assert_int_equal(diff.open_prefixes.count, 0);
}

static void exploding_patterns_end_within_the_budget(void **state)
{
    (void)state;
#ifndef SYNCRULES_SANITIZED
    const struct rlimit cap = {512 << 20, RLIM_INFINITY};
    assert_int_equal(setrlimit(RLIMIT_AS, &cap), 0);
#endif
    const char *exploding = "sync-regexp ^.{16}-.*-.{16}$";
    assert_int_equal(diff_of(exploding, "ignore-equal /").result, PROOF_DIFFERENT);
    assert_int_equal(diff_of("sync-regexp -.{200}x", "ignore-equal /").result, PROOF_DIFFERENT);
    assert_int_equal(
        diff_of(exploding,
                "@a/b 5\nsync-regexp ^.{16}-.*-.{16}$\n@cpaas-system/etcd-sync-ignore-text "
                "0\nignore-equal /")
            .result,
        PROOF_SAME);
    /* The same language twice, with more states than any budget allows. */
    struct diff diff = diff_of("sync-regexp ^/x/.*-.{40}$", "sync-regexp ^/x/.*-.{20}.{20}$");
    assert_int_equal(diff.result, PROOF_UNDECIDED);
    assert_str(diff.open_prefixes.items[0], "/x/");
}

static void no_budget_gives_a_wrong_answer(void **state)
{
    (void)state;
    const char *rules = "sync-glob /a/*b\nsync-kvs /a x\nignore-kvs /a/ y";
    const char *same = "sync-regexp ^/a/[^/]*b$\nsync-kvs /a x\nignore-kvs /a/ y";
    const char *other = "sync-regexp ^/a/[^/c]*b$\nsync-kvs /a x\nignore-kvs /a/ y";
    assert_int_equal(diff_within(rules, same, 0, 0).result, PROOF_UNDECIDED);
    for (uint64_t budget = 0; budget < 3000; budget += 7) {
        assert_int_not_equal(diff_within(rules, same, 0, budget).result, PROOF_DIFFERENT);
        assert_int_not_equal(diff_within(rules, other, 0, budget).result, PROOF_SAME);
    }
    assert_int_equal(diff_within(rules, same, 0, 3000).result, PROOF_SAME);
}

/* An odd number of eight variables are true. */
static formula parity(struct bdd *bdd)
{
    formula odd = NEVER;
    for (uint32_t level = 0; level < 8; level++)
        odd = bdd_differ(bdd, odd, bdd_variable(bdd, level));
    return odd;
}

static void a_question_that_ran_out_does_not_mislead_the_next(void **state)
{
    (void)state;
    for (uint64_t limit = 0; limit < 100; limit++) {
        struct budget budget = {.limit = limit};
        struct bdd *bdd = bdd_create(test_arena, &budget);
        parity(bdd);
        assert_true(budget_exhausted(&budget));
        budget.limit = UINT64_MAX;
        bdd_reset(bdd);
        formula odd = parity(bdd);
        for (unsigned bits = 0; bits < 256; bits++) {
            uint8_t values[8];
            for (size_t level = 0; level < COUNT_OF(values); level++)
                values[level] = bits >> level & 1;
            assert_int_equal(bdd_possible(bdd, odd, values), __builtin_parity(bits));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(tells_same_from_different),
        TEST(a_reading_is_named_only_when_it_matters),
        TEST(without_the_baseline_silence_is_not_ignore),
        TEST(pre_sync_order_counts_but_repeats_do_not),
        TEST(thirty_filters_are_proved),
        TEST(sixteen_word_globs_do_not_multiply),
        TEST(any_of_many_patterns_is_found_at_once),
        TEST(exploding_patterns_end_within_the_budget),
        TEST(no_budget_gives_a_wrong_answer),
        TEST(a_question_that_ran_out_does_not_mislead_the_next),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
