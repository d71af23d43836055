#include "base/buf.h"
#include "base/task.h"
#include "support/testing.h"

#include <stdatomic.h>

struct record {
    size_t key, place;
};

static int compare_keys(const void *a, const void *b)
{
    return COMPARE(((const struct record *)a)->key, ((const struct record *)b)->key);
}

static void test_lists_of_every_length_are_sorted_and_lose_nothing(void **state)
{
    (void)state;
    struct rng rng = {1};
    for (size_t count = 0; count < 60; count++) {
        VEC(struct record) records = {0};
        index_vec keys = {0};
        for (size_t i = 0; i < count; i++) {
            VEC_PUSH(test_arena, &keys, rng_below(&rng, 20));
            VEC_PUSH(test_arena, &records, (struct record){keys.items[i], i});
        }
        VEC_SORT(&records, compare_keys);
        size_t last_key = 0;
        VEC_EACH (const struct record, record, &records) {
            assert_true(record->key >= last_key);
            assert_int_equal(record->key, keys.items[record->place]);
            keys.items[record->place] = SIZE_MAX; /* so that it cannot come twice */
            last_key = record->key;
        }
    }
}

struct handshake {
    atomic_bool caller_went_on;
    struct str answer;
};

static void answer_later(struct arena *arena, void *context)
{
    struct handshake *handshake = context;
    while (!handshake->caller_went_on) {
    }
    handshake->answer = str_printf(arena, "%d", 42);
}

static void test_a_task_runs_beside_its_caller_and_its_result_stays(void **state)
{
    (void)state;
    struct handshake handshake = {0};
    struct task *task = task_start(test_arena, answer_later, &handshake);
    handshake.caller_went_on = true;
    task_wait(task);
    assert_str(handshake.answer, "42");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(test_lists_of_every_length_are_sorted_and_lose_nothing),
        TEST(test_a_task_runs_beside_its_caller_and_its_result_stays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
