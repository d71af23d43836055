"""audit_advice.py COUNT: holds the audit's advice to its word, on that many random pairs.

The edits of each finding are applied alone, and then those of all findings together. Their findings
must be gone, what was to be saved must still be copied, and no loss may be new.
"""

import json
import random
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Rules = dict[str, dict[str, list[str]]]
BASELINE, TEAM = "cpaas-system/etcd-sync-ignore-text", "a/team"
CRD = "/registry/apiextensions.k8s.io/customresourcedefinitions/things.x.io"
FOLDERS = {"ConfigMap": "configmaps/a", "Secret": "secrets/a", "Thing": "x.io/things/a"}


def grow(rng: random.Random, site: str, kinds: dict[str, str]) -> dict[str, Json]:
    objects: dict[str, Json] = {}
    references: list[Json] = []
    for name, kind in kinds.items():
        head = {"apiVersion": "x.io/v1" if kind == "Thing" else "v1", "kind": kind}
        count = min(rng.choice([0, 1, 1, 1, 2]), len(references))
        metadata = {
            "uid": site + name,
            "ownerReferences": rng.sample(references[-6:], count),
            "finalizers": rng.choice([[]] * 8 + [["keep"], ["orphan"]]),
        }
        objects[f"/registry/{FOLDERS[kind]}/{name}"] = {**head, "metadata": metadata}
        references.append({**head, "name": name, "uid": site + name})
    return objects


def write_pair(rng: random.Random) -> Rules:
    kinds = {f"o{i}": rng.choice(list(FOLDERS)) for i in range(24)}
    own = {name: kinds.get(name, "Secret") for name in rng.sample([*kinds, *"pqrstuvw"], 8)}
    primary, standby = grow(rng, "p", kinds), grow(rng, "s", own)
    keys = list(primary)
    for key in rng.sample(keys, 3):
        standby.setdefault(key, primary[key])
    spec = {"group": "x.io", "names": {"kind": "Thing", "plural": "things"}}
    for site, objects in ("primary", primary), ("standby", standby):
        objects["/registry/namespaces/a"] = {"metadata": {"uid": site}}
        if site == "primary" or rng.random() < 0.7:
            objects[CRD] = {
                "kind": "CustomResourceDefinition",
                "metadata": {"uid": site + "crd"},
                "spec": {**spec, "versions": [{"name": "v1"}]},
            }
        events = ({"event": "put", "key": k, "value": json.dumps(v)} for k, v in objects.items())
        Path(site).write_text("\n".join(map(json.dumps, events)), encoding="utf-8")
    folders = [f"/registry/{folder}/" for folder in FOLDERS.values()]
    return {
        TEAM: {
            "sync-prefix-file.txt": rng.sample(folders, 1),
            "ignore-prefix-file.txt": rng.sample(keys, 2),
            "pre-sync-prefix-file.txt": rng.sample(folders, rng.choice([0, 0, 1])),
        },
        BASELINE: {
            "sync-prefix-file.txt": rng.sample(folders, 2),
            "ignore-equal.txt": rng.sample(keys, 5),
            "ignore-kvs-file.txt": [f"{rng.choice(keys)} uid"],
        },
    }


def audit(rules: Rules, fixes: list[Json]) -> list[Json]:
    edited = {source: dict(lists) for source, lists in rules.items()}
    for fix in fixes:
        lists = edited[fix["source"]]
        lines = [line for line in lists.get(fix["dataKey"], []) if line != fix["rule"]]
        lists[fix["dataKey"]] = lines if fix["edit"] == "remove" else [fix["rule"], *lines]
    with open("rules.json", "w", encoding="utf-8") as file:
        for source, lists in edited.items():
            metadata: Json = dict(zip(["namespace", "name"], source.split("/")))
            metadata["labels"] = {"etcd-sync.cpaas.io/enabled": "true"}
            data = {data_key: "\n".join(lines) for data_key, lines in lists.items()}
            manifest = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": data}
            print(json.dumps(manifest), file=file)
    command = "syncrules audit primary --standby standby --rules rules.json --format json"
    run = subprocess.run(command.split(), stdout=subprocess.PIPE, check=False)
    assert run.returncode in (0, 1, 3), run.returncode
    return list(json.loads(run.stdout)["findings"])


def check(rules: Rules, before: list[Json], advised: list[Json], what: str) -> None:
    fixes = [fix for finding in advised for fix in finding["fixes"]]
    after = audit(rules, fixes)
    stopped = {f["rule"] for f in fixes if (f["edit"], f["dataKey"]) == ("add", "ignore-equal.txt")}
    old = {(finding["key"], finding["code"]) for finding in before}
    now = {(finding["key"], finding["code"]) for finding in after}
    for finding in advised:
        assert (finding["key"], finding["code"]) not in now, f"{what}: it stays: {finding}"
        if finding["root"]:
            is_left = finding["outcome"] == "not-copied"
            assert is_left == (finding["key"] in stopped), f"{what}: another outcome: {finding}"
    for finding in after:
        is_new = (finding["key"], finding["code"]) not in old
        assert not is_new or finding["verdict"] != "not-ready", f"{what}: {fixes} add {finding}"


def main() -> None:
    outcomes: Counter[str | None] = Counter()
    for seed in range(int(sys.argv[1])):
        rules = write_pair(random.Random(seed))
        findings = audit(rules, [])
        advised = [finding for finding in findings if finding["fixes"]]
        for finding in advised:
            check(rules, findings, [finding], f"seed {seed}, alone")
        check(rules, findings, advised, f"seed {seed}, together")
        outcomes.update(f["outcome"] for f in findings if f["code"] == "orphaned")
    print(dict(outcomes))
    assert outcomes["mended"] > outcomes["not-copied"] > 0


if __name__ == "__main__":
    main()
