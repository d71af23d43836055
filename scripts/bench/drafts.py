"""How well does `inventory` guess who owns what? Usage: drafts.py SYNCRULES [FIRST-SEED [COUNT]]

Each seed gives a made-up chart of mostly ignore lines, in a git repository, whose owners are known.
A line is right if its guessed product stands for its true one, each for at most one other. It is
wrongly claimed if it is the platform's, or if most lines of its guessed product are another's.
"""
import collections
import json
import os
import random
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field

CHART_FILE = "templates/sync-key-cm.yaml"
SHARED = "cpaas-system"


@dataclass
class Product:
    titles: tuple[str, str, str]  # in English, Chinese and Japanese
    switch: str
    groups: list[str]
    namespaces: list[str]
    stems: list[str]  # of the names of its objects


PRODUCTS = [
    Product(("Logging", "日志", "ログ収集"), "logging", ["logging.banzaicloud.io"], ["logging"],
            ["fluentd", "fluentbit"]),
    Product(("Backup (Velero)", "备份恢复", "バックアップ"), "backup", ["velero.io"], ["velero"],
            ["velero", "restic"]),
    Product(("Storage", "分布式存储", "ストレージ"), "storage", ["ceph.rook.io", "objectbucket.io"],
            ["rook-ceph"], ["rook", "csi"]),
    Product(("Kafka", "消息队列 Kafka", "Kafka 基盤"), "kafka", ["kafka.strimzi.io"], ["kafka"],
            ["strimzi"]),
    Product(("Databases", "数据库", "データベース"), "db",
            ["postgresql.cnpg.io", "redis.redis.opstreelabs.in"], ["db-operators"],
            ["cnpg", "redis"]),
    Product(("Serverless", "函数计算", "サーバーレス"), "knative",
            ["serving.knative.dev", "eventing.knative.dev"],
            ["knative-serving", "knative-eventing"], ["activator"]),
    Product(("Policy", "合规策略", "ポリシー"), "policy", ["kyverno.io", "wgpolicyk8s.io"], ["kyverno"],
            ["kyverno"]),
    Product(("Load balancer", "负载均衡", "ロードバランサー"), "alb", ["crd.alauda.io"], [],
            ["alb2", "frontend"]),
    Product(("Bare metal", "裸金属", "ベアメタル"), "baremetal", [], [], ["baremetal"]),
    Product(("Licence service", "许可证", "ライセンス"), "licence", [], [], ["archon", "licence"]),
    Product(("Code hosting", "代码仓库 GitLab", "GitLab"), "gitlab", [], ["gitlab"],
            ["gitlab", "gitaly"]),
    Product(("Secrets management", "密钥管理", "シークレット管理"), "vault", ["external-secrets.io"],
            ["vault", "external-secrets"], ["vault"]),
    Product(("Autoscaling", "弹性伸缩", "オートスケール"), "keda", ["keda.sh"], ["keda"], ["keda"]),
    Product(("AI", "机器学习", "機械学習"), "ml", ["kubeflow.org", "serving.kserve.io"], ["kubeflow"],
            ["notebook"]),
    Product(("Tracing", "调用链", "トレーシング"), "tracing", ["jaegertracing.io", "opentelemetry.io"], [],
            ["jaeger", "otel"]),
    Product(("GPU", "GPU 加速", "GPU"), "gpu", ["nvidia.com"], ["gpu-operator"], ["nvidia"]),
]
PLATFORM_TITLES = [("Cluster-local state", "本集群数据", "クラスタ固有"), ("Platform", "平台", "共通")]
REMARKS = ["rotated every night", "see the incident of last March", "各站点不同", "do not remove"]
DECORATIONS = ["# {}", "# ---- {} ----", "## {}", "# [{}]", "# === {} ==="]
RESOURCES = ["secrets", "configmaps", "serviceaccounts", "roles", "rolebindings", "deployments"]
PLURALS = ["clusters", "backups", "jobs", "reports", "sessions", "nodes", "configs", "requests"]
ENDINGS = ["tls", "ca", "token", "leader", "state", "webhook-cert", "cache", "0"]
PLATFORM_LINES = {
    "ignore-equal.txt": ["namespaces/default", "namespaces/kube-system",
                         f"secrets/{SHARED}/etcd-ca",
                         "configmaps/kube-public/global-info",
                         f"secrets/{SHARED}/public-registry-credential",
                         "services/specs/default/kubernetes"],
    "ignore-prefix-file.txt": ["events/", "leases/", "minions/", "pods/", "secrets/kube-system/",
                               "secrets/default/", "secrets/nsx-system/", "configmaps/kube-system/",
                               "clusterroles/system:", "masterleases/",
                               f"secrets/{SHARED}/sh.helm.release"],
    "ignore-kvs-file.txt": ["secrets/ kubernetes.io/service-account-token",
                            "secrets/ helm.sh/release.v1"],
    "sync-delete-ignore.txt": ["namespaces/", "persistentvolumes/"],
    "sync-prefix-file.txt": [""],
}


@dataclass
class Line:
    key: str
    text: str
    owner: int  # in PRODUCTS, or -1 for the platform
    late: bool = False  # added at the end of its data key, with no heading


@dataclass
class Style:
    language: int
    decoration: str
    headings: float  # the chance that a section has one
    platform_title: str
    conditional: set[int] = field(default_factory=set)


def product_line(rng: random.Random, owner: int) -> Line:
    product = PRODUCTS[owner]
    name = f"{rng.choice(product.stems)}-{rng.choice(ENDINGS)}"
    forms = [("ignore-equal.txt", f"{rng.choice(RESOURCES)}/{SHARED}/{name}"),
             ("ignore-prefix-file.txt",
              f"{rng.choice(RESOURCES)}/{SHARED}/{rng.choice(product.stems)}-"),
             ("ignore-prefix-file.txt", f"clusterroles/{rng.choice(product.stems)}-")]
    for ns in product.namespaces:
        forms += [("ignore-equal.txt", f"{rng.choice(RESOURCES)}/{ns}/{name}"),
                  ("ignore-equal.txt", f"configmaps/{ns}/{rng.choice(ENDINGS)}"),
                  ("ignore-prefix-file.txt", f"{rng.choice(RESOURCES)}/{ns}/")]
    for group in product.groups:
        forms += [("ignore-prefix-file.txt", f"{group}/{rng.choice(PLURALS)}/"),
                  rng.choice([("sync-delete-ignore.txt", f"{group}/{rng.choice(PLURALS)}/"),
                              ("ignore-kvs-file.txt", f"secrets/ {group}/generated")])]
    return Line(*rng.choice(forms), owner, late=rng.random() < 0.08)


def render(lines: list[Line], style: Style, seed: int) -> str:
    out = ["apiVersion: v1", "kind: ConfigMap", "metadata:", "  name: etcd-sync-ignore-text",
           f"  namespace: {SHARED}", "data:"]
    for key in PLATFORM_LINES:
        out.append(f"  {key}: |")
        for owner in sorted({line.owner for line in lines if line.key == key and not line.late}):
            rng = random.Random(f"{seed} {key} {owner}")
            title = PRODUCTS[owner].titles[style.language] if owner >= 0 else style.platform_title
            section = [style.decoration.format(title)] if rng.random() < style.headings else []
            for line in lines:
                if (line.key, line.owner, line.late) == (key, owner, False):
                    section += [f"# {rng.choice(REMARKS)}"] * (rng.random() < 0.06)
                    section.append(f"/registry/{line.text}")
            if owner in style.conditional:
                section = [f"{{{{- if .Values.{PRODUCTS[owner].switch}.enabled }}}}", *section,
                           "{{- end }}"]
            out += [f"    {text}" for text in section]
        out += [f"    /registry/{line.text}" for line in lines if line.key == key and line.late]
    return "\n".join(out) + "\n"


def make_chart(folder: str, seed: int, headings: float) -> list[Line]:
    rng = random.Random(seed)
    owners = rng.sample(range(len(PRODUCTS)), rng.randint(7, 12))
    language = rng.randrange(3)
    style = Style(language, rng.choice(DECORATIONS), headings,
                  rng.choice(PLATFORM_TITLES)[language],
                  {owner for owner in owners if rng.random() < 0.4})
    batches = [[Line(key, text, -1, late=rng.random() < 0.08)
                for key, texts in PLATFORM_LINES.items() for text in texts]]
    for owner in owners:
        unique = {line.text: line
                  for line in (product_line(rng, owner) for _ in range(rng.randint(6, 18)))}
        batches.append(list(unique.values()))
    os.makedirs(f"{folder}/templates")
    files = {"Chart.yaml": "apiVersion: v2\nname: etcd-sync\nversion: 1.0.0\n",
             "values.yaml": "".join(f"{PRODUCTS[owner].switch}: {{enabled: true}}\n"
                                    for owner in owners)}
    subprocess.run(["git", "init", "-q", folder], check=True)
    lines: list[Line] = []
    for batch in batches:
        lines += batch
        files[CHART_FILE] = render(lines, style, seed)
        for name, text in files.items():
            with open(f"{folder}/{name}", "w", encoding="utf-8") as file:
                file.write(text)
        # The platform commits a third of the products' lines for them.
        author = f"dev{batch[0].owner if rng.random() < 0.67 else -1}"
        git = ["git", "-C", folder, "-c", f"user.name={author}", "-c", "user.email=dev@example.com"]
        subprocess.run([*git, "add", "-A"], check=True)
        subprocess.run([*git, "commit", "-qm", "Add rules"], check=True)
    return lines


def score(pairs: list[tuple[object, object]]) -> collections.Counter[str]:
    """Each pair is a line's true product and its guessed one; None stands for no product."""
    counts = collections.Counter(pairs)
    totals = collections.Counter(lines=sum(true is not None for true, _ in pairs),
                                 claimed=sum(guessed is not None for _, guessed in pairs))
    trues: set[object] = {None}
    guesses: set[object] = {None}
    for (true, guessed), count in counts.most_common():
        if true not in trues and guessed not in guesses:
            trues.add(true)
            guesses.add(guessed)
            totals["right"] += count
    # A product that is cut in two is incomplete, but takes nothing from another.
    for guessed in {guessed for _, guessed in pairs} - {None}:
        own = [count for (true, other), count in counts.items()
               if other == guessed and true is not None]
        totals["wrong"] += sum(other == guessed for _, other in pairs) - max(own, default=0)
    return totals


def measure(syncrules: str, seed: int, headings: float) -> collections.Counter[str]:
    with tempfile.TemporaryDirectory() as folder:
        owners = {(line.key, f"/registry/{line.text}"): line.owner
                  for line in make_chart(folder, seed, headings)}
        output = subprocess.run([syncrules, "inventory", "--repo", folder, "--format", "json"],
                                check=True, capture_output=True, cwd=folder).stdout
    return score([(owner if (owner := owners[entry["dataKey"], entry["rule"]]) >= 0 else None,
                   entry["product"])
                  for entry in json.loads(output)["entries"]])


def main() -> None:
    first = int(sys.argv[2]) if len(sys.argv) > 2 else 1000
    count = int(sys.argv[3]) if len(sys.argv) > 3 else 20
    print("| Sections with a heading | Product lines | Grouped rightly | Claimed wrongly |")
    print("|---|--:|--:|--:|")
    for headings in (1.0, 0.7, 0.0):
        totals: collections.Counter[str] = collections.Counter()
        for seed in range(first, first + count):
            totals += measure(os.path.abspath(sys.argv[1]), seed, headings)
        print(f"| {headings:.0%} | {totals['lines']} | {totals['right'] / totals['lines']:.1%} "
              f"| {totals['wrong'] / totals['claimed']:.1%} |")


if __name__ == "__main__":
    main()
