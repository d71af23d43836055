/* What every test needs: cmocka, an arena and a folder that last for one test, and seeded
 * randomness. */
#pragma once

#include "base/diag.h"

/* cmocka.h needs these first. */
#include <setjmp.h>
#include <stdarg.h>

/* What cmocka 2 wants in place of assert_in_range() is not in cmocka 1. */
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#include <cmocka.h>

#define TESTDATA SOURCE_DIR "/testdata"

/* Emptied after each test that is listed as TEST(function). */
extern struct arena *const test_arena;
extern struct diags *const test_diags;

int test_teardown(void **state);
#define TEST(function) cmocka_unit_test_teardown(function, test_teardown)

/* Like cmocka's fail_msg() and assert_true(), but static analysis knows that they do not return. */
_Noreturn void test_fail(const char *format, ...) PRINTF_LIKE(1);
#define require(condition) \
    ((condition) ? (void)0 : test_fail("%s:%d: %s", __FILE__, __LINE__, #condition))

#define assert_str(actual, expected) \
    assert_string_equal(str_copy(test_arena, (actual)).ptr, (expected))
void assert_contains(struct str text, const char *part);
void assert_lacks(struct str text, const char *part);

/* Fails, showing test_diags, unless status is 0. */
void assert_ok(int status);

/* test_diags as text, one "file:line:col: severity: message [code] fix" a line. */
struct str test_diags_text(void);

/* A path in this test's own temporary folder. */
const char *test_path(const char *name);

/* Writes test_path(name), making folders as needed, and returns that path. */
const char *test_write(const char *name, struct str content);
struct str test_read(const char *path);

struct rng {
    uint64_t state; /* the seed */
};

/* A number from 0 to limit - 1. */
size_t rng_below(struct rng *rng, size_t limit);
#define RNG_PICK(rng, array) ((array)[rng_below((rng), COUNT_OF(array))])
