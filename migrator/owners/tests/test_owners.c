/* Claims, products.yaml, and the products that are guessed without it. */
#include "base/buf.h"
#include "owners/owners.h"
#include "support/testing.h"

#define CRDS "/registry/apiextensions.k8s.io/customresourcedefinitions/"

static const char products_text[] =
    "products:\n"
    "  ci: {namespace: ci, groups: [tekton.dev, shared.io], namespaces: [ci], prefixes: "
    "[/registry/secrets/ci-]}\n"
    "  hooks: {namespace: h, groups: [triggers.tekton.dev, shared.io], match: ['ca-roots?$', "
    "'both']}\n"
    "  argo: {namespace: a, prefixes: [/registry/tekton.dev/tasks/], match: ['(?i)ARGO-\\d', "
    "'bo+th']}\n"
    "platform: {prefixes: [/registry/tekton.dev/tasks/sandbox/]}\n";

static const struct {
    enum rule_kind kind;
    const char *rule, *owner;
} claims[] = {
    {KIND_SYNC_PREFIX, "/registry/tekton.dev", "ci"},
    {KIND_SYNC_PREFIX, "/registry/operator.tekton.dev/", "ci"},
    {KIND_SYNC_PREFIX, "/registry/triggers.tekton.dev/x/ci/", "hooks"},
    {KIND_SYNC_PREFIX, "/registry/nottekton.dev/", "unowned"},
    {KIND_SYNC_PREFIX, "/registry/secrets/x/tekton.dev", "unowned"},
    {KIND_SYNC_PREFIX, "/registry/tekton.dev/tasks/", "argo"},
    {KIND_SYNC_PREFIX, "/registry/tekton.dev/tasks/sandbox/a", "platform"},
    {KIND_SYNC_PREFIX, "/registry/tekton.dev/tasks/sandbox/ca-root", "hooks"},
    {KIND_SYNC_PREFIX, "/registry/shared.io/", "contested"},
    {KIND_SYNC_PREFIX, "/both", "contested"},
    {KIND_SYNC_PREFIX, "/argo-1", "argo"},
    {KIND_SYNC_PREFIX, "/registry/roles/ci", "ci"},
    {KIND_SYNC_PREFIX, "/registry/services/specs/ci/", "ci"},
    {KIND_SYNC_PREFIX, "/registry/other.io/things/ci/", "ci"},
    {KIND_SYNC_PREFIX, "/registry/clusterroles/ci", "unowned"},
    {KIND_SYNC_EQUAL, "/registry/other.io/things/ci", "unowned"},
    {KIND_SYNC_EQUAL, "/registry/roles/other/ci", "unowned"},
    {KIND_SYNC_EQUAL, CRDS "tasks.tekton.dev", "ci"},
    {KIND_SYNC_GLOB, CRDS "*.triggers.tekton.dev", "hooks"},
    {KIND_SYNC_GLOB, "/registry/*/ci/*", "ci"},
    {KIND_SYNC_GLOB, "/registry/roles/ci*/*", "unowned"},
    {KIND_SYNC_REGEXP, "^/registry/tekton\\.dev/(a|b)/", "ci"},
    {KIND_SYNC_REGEXP, "(?i)^/registry/tekton.dev/", "ci"},
    {KIND_SYNC_REGEXP, "tekton\\.dev/", "ci"},
    {KIND_SYNC_REGEXP, "/registry/secrets/ci-.*|/registry/secrets/ci-x", "ci"},
    {KIND_SYNC_REGEXP, "^/registry/tekton\\.dev/|^/registry/secrets/", "unowned"},
    {KIND_SYNC_REGEXP, "^/registry/roles/(ci|cd)/", "unowned"},
    {KIND_IGNORE_KVS, "/registry/secrets/ tekton.dev/x", "unowned"},
    {KIND_IGNORE_KVS, "/registry/secrets/ci/ ca-roots", "hooks"},
};

static void add_entry(struct migration *migration, enum rule_kind kind, const char *text)
{
    struct entry entry = {0};
    assert_ok(rule_parse(&entry.line.rule, test_arena, kind, str_of(text), NO_LOCATION, STR(""),
                         test_diags));
    VEC_PUSH(test_arena, &migration->entries, entry);
}

static int assign(struct migration *migration, struct str text)
{
    struct products products;
    if (products_parse(&products, test_arena, text, "products.yaml", test_diags) < 0)
        return -1;
    return owners_assign(migration, test_arena, &products, NULL, test_diags);
}

static const char *owner_of(const struct migration *migration, size_t index)
{
    const struct entry *entry = &migration->entries.items[index];
    return entry->owner == OWNER_PRODUCT ? migration->products.items[entry->product].name.ptr
                                         : owner_name(entry->owner);
}

static void the_strongest_claim_wins(void **state)
{
    (void)state;
    struct migration migration = {0};
    for (size_t i = 0; i < COUNT_OF(claims); i++)
        add_entry(&migration, claims[i].kind, claims[i].rule);
    assert_ok(assign(&migration, str_of(products_text)));
    for (size_t i = 0; i < COUNT_OF(claims); i++)
        if (strcmp(owner_of(&migration, i), claims[i].owner) != 0)
            test_fail("%s went to %s", claims[i].rule, owner_of(&migration, i));
    assert_str(migration.entries.items[8].claim, "ci by group shared.io, hooks by group shared.io");
    assert_str(migration.products.items[0].name, "argo");
}

/* Matches are looked up by some text that they must hold, which these make hard to tell. */
static void no_match_is_overlooked(void **state)
{
    (void)state;
    static const char *const matches[] = {
        "/abx?c",     "/abx*c",      "/abx{0}c", "/a.c",    "xyz|abc",   "/a\\x62c", "/a[b]c",
        "/ab(xyz)?c", "\\/abc\\.?$", "^/abé?c",  "\\Q/abc", "/abx\\E?c", "/ab+c"};
    for (size_t i = 0; i < COUNT_OF(matches); i++) {
        struct migration migration = {0};
        add_entry(&migration, KIND_SYNC_PREFIX, "/abc");
        assert_ok(assign(
            &migration,
            str_printf(test_arena, "products: {p: {namespace: p, match: ['%s']}}", matches[i])));
        if (migration.entries.items[0].owner != OWNER_PRODUCT)
            test_fail("%s was overlooked", matches[i]);
    }
}

static void a_bad_file_gets_one_message(void **state)
{
    (void)state;
    static const char *const files[][2] = {
        {"reading: equal-is-fnal", "products.yaml:1:10: error: no reading is named"},
        {"accept: [kvs-gues]", "did you mean 'kvs-guess'?"},
        {"- a", "must be a mapping"},
        {"product: {}", "did you mean 'products'?"},
        {"version: 2\nnew: 1", "products.yaml:1:10: error: this products file has version 2"},
        {"products:\n  a:\n    namespace: a\n    group: [x.io]",
         "products.yaml:4:5: error: product a has no member named 'group'"},
        {"products:\n  a:\n    namspace: a", "did you mean 'namespace'?"},
        {"products:\n  a:", "products.yaml:2:3: error: product a has no namespace"},
        {"products: {a: {namespace: A_b}}", "refuses 'A_b' as a namespace"},
        {"products: {a: {namespace: no}}", "put it in quotes"},
        {"products: {../a: {namespace: a}}", "cannot name"},
        {"products: {a.lock: {namespace: a}}", "cannot name"},
        {"products: {a: {namespace: a}, a: {namespace: b}}", "duplicate key"},
        {"products: {a: {namespace: a, groups: x.io}}", "must be a list"},
        {"products: {a: {namespace: a, groups: ['*.x.io']}}", "subgroups are included"},
        {"products: {a: {namespace: a, prefixes: ['']}}", "the start of one key"},
        {"products: {a: {namespace: a, match: ['(']}}", "no valid regexp"},
        {"products: {a: {namespace: a, path: ../x}}", "out of the repository"},
        {"products: {a: {namespace: a, ship: chart}}", "cannot ship as 'chart'"},
        {"products: {a: {namespace: a, name: Rules}}", "'Rules' cannot name"},
        {"products: {a: {namespace: a, name: b}, b: {namespace: a}}", "both write a/b-rules"},
        {"products: {}\nplatform: {namespace: a}", "did you mean 'namespaces'?"},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        test_diags->list.count = 0;
        assert_int_equal(assign(&(struct migration){0}, str_of(files[i][0])), -1);
        assert_contains(test_diags_text(), files[i][1]);
        if (test_diags->list.count != 1 || !test_diags->list.items[0].fix.len)
            test_fail("%s gave:\n%s", files[i][0], test_diags_text().ptr);
    }
}

static void guesses_products_and_drafts_the_same(void **state)
{
    (void)state;
    static const char *const guesses[][2] = {
        {"/registry/tekton.dev/", "tekton"},
        {CRDS "a.triggers.tekton.dev", "tekton"},
        {"/registry/secrets/tekton-pipelines/", "tekton"},
        {"/registry/dex.coreos.com/", "dex"},
        {"/registry/cluster.x-k8s.io/", "cluster.x-k8s.io"},
        {"/registry/cluster.alauda.io/", "cluster.alauda.io"},
        {"/registry/gateway.networking.k8s.io/", "unowned"},
        {CRDS, "unowned"},
        {"/registry/on.io/", "on"},
        {"/registry/123.io/", "123"},
    };
    struct migration inferred = {0};
    for (size_t i = 0; i < COUNT_OF(guesses); i++)
        add_entry(&inferred, KIND_SYNC_PREFIX, guesses[i][0]);
    struct migration drafted = inferred;
    drafted.entries.items = arena_copy(test_arena, inferred.entries.items, inferred.entries.count,
                                       sizeof(struct entry));

    struct products products;
    products_infer(&products, test_arena, &inferred, NULL);
    assert_ok(owners_assign(&inferred, test_arena, &products, NULL, test_diags));
    assert_ok(assign(&drafted, products_draft(test_arena, &products)));
    for (size_t i = 0; i < COUNT_OF(guesses); i++) {
        assert_string_equal(owner_of(&inferred, i), guesses[i][1]);
        assert_string_equal(owner_of(&drafted, i), guesses[i][1]);
    }
    assert_true(inferred.products_inferred && VEC_LAST(&inferred.products)->ns_guessed);
    assert_str(VEC_LAST(&drafted.products)->ns, "tekton-pipelines");

    products_infer(&products, test_arena, &(struct migration){0}, NULL);
    assert_ok(assign(&(struct migration){0}, products_draft(test_arena, &products)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_strongest_claim_wins),
        TEST(no_match_is_overlooked),
        TEST(a_bad_file_gets_one_message),
        TEST(guesses_products_and_drafts_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
