#!/usr/bin/env python3
"""growth.py SYNCRULES: how `check` grows with its input, and what a dump costs `migrate`."""

import json
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from migration import PLATFORM, product_rules, report
from report import HERE, peak_bytes, run
from scale import json_dump, yaml_dump

ROUNDS = 3
PRODUCTS = ("bprod0", "tprod1", "bprod2", "tprod3")
DUMP_STEPS = 5

REGEXP, GLOB = "sync-regexp-file.txt", "sync-glob-file.txt"
PATTERNS = (
    (REGEXP, "^/registry/pods/PRODUCT/[a-z]+-NAME-[0-9]+$"),
    (REGEXP, "-NAME-[a-z]+$"),
    (REGEXP, "-NAME-"),
    (REGEXP, "(?i)(NAME-job|cron-NAME)[0-9]{2,5}$"),
    (GLOB, "*/*/*/*/*-NAME-*"),
)

Rules = list[tuple[str, str]]
RulesOf = Callable[[str, int], Rules]  # a product's rules with that number


def configmap(namespace: str, name: str, weight: int, rules: Rules) -> dict[str, object]:
    data: dict[str, str] = {}
    for data_key, rule in rules:
        data[data_key] = data.get(data_key, "") + rule + "\n"
    metadata = {
        "namespace": namespace,
        "name": name,
        "labels": {"etcd-sync.cpaas.io/enabled": "true"},
        "annotations": {"etcd-sync.cpaas.io/weight": str(weight)},
    }
    return {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": data}


def write_list(path: Path, items: list[dict[str, object]]) -> None:
    path.write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": items}))


def kvs_rules(product: str, number: int) -> Rules:
    return [
        ("sync-kvs-file.txt", f"/registry/pods/{product}/ keep-{number}-x"),
        ("ignore-kvs-file.txt", f"/registry/secrets/{product}/ type-{number}-x"),
    ]


def pattern_rules(data_key: str, shape: str) -> RulesOf:
    def rules_of(product: str, number: int) -> Rules:
        name = f"team{number % len(PRODUCTS)}app{number}"
        return [(data_key, shape.replace("PRODUCT", product).replace("NAME", name))]

    return rules_of


def write_cluster(path: Path, count: int, rules_of: RulesOf) -> None:
    """A cluster in mid-migration: each rule is in the baseline, and in its product's layer."""
    rng = random.Random(0)
    owned = {product: product_rules(rng, product) for product in PRODUCTS}
    for number in range(count):
        product = PRODUCTS[number % len(PRODUCTS)]
        owned[product] += rules_of(product, number)
    baseline = [(data_key, rule) for data_key, rules in PLATFORM.items() for rule in rules]
    baseline += [rule for rules in owned.values() for rule in rules]
    items = [configmap(product, "rules", 0, rules) for product, rules in owned.items()]
    write_list(path, [configmap("cpaas-system", "etcd-sync-ignore-text", 0, baseline), *items])


def write_long_patterns(path: Path, length: int) -> None:
    rng = random.Random(0)
    names = ["".join(rng.choices("abcdefghijklmnopqrstuvwxyz", k=length)) for _ in range(2)]
    rules = [("sync-regexp-file.txt", f"^/registry/{name}") for name in names]
    write_list(path, [configmap("a", "rules", 0, rules)])


def compare(what: str, limit: int, folder: Path, command: list[str], peer: list[str]) -> None:
    """Runs the two in turn, and takes the best CPU time of each."""
    rounds = [(run(peer, folder), run(command, folder)) for _ in range(ROUNDS)]
    theirs, ours = min(pair[0] for pair in rounds), min(pair[1] for pair in rounds)
    if "lint-unfinished" in (folder / "stderr").read_text():
        sys.exit(f"{what}: a lint did not finish")
    report(what, ours / theirs, limit, f"{ours / 1e6:.0f} ms and {theirs / 1e6:.0f} ms")


def report_check(syncrules: str, folder: Path) -> None:
    small, large = [syncrules, "check", "small"], [syncrules, "check", "large"]
    shapes: list[tuple[str, RulesOf]] = [("kvs rules on the same prefixes", kvs_rules)]
    shapes += [(f"patterns like {shape}", pattern_rules(key, shape)) for key, shape in PATTERNS]
    for title, rules_of in shapes:
        write_cluster(folder / "small", 100, rules_of)
        write_cluster(folder / "large", 1000, rules_of)
        compare(f"check, ten times the {title}", 15, folder, large, small)
    write_long_patterns(folder / "small", 6_000)
    write_long_patterns(folder / "large", 60_000)
    compare("check, two patterns of 60,000 bytes over 6,000", 15, folder, large, small)
    subprocess.run([sys.executable, HERE / "workload.py", "large", folder], check=True)
    checking = [syncrules, "check", "rules.yaml"]
    compiling = [syncrules, "compile", "rules.yaml", "-o", "snapshot"]
    compare("check over compile, large workload", 5, folder, checking, compiling)


def report_dumps(syncrules: str, folder: Path) -> None:
    for title, generate in (("YAML", yaml_dump), ("JSON", json_dump)):
        with (folder / "dump").open("w") as file:
            file.writelines(generate(folder, DUMP_STEPS))
        size = (folder / "dump").stat().st_size
        options = ["dump", "--baseline", "default/rules-0"]
        migrating = [syncrules, "migrate", *options, "-o", f"out-{title}"]
        what = f"migrate on a dump of {size / 1e6:.0f} MB in {title}"
        compare(f"{what}, over status", 3, folder, migrating, [syncrules, "status", *options])
        peak = peak_bytes(migrating, folder)
        report("  memory, over the dump's size", peak / size, 3, f"{peak / 1e6:.0f} MB")


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    syncrules = str(Path(sys.argv[1]).resolve())
    with tempfile.TemporaryDirectory() as name:
        report_check(syncrules, Path(name))
        report_dumps(syncrules, Path(name))


if __name__ == "__main__":
    main()
