#!/usr/bin/env python3
"""Times `syncrules migrate` against Helm and itself: migration.py BINARY"""

from __future__ import annotations

import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
EXAMPLE = PROJECT / "testdata" / "example"
UMBRELLA = EXAMPLE.parent / "charts" / "umbrella"
ROUNDS = 9
GROWTH_ROUNDS = 3
ENTRIES_PER_PRODUCT = 50
PLATFORM = {
    "ignore-prefix-file.txt": ["/registry/events/", "/registry/secrets/kube-system/"],
    "sync-prefix-file.txt": ["/registry/secrets/", "/registry/configmaps/"],
    "ignore-kvs-file.txt": [
        "/registry/secrets/ kubernetes.io/service-account-token",
        "/registry/secrets/ helm.sh/release.v1",
    ],
}
# One more rule for each product, which reaches over the other products' keys.
WIDE_RULES = {
    "a regexp over all kinds": ("sync-regexp-file.txt", "^/registry/[^/]+/NAME/"),
    "a filter on all Secrets": ("ignore-kvs-file.txt", "/registry/secrets/ NAME.example.com/skip"),
    "an unanchored regexp": ("sync-regexp-file.txt", "-NAME-[a-z0-9]{5}$"),
    "a glob over all kinds": ("sync-glob-file.txt", "/registry/*/NAME/*"),
    "a kvs rule on all keys": ("sync-kvs-file.txt", "/registry/ NAME.example.com/keep"),
}


@dataclass(order=True)
class Cost:
    seconds: float
    kilobytes: int


def run(command: list[str]) -> Cost:
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{' '.join(command)} ended with status {process.returncode}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss)


def best_costs(commands: list[list[str]], round_count: int = ROUNDS) -> list[Cost]:
    """Runs the commands in turn, several times, and keeps the quickest run of each."""
    rounds = [[run(command) for command in commands] for _ in range(round_count)]
    return [min(costs) for costs in zip(*rounds)]


def commit(repo: Path) -> None:
    identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.com"]
    for arguments in (["init", "-q"], ["add", "."], [*identity, "commit", "-qm", "Add the chart"]):
        subprocess.run(["git", "-C", str(repo), *arguments], check=True)


def product_rules(rng: random.Random, name: str) -> list[tuple[str, str]]:
    """Rules that overlap each other and the platform's, so that overrides and guards are needed."""
    group = f"/registry/{name}.example.com/"
    rules = [
        ("sync-prefix-file.txt", group),
        ("ignore-prefix-file.txt", f"/registry/secrets/{name}/"),
        ("sync-equal-file.txt", f"/registry/secrets/{name}/login"),
        ("ignore-kvs-file.txt", f'{group}kind0s/ "dr":"skip-{name}"'),
        ("sync-glob-file.txt", f"/registry/serviceaccounts/{name}/*-bot"),
        ("sync-regexp-file.txt", f"^/registry/roles/{name}/(view|edit)-[0-9]+$"),
        ("sync-delete-ignore.txt", f"{group}kind1s/"),
    ]
    shapes = [
        ("ignore-prefix-file.txt", group + "kind{}s/tmp-"),
        ("sync-equal-file.txt", group + "kind{}s/tmp-keep"),
        ("ignore-equal.txt", f"/registry/configmaps/{name}/state-{{}}"),
        ("sync-prefix-file.txt", f"/registry/deployments/{name}/app{{}}-"),
        ("sync-delete-prefix-file.txt", f"/registry/jobs/{name}/run{{}}-"),
    ]
    for number in range(len(rules), ENTRIES_PER_PRODUCT):
        data_key, shape = rng.choice(shapes)
        rules.append((data_key, shape.format(number)))
    return rules


def write_chart(repo: Path, product_count: int, wide_rules: list[tuple[str, str]]) -> None:
    rng = random.Random(product_count)
    data = {data_key: list(rules) for data_key, rules in PLATFORM.items()}
    owners = ["products:"]
    for number in range(product_count):
        # The first letter puts namespaces on both sides of cpaas-system.
        name = f"{rng.choice('abmt')}prod{number:03}"
        owners += [f"  {name}:", f"    namespace: {name}", f"    namespaces: [{name}]"]
        owners += [f"    groups: [{name}.example.com]"]
        rules = product_rules(rng, name)
        for place, (data_key, rule) in enumerate(wide_rules, 1):
            rules[-place] = (data_key, rule.replace("NAME", name))
        if wide_rules:
            owners += [f"    match: [{name}]"]
        for data_key, rule in rules:
            data.setdefault(data_key, []).append(rule)
    lines = ["apiVersion: v1", "kind: ConfigMap", "metadata:", "  name: etcd-sync-ignore-text"]
    lines += ["  namespace: {{ .Release.Namespace }}", "data:"]
    for data_key, texts in data.items():
        lines += [f"  {data_key}: |", *(f"    {text}" for text in texts)]
    shutil.copytree(EXAMPLE / "chart", repo / "chart")
    (repo / "chart/templates/sync-key-cm.yaml").write_text("\n".join(lines) + "\n")
    (repo / "products.yaml").write_text("\n".join(owners) + "\n")


def migrate(binary: str, repo: Path, with_helm: bool = False, guesses: bool = True) -> list[str]:
    commit(repo)
    options = ["--repo", str(repo), "--products", str(repo / "products.yaml")]
    options += ["--accept", "kvs-guess"] if guesses else []
    start = [binary] if with_helm else ["env", "PATH=/nonexistent", binary]
    return [*start, "migrate", *options, "-o", f"{repo}-out"]


def report(what: str, ratio: float, limit: float, detail: str) -> None:
    verdict = "met" if ratio <= limit else "MISSED"
    print(f"{what}: {ratio:.2f} (at most {limit}: {verdict}; {detail})")


def report_growth(binary: str, folder: Path, shape: str) -> None:
    small, large = folder / "small", folder / "large"
    wide_rules = [WIDE_RULES[shape]] if shape in WIDE_RULES else []
    write_chart(small, 20, wide_rules)
    write_chart(large, 200, wide_rules)
    few, many = best_costs([migrate(binary, small), migrate(binary, large)], GROWTH_ROUNDS)
    print(f"10,000 entries over 1,000, with {shape} in each product")
    detail = f"{many.seconds * 1e3:.0f} ms and {few.seconds * 1e3:.0f} ms"
    report("  time", many.seconds / few.seconds, 15, detail)
    detail = f"{many.kilobytes // 1024} MB and {few.kilobytes // 1024} MB"
    report("  memory", many.kilobytes / few.kilobytes, 15, detail)


def report_against_helm(what: str, limit: float, command: list[str], chart: Path) -> None:
    ours, theirs = best_costs([command, ["helm", "template", "-n", "cpaas-system", str(chart)]])
    detail = f"{ours.seconds * 1e3:.0f} ms and {theirs.seconds * 1e3:.0f} ms"
    report(f"{what} over helm template", ours.seconds / theirs.seconds, limit, detail)


def report_wide_filters(binary: str, folder: Path) -> None:
    """Every product's sync rules then need a copy of every other product's filter."""
    sync_rules = [rule for rule in WIDE_RULES.values() if rule[0].startswith("sync-")]
    wide_filter = ("ignore-kvs-file.txt", "/registry/ NAME.example.com/skip")
    write_chart(folder / "chart", 50, [wide_filter, *sync_rules])
    cost = run(migrate(binary, folder / "chart"))
    entries = json.loads((folder / "chart-out/plan.json").read_text())["entries"]
    undecided = sum(entry["reasonCode"] == "out-of-budget" for entry in entries)
    print("50 products, each with a filter on all keys and four wide sync rules")
    report("  entries out of budget", undecided, 0, f"proved in {cost.seconds:.1f} s")


def report_opaque_growth(binary: str, folder: Path) -> None:
    """Without kvs-guess, every product's copy of a filter may match in every region."""
    write_chart(folder / "small", 20, [])
    write_chart(folder / "large", 60, [])
    few, many = (run(migrate(binary, folder / size, guesses=False)) for size in ("small", "large"))
    detail = f"{many.seconds:.1f} s and {few.seconds:.1f} s"
    report("3,000 entries over 1,000, without kvs-guess", many.seconds / few.seconds, 4.5, detail)


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    binary = sys.argv[1]
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        example = Path(folder) / "example"
        shutil.copytree(EXAMPLE, example)
        command = migrate(binary, example)
        report_against_helm("migrate without Helm", 2, command, example / "chart")
        umbrella = Path(folder) / "umbrella"
        shutil.copytree(UMBRELLA, umbrella)
        products = umbrella / "products.yaml"
        products.write_text(products.read_text().replace("{namespace", "{ship: helm, namespace"))
        command = migrate(binary, umbrella, with_helm=True)
        report_against_helm("migrate of the umbrella to charts", 5, command, umbrella / "acp")
    for shape in ("no wide rule", *WIDE_RULES):
        with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
            report_growth(binary, Path(folder), shape)
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        report_wide_filters(binary, Path(folder))
        report_opaque_growth(binary, Path(folder))


if __name__ == "__main__":
    main()
