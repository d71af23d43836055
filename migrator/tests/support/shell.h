/* Runs commands as a user would: in this test's folder, with syncrules on PATH, $TESTDATA set, and
 * a git that knows nothing of the machine's configuration. */
#pragma once

#include "support/testing.h"

#include <jansson.h>

struct outcome {
    int status;
    struct str out, err;
};

/* Runs a script with sh -e. A crash or a sanitizer's report fails the test. */
struct outcome shell(const char *format, ...) PRINTF_LIKE(1);

/* The same, failing the test unless the script ends with the given status. */
struct outcome shell_expect(int status, const char *format, ...) PRINTF_LIKE(2);

/* Skips the test, which says so, if there is no helm on PATH. */
void test_require_helm(void);

/* Parses JSON that lasts as long as the test. */
json_t *test_json(struct str text);
