/* Putting lines back undoes a cut, byte for byte, whichever lines went and in whatever order. */
#include "chart/line_merge.h"
#include "chart/restore.h"
#include "support/shell.h"

enum { GROUP_COUNT = 3, MAX_LINES = 7 };

static struct chart cut(const struct chart *chart, const struct rule_table *rules)
{
    bool *remove = ARENA_ARRAY(test_arena, bool, chart->entries.count);
    for (size_t i = 0; i < chart->entries.count; i++)
        remove[i] = chart->entries.items[i].portable &&
                    rule_table_has(rules, &chart->entries.items[i].rule);
    struct str bytes;
    struct chart rest;
    assert_ok(chart_cut(&bytes, test_arena, chart, remove, test_diags));
    assert_ok(chart_reread(&rest, test_arena, chart, bytes, test_diags));
    return rest;
}

static void cut_and_restore(const struct chart *original, struct rng *rng)
{
    struct rule_table *groups[GROUP_COUNT], *seen = rule_table_create(test_arena);
    for (size_t i = 0; i < GROUP_COUNT; i++)
        groups[i] = rule_table_create(test_arena);
    size_t spread = GROUP_COUNT + rng_below(rng, 4); /* what falls beyond the groups stays */
    VEC_EACH (const struct chart_entry, entry, &original->entries) {
        size_t group = rng_below(rng, spread);
        if (entry->portable && rule_table_add(seen, &entry->rule, 0) && group < GROUP_COUNT)
            rule_table_add(groups[group], &entry->rule, 0);
    }

    struct chart chart = *original;
    for (size_t i = 0; i < GROUP_COUNT; i++)
        chart = cut(&chart, groups[i]);
    for (size_t i = 0, first = rng_below(rng, GROUP_COUNT); i < GROUP_COUNT; i++) {
        struct chart before = chart;
        assert_ok(chart_restore(&chart, test_arena, &before, original->bytes,
                                groups[(first + i) % GROUP_COUNT], test_diags));
    }
    assert_str(chart.bytes, original->bytes.ptr);
}

static void a_cut_is_undone_exactly(void **state)
{
    (void)state;
    test_require_helm();
    static const char *const paths[] = {TESTDATA "/example/chart",
                                        TESTDATA "/charts/awkward/templates/keys.yaml",
                                        TESTDATA "/charts/awkward/templates/trimming.yaml"};
    struct rng rng = {7};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        struct chart chart;
        assert_ok(
            chart_read_file(&chart, test_arena, paths[i], &(struct chart_options){0}, test_diags));
        for (int round = 0; round < 6; round++)
            cut_and_restore(&chart, &rng);
    }
}

static str_vec random_lines(struct rng *rng)
{
    static const char *const texts[] = {"a\n", "b\n", "c\n"};
    str_vec lines = {0};
    for (size_t count = rng_below(rng, MAX_LINES + 1); count; count--)
        VEC_PUSH(test_arena, &lines, str_of(RNG_PICK(rng, texts)));
    return lines;
}

static size_t longest_common(const str_vec *a, size_t i, const str_vec *b, size_t j)
{
    if (i == a->count || j == b->count)
        return 0;
    if (str_eq(a->items[i], b->items[j]))
        return 1 + longest_common(a, i + 1, b, j + 1);
    size_t left = longest_common(a, i + 1, b, j), right = longest_common(a, i, b, j + 1);
    return left > right ? left : right;
}

static void an_alignment_is_as_long_as_brute_force_finds(void **state)
{
    (void)state;
    struct rng rng = {1};
    for (int round = 0; round < 500; round++) {
        str_vec a = random_lines(&rng), b = random_lines(&rng);
        const size_t *places = lines_align(test_arena, &a, &b);
        size_t count = 0;
        for (size_t i = 0, next = 0; i < a.count; i++) {
            if (places[i] == NO_LINE)
                continue;
            require(places[i] >= next && places[i] < b.count);
            require(str_eq(a.items[i], b.items[places[i]]));
            next = places[i] + 1;
            count++;
        }
        assert_int_equal(count, longest_common(&a, 0, &b, 0));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_cut_is_undone_exactly),
        TEST(an_alignment_is_as_long_as_brute_force_finds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
