/* A folder is read as it is deployed, on disk and at a revision alike. Here a script stands in for
 * kustomize; scripts/e2e/kustomize.sh asks the real one. */
#include "base/buf.h"
#include "support/manifests.h"
#include "support/shell.h"

/* "rule NAME FILE" writes a source that syncs /NAME; "k FOLDER TEXT" writes a kustomization. */
#define FUNCTIONS                                                                            \
    MANIFEST_FUNCTIONS                                                                       \
    "rule() { mkdir -p \"$(dirname $2)\"; manifest ns/$1 sync-prefix-file.txt /$1 > $2; }\n" \
    "k() { mkdir -p $1; printf '%%s\\n' \"$2\" > $1/kustomization.yaml; }\n"                 \
    "commit() { git init -q; git add .; git commit -qm 1; }\n"                               \
    "alone() { program=$(command -v syncrules); PATH=$PWD/bin \"$program\" \"$@\"; }\n"

static const char *const forms[] = {"d", "git:HEAD:d"};

static void a_chart_needs_helm_whatever_lies_beside_it(void **state)
{
    (void)state;
    struct outcome got = shell_expect(
        2, FUNCTIONS "rule a d/configmap.yaml; rule a d/chart/templates/a.yaml\n"
                     "echo '{apiVersion: v2, name: a, version: 1.0.0}' > d/chart/Chart.yaml\n"
                     "alone compile d -o out");
    assert_contains(got.err, "install Helm");
}

static void lists_are_followed_without_kustomize(void **state)
{
    (void)state;
    static const struct {
        const char *setup, *sources, *warning;
    } rows[] = {
        {"rule a d/a.yaml; rule b d/b.yaml; k d 'resources: [a.yaml]'", "a", "d/b.yaml: warning"},
        {"rule a d/a.txt; rule b b.yaml; k d 'resources: [./a.txt, ../b.yaml]'", "ab"},
        {"rule a base/a.yaml; k base 'resources: [a.yaml]'; k d '{bases: [../base], patches: []}'",
         "a"},
        {"rule a d/x/a.yaml; k d/x 'resources: [a.yaml]'; k d/y 'resources: [../x]'; rule b "
         "d/b.yaml",
         "ab"},
        {"rule a d/x/a.yaml; k d/x 'resources: [a.yaml]'; rule b d/b.yaml; k d 'resources: "
         "[b.yaml]'",
         "b", "d/x/a.yaml: warning"},
        {"rule a d/a.yaml; rule b d/b.yaml; echo 'resources: [b.yaml]' > d/Kustomization", "b",
         "not-deployed"},
        {"rule a d/a.yaml; rule b d/c/b.yaml; k d/c '{kind: Component, resources: [b.yaml]}'", "a",
         "not-deployed"},
        {"rule a x/y/a.yaml; k x/y 'resources: [a.yaml]'; k x/z 'resources: [../y]'\n"
         "k d 'resources: [link]'; ln -s ../x/z d/link",
         "a"},

    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        shell_expect(0, FUNCTIONS "mkdir %zu; cd %zu; %s; commit", i, i, rows[i].setup);
        for (size_t form = 0; form < COUNT_OF(forms); form++) {
            struct outcome got = shell_expect(
                0,
                FUNCTIONS
                "cd %zu; alone compile %s -o out > /dev/null\n"
                "sed -n 's/.*\"name\": \"\\(.\\)\",/\\1/p' out/snapshot.json | tr -d '\\n'",
                i, forms[form]);
            assert_str(got.out, rows[i].sources);
            if (rows[i].warning)
                assert_contains(got.err, rows[i].warning);
            else
                assert_str(got.err, "");
        }
    }
}

static void what_cannot_be_known_is_refused(void **state)
{
    (void)state;
    static const char *const rows[][2] = {
        {"k d '{resources: [a.yaml], namespace: x}'", "[needs-kustomize]"},
        {"k d '{resources: [a.yaml], NamePrefix: x}'", "[needs-kustomize]"},
        {"k b 'namespace: x'; k d 'resources: [a.yaml, ../b]'", "[needs-kustomize]"},
        {"k d/x 'resources: [../y]'; k d/y 'resources: [../x]'", "[needs-kustomize]"},
        {"echo 'metadata: {annotations: {config.kubernetes.io/local-config: y}}' > d/b.yaml\n"
         "k d 'resources: [a.yaml, b.yaml]'",
         "[needs-kustomize]"},
        {"k d 'resources: [a.yaml, https://user:SECRET@localhost/base]'",
         "d/kustomization.yaml:1:21: error: this resource is remote"},
        {"k d 'resources: [a.yaml, b.yaml]'", "no file or folder 'b.yaml'"},
        {"rule b d/x/b.yaml; k d 'resources: [a.yaml, x]'", "has no kustomization file"},
        {"k d 'resources: [a.yaml]'; cp d/kustomization.yaml d/kustomization.yml", "more than one"},
        {"k d 'resources: a.yaml'", "must be a list"},
        {"k d 'resources: [a.yaml'", "invalid YAML"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        shell_expect(0, FUNCTIONS "mkdir %zu; cd %zu; rule a d/a.yaml; %s; commit", i, i,
                     rows[i][0]);
        for (size_t form = 0; form < COUNT_OF(forms); form++) {
            struct str err =
                shell_expect(2, FUNCTIONS "cd %zu; alone diff %s d/a.yaml", i, forms[form]).err;
            assert_contains(err, rows[i][1]);
            assert_lacks(err, "SECRET");
        }
    }
    assert_contains(shell_expect(2, "cd 0; syncrules check d/*").err, "give the folder");
}

static void findings_in_a_build_point_at_what_people_edit(void **state)
{
    (void)state;
    test_write("base/a.yaml", STR("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n"
                                  "  sync-prefix-file.txt: |\n    /a/\n    /registry/nodes/\n"));
    test_write("d/rules.txt", STR("# ours\n\n/registry/ingresses/\n"));
    test_write(
        "built",
        STR("apiVersion: v1\nkind: ConfigMap\n"
            "metadata: {name: p-a, namespace: ns, labels: {etcd-sync.cpaas.io/enabled: 'true'}}\n"
            "data: {sync-prefix-file.txt: \"/a/\\n/registry/nodes/\\n\",\n"
            "  ignore-prefix-file.txt: \"# ours\\n\\n/registry/ingresses/\\n\",\n"
            "  sync-delete-prefix-file.txt: /registry/endpoints/}\n"));
    shell_expect(0, FUNCTIONS
                 "k base 'resources: [a.yaml]'\n"
                 "k d '{resources: [../base], namePrefix: p-, configMapGenerator: [{files: "
                 "[k=rules.txt]}]}'\n"
                 "commit; mkdir bin\n"
                 "printf '#!/bin/sh\\ntest -f rules.txt -a -f ../base/a.yaml && exec %%s %%s\\n' "
                 "\"$(command -v cat)\" \"$PWD/built\" > bin/kubectl; chmod +x bin/kubectl");
    for (size_t form = 0; form < COUNT_OF(forms); form++) {
        struct outcome got = shell_expect(0, FUNCTIONS "alone check %s", forms[form]);
        assert_contains(got.out, "ns/p-a");
        assert_contains(got.err, "base/a.yaml:7:5: warning: '/registry/nodes/'");
        assert_contains(got.err, "d/rules.txt:3:1: warning: '/registry/ingresses/'");
        assert_contains(got.err, "d/kustomization.yaml:1:1: warning: '/registry/endpoints/'");
    }
    assert_contains(shell_expect(2, FUNCTIONS "cp -r d e; alone check .").err,
                    "[several-overlays]");
    assert_contains(shell_expect(2, FUNCTIONS "k e 'resources: [../base]'; alone check .").err,
                    "[several-overlays]");
    assert_contains(shell_expect(2, FUNCTIONS "rm built; alone check d").err, "[kustomize-failed]");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(lists_are_followed_without_kustomize),
        TEST(a_chart_needs_helm_whatever_lies_beside_it),
        TEST(what_cannot_be_known_is_refused),
        TEST(findings_in_a_build_point_at_what_people_edit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
