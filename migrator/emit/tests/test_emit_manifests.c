#include "base/buf.h"
#include "emit/manifests.h"
#include "input/manifest.h"
#include "support/sample_migration.h"
#include "support/testing.h"

static configmap_vec read_back(const struct migration *migration, size_t product)
{
    configmap_vec configmaps = {0};
    struct str text = emit_configmaps(test_arena, migration, &migration->products.items[product]);
    assert_ok(manifest_parse(&configmaps, test_arena, text, "configmap.yaml", test_diags));
    require(configmaps.count == migration->products.items[product].configmaps.count);
    return configmaps;
}

static struct str value_of(const member_vec *members, const char *key)
{
    const struct member *member = member_find(members, str_of(key));
    require(member);
    return member->value;
}

static void writes_each_configmap_with_its_guards_listed(void **state)
{
    (void)state;
    struct migration *migration = sample_migration();
    assert_str(
        emit_configmaps(test_arena, migration, migration->products.items),
        "# etcd-sync replication rules of argocd\n"
        "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: argocd-rules\n  namespace: argocd\n"
        "  labels:\n    etcd-sync.cpaas.io/enabled: \"true\"\n"
        "  annotations:\n    etcd-sync.cpaas.io/weight: \"0\"\n"
        "    syncrules/migrated: argocd/argocd-rules\n"
        "    syncrules/accepted: kvs-guess\n"
        "    # Guards: copies that make this layer act as the baseline did. "
        "`syncrules refresh` updates them.\n"
        "    syncrules/guards: |\n"
        "      from cpaas-system/etcd-sync-ignore-text\n"
        "      ignore-kvs-file.txt /registry/secrets/argocd/ service-account-token"
        " <- /registry/secrets/ service-account-token\n"
        "data:\n"
        "  sync-prefix-file.txt: |\n    /registry/secrets/argocd/\n"
        "  ignore-kvs-file.txt: |\n    /registry/secrets/argocd/ service-account-token\n"
        "  pre-sync-prefix-file.txt: |\n"
        "    /registry/z-from-round-one/\n    /registry/m/\n    /registry/a/\n"
        "---\n"
        "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: argocd-override\n  namespace: argocd\n"
        "  labels:\n    etcd-sync.cpaas.io/enabled: \"true\"\n"
        "  annotations:\n    etcd-sync.cpaas.io/weight: \"10\"\n"
        "    syncrules/migrated: argocd/argocd-override\n"
        "    syncrules/accepted: kvs-guess\n"
        "data:\n"
        "  ignore-prefix-file.txt: |\n    /registry/secrets/argocd/redis\n");
}

static void a_moved_rule_that_is_carried_already_appears_once(void **state)
{
    (void)state;
    struct migration *migration = sample_migration();
    sample_add_moved(migration, 0, KIND_PRE_SYNC, STR("/registry/z-from-round-one/"));
    assert_str(value_of(&read_back(migration, 0).items[0].data, "pre-sync-prefix-file.txt"),
               "/registry/z-from-round-one/\n/registry/m/\n/registry/a/\n");
}

static void names_that_look_like_other_types_stay_strings(void **state)
{
    (void)state;
    static const char *const names[] = {"true", "123", "no",   "y",          "null",
                                        "1e3",  "010", "0x1f", "2026-01-01", "off"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct migration *migration = sample_migration();
        migration->products.items[1].configmaps.items[0].ns = str_of(names[i]);
        assert_contains(emit_configmaps(test_arena, migration, &migration->products.items[1]),
                        str_printf(test_arena, "namespace: \"%s\"\n", names[i]).ptr);
        assert_str(read_back(migration, 1).items[0].ns, names[i]);
    }
}

static struct str random_rule(struct rng *rng)
{
    static const char *const pieces[] = {
        "/a",   " ",      "\t",     "#", ": ", "- ",       "---",    "...",    "\"",   "'",
        "\\",   "\\n",    "|",      ">", "&x", "*x",       "%",      "\r",     "\x01", "\x7f",
        "证书", "\u2028", "\ufeff", "😀", "{",  "\xc2\x85", "\u00a0", "\u3000", "[",    "!",
    };
    for (;;) {
        struct buf text = {test_arena};
        for (size_t count = 1 + rng_below(rng, 4); count > 0; count--)
            buf_puts(&text, RNG_PICK(rng, pieces));
        struct str rule = buf_str(&text);
        if (rule_line_trim(&rule))
            return rule;
    }
}

static void any_rule_reads_back_unchanged(void **state)
{
    (void)state;
    struct rng rng = {7};
    for (int round = 0; round < 1000; round++) {
        struct migration *migration = sample_migration();
        struct str first = random_rule(&rng), second = random_rule(&rng);
        if (str_eq(first, second))
            continue;
        sample_add_moved(migration, 1, KIND_SYNC_EQUAL, first);
        sample_add_moved(migration, 1, KIND_SYNC_EQUAL, second);
        assert_str(value_of(&read_back(migration, 1).items[0].data, "sync-equal-file.txt"),
                   str_printf(test_arena, "%.*s\n%.*s\n", STR_ARG(first), STR_ARG(second)).ptr);
    }
}

static void a_witness_cannot_leave_its_comment(void **state)
{
    (void)state;
    struct migration *migration = sample_migration();
    migration->products.items[0].configmaps.items[0].guards.items[0].flips.key =
        STR("/a\nb: c\r---\xc2\x85x: y\u2028z: \xff\0");
    assert_str(read_back(migration, 0).items[0].name, "argocd-rules");
}

static void tests_give_values_and_encode_bad_bytes(void **state)
{
    (void)state;
    assert_contains(emit_tests(test_arena, sample_migration()->products.items),
                    "\ntests:\n"
                    "  - name: sync hit\n    event: put\n    key: /registry/secrets/argocd/a\n"
                    "    value: \"\"\n    action: sync\n    source: argocd/argocd-rules\n"
                    "  - name: baseline override\n    event: delete\n"
                    "    keyBase64: \"L3JlZ2lzdHJ5L3NlY3JldHMvYXJnb2NkL3JlZGlz/w==\"\n"
                    "    action: ignore\n    source: argocd/argocd-override\n");
}

static void the_apply_limit_counts_json_escapes(void **state)
{
    (void)state;
    for (const char *filler = "a<"; *filler; filler++) {
        struct migration *migration = sample_migration();
        struct buf rule = {test_arena};
        memset(buf_extend(&rule, 50000), *filler, 50000);
        sample_add_moved(migration, 1, KIND_SYNC_EQUAL, buf_str(&rule));
        assert_int_equal(needs_server_side_apply(migration, &migration->products.items[1]),
                         *filler == '<');
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(writes_each_configmap_with_its_guards_listed),
        TEST(a_moved_rule_that_is_carried_already_appears_once),
        TEST(names_that_look_like_other_types_stay_strings),
        TEST(any_rule_reads_back_unchanged),
        TEST(a_witness_cannot_leave_its_comment),
        TEST(tests_give_values_and_encode_bad_bytes),
        TEST(the_apply_limit_counts_json_escapes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
