#include "support/rollout.h"

static const char functions[] =
    "export SOURCE_DATE_EPOCH=1767398400 CHART=repo/chart/templates/sync-key-cm.yaml\n"
    "commit() { git -C repo add -A; git -C repo commit -qm change; }\n"
    "edit() { cp \"$1\" .before; sed -i \"$2\" \"$1\"; ! cmp -s .before \"$1\" || exit 98; }\n"
    "upgrade() {\n"
    "    mkdir -p $1\n"
    "    sed 's/{{ .Release.Namespace }}/cpaas-system/; /{{/d' $CHART >$1/baseline.yaml\n"
    "}\n"
    "apply() {\n"
    "    sed '/io.weight:/{p; s/weight:.*/status: accepted/p\n"
    "        s/status:.*/processed-at: \"2026-01-01T00:00:00Z\"/p\n"
    "        s/processed-at:.*/observed-hash: theirs/}' out/products/$2/configmap.yaml "
    ">$1/$2.yaml\n"
    "}\n"
    "cleanup() { syncrules cleanup --plan out --repo repo --product \"$@\"; }\n"
    "rollback() { syncrules rollback --plan out --repo repo --product \"$@\"; }\n"
    "clean() { cleanup \"$@\" >.patch; git -C repo apply <.patch; commit; }\n";

static const char chart[] = "apiVersion: v1\n"
                            "kind: ConfigMap\n"
                            "metadata:\n"
                            "  name: etcd-sync-ignore-text\n"
                            "  namespace: {{ .Release.Namespace }}\n"
                            "data:\n"
                            "  ignore-equal.txt: |\n"
                            "    # alpha\n"
                            "    /registry/alpha.io/apps/{{ .Release.Namespace }}/own\n"
                            "  ignore-prefix-file.txt: |\n"
                            "    # platform\n"
                            "    /registry/events/\n"
                            "    {{- if .Values.mesh }}\n"
                            "    /registry/secrets/mesh/\n"
                            "    {{- end }}\n"
                            "    # zeta\n"
                            "    /registry/zeta.io/runs/\n"
                            "    # sites\n"
                            "    /registry/leases/\n"
                            "    {{- range .Values.extra }}\n"
                            "    {{ . }}\n"
                            "    {{- end }}\n"
                            "  sync-prefix-file.txt: |\n"
                            "    # platform\n"
                            "    /registry/secrets/\n"
                            "    # alpha\n"
                            "    /registry/alpha.io/\n"
                            "    /registry/alpha.io/covered/\n"
                            "    # zeta\n"
                            "    /registry/zeta.io/\n"
                            "  pre-sync-prefix-file.txt: |\n"
                            "    /registry/alpha.io/apps/\n"
                            "    /registry/namespaces/\n"
                            "    /registry/zeta.io/tasks/\n";

/* Only as rendered can alpha's lines move in front of the chart's list. */
static const char products[] = "accept: [as-rendered]\n"
                               "products:\n"
                               "  alpha: {namespace: alpha, groups: [alpha.io]}\n"
                               "  zeta: {namespace: zeta, groups: [zeta.io]}\n";

struct outcome rollout(int status, const char *script)
{
    return shell_expect(status, "%s%s", functions, script);
}

static void plan_and_apply(const char *prepare, const char *options)
{
    shell_expect(0,
                 "%sgit init -q repo\n%s\ncommit\n"
                 "syncrules migrate --repo repo --products products.yaml -o out %s\n"
                 "mkdir -p east; [ -f east/baseline.yaml ] || upgrade east\n"
                 "for product in $(ls out/products); do apply east $product; done",
                 functions, prepare, options);
}

void rollout_start_with(const char *prepare, const char *options)
{
    test_write("repo/chart/Chart.yaml", STR("apiVersion: v2\nname: sync\nversion: 1.0.0\n"));
    test_write("repo/chart/values.yaml", STR("mesh: true\nextra: []\n"));
    test_write("repo/chart/templates/sync-key-cm.yaml", str_of(chart));
    test_write("products.yaml", str_of(products));
    plan_and_apply(prepare, options);
}

void rollout_start(void)
{
    rollout_start_with("", "");
}

void rollout_start_example(void)
{
    plan_and_apply(
        "cp -R \"$TESTDATA\"/example/chart repo; cp \"$TESTDATA\"/example/products.yaml .", "");
}
