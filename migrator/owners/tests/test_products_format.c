/* A products.yaml that was written for version 1 is read whole. */
#include "owners/products.h"
#include "support/testing.h"

#define SAMPLE TESTDATA "/formats/v1/products.yaml"

static void reads_the_version_1_sample_whole(void **state)
{
    (void)state;
    struct products products;
    assert_ok(products_parse(&products, test_arena, test_read(SAMPLE), SAMPLE, test_diags));
    require(products.list.count == 1);
    assert_str(products.list.items[0].name, "tekton");
    assert_str(products.list.items[0].ns, "tekton-pipelines");
    assert_contains(products.list.items[0].repo, "../tekton-config");
    assert_str(products.list.items[0].path, "deploy/dr");

    static const struct {
        enum claim_type type;
        const char *text;
        size_t product;
    } expected[] = {
        {CLAIM_MATCH, "tekton\\.dev/signing$", 0},
        {CLAIM_PREFIX, "/registry/secrets/global-credentials/devops-", 0},
        {CLAIM_GROUP, "tekton.dev", 0},
        {CLAIM_NAMESPACE, "devops-ci", 0},
        {CLAIM_PREFIX, "/registry/tekton.dev/tasks/devops-sandbox/", NO_INDEX},
    };
    require(products.claims.count == COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        assert_int_equal(products.claims.items[i].type, expected[i].type);
        assert_str(products.claims.items[i].text, expected[i].text);
        assert_int_equal(products.claims.items[i].product, expected[i].product);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(reads_the_version_1_sample_whole)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
