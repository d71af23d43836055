#!/usr/bin/env python3
"""Holds the charts of `ship: helm` to the helm on PATH. In every setting, the products' charts act
as the original chart did, beside the original and beside the cleaned chart.

    product_charts.py random SEED...
    product_charts.py umbrella FOLDER
"""
import itertools
import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

Values = dict[str, Any]

TEMPLATE = "templates/sync-key-cm.yaml"
PRODUCTS = {"alpha": "alpha", "mid": "cpaas-system", "zeta": "zeta"}
TESTS = [
    "if .Values.a",
    "if not .Values.b.enabled",
    'if eq .Values.mode "x"',
    'if ne .Values.mode "x"',
    "if and .Values.a .Values.b.enabled",
    'if or (not .Values.a) (eq .Values.mode "x")',
    "if and .Values.extra .Values.extra.wanted",
    "if .Values.b.enabled | default false",
    "with .Values.extra",
]
DATA_KEYS = {
    "ignore-equal.txt": "{}/one",
    "sync-equal-file.txt": "{}/two",
    "ignore-prefix-file.txt": "{}/t",
    "sync-prefix-file.txt": "{}/",
    "sync-glob-file.txt": "{}/*-x",
    "ignore-kvs-file.txt": "{}/ token",
    "sync-delete-prefix-file.txt": "{}/",
    "sync-delete-ignore.txt": "{}/t",
    "pre-sync-prefix-file.txt": "{}/",
}


def run(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"failed: {' '.join(map(str, command))}\n{done.stdout}{done.stderr}")
    return done.stdout


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def random_rule(rng: random.Random, form: str) -> str:
    """A key of the platform, of a product, or of a product inside a namespace from the values."""
    owner = rng.choice(list(PRODUCTS))
    tenant = rng.choice(["{{ $.Values.tenant }}", "{{ $.Values.tenant | lower }}"])
    below = rng.choice(["", f"/{tenant}", f"/{owner}", f"/{owner}", f"/{tenant}/{owner}"])
    return form.format("/registry/" + rng.choice(["secrets", "secrets", "configmaps"]) + below)


def random_lines(rng: random.Random, form: str, tests: list[str], depth: int) -> list[str]:
    lines = []
    for _ in range(rng.randint(1, 3)):
        if not tests or not depth or rng.random() < 0.5:
            lines.append(random_rule(rng, form))
            continue
        test = rng.choice(tests)
        inner = ["if .wanted"] if test.startswith("with") else tests if tests == TESTS else []
        lines += ["{{- %s }}" % test, *random_lines(rng, form, inner, depth - 1)]
        if rng.random() < 0.3:
            lines += ["{{- else }}", random_rule(rng, form)]
        lines.append("{{- end }}")
    return lines


def write_random_chart(folder: Path, rng: random.Random) -> None:
    text = ("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: etcd-sync-ignore-text\n"
            "  namespace: cpaas-system\ndata:\n")
    for data_key, form in DATA_KEYS.items():
        if "sync-prefix" in data_key or rng.random() < 0.7:
            text += f"  {data_key}: |\n"
            text += "".join(f"    {line}\n" for line in random_lines(rng, form, TESTS, 2))
    defaults = {"a": rng.random() < 0.5, "b": {"enabled": rng.random() < 0.5},
                "mode": rng.choice("xy"), "tenant": "Blue", "password": "hunter2"}
    write(folder / "Chart.yaml", "apiVersion: v2\nname: etcd-sync\nversion: 1.0.0\n")
    write(folder / "values.yaml", json.dumps(defaults))
    write(folder / TEMPLATE, text)


def random_settings() -> list[Values]:
    extras: list[Values] = [{}, {"extra": {"wanted": True}}, {"extra": {"wanted": False}}]
    every = itertools.product([True, False], [True, False], "xy", extras)
    settings: list[Values] = [{}, {"tenant": "Green"}]
    return settings + [
        {"a": a, "b": {"enabled": b}, "mode": mode, "tenant": ["Blue", "Red"][i % 2], **extra}
        for i, (a, b, mode, extra) in enumerate(every)]


def render_all(work: Path, charts: dict[str, Path], settings: list[Values]) -> Path:
    """Renders each chart for each setting, as the dependencies of one umbrella."""
    top = work / "all"
    write(top / "Chart.yaml", "apiVersion: v2\nname: all\nversion: 1.0.0\n")
    values = {}
    for (name, chart), (i, setting) in itertools.product(charts.items(), enumerate(settings)):
        copy = top / "charts" / f"s{i}-{name}"
        shutil.copytree(chart, copy)
        metadata = (copy / "Chart.yaml").read_text(encoding="utf-8")
        write(copy / "Chart.yaml", re.sub(r"(?m)^name: .*", f"name: {copy.name}", metadata))
        values[copy.name] = setting
    write(work / "settings.json", json.dumps(values))
    run("helm", "template", top, "-f", work / "settings.json", "--output-dir", work / "rendered")
    return work / "rendered/all/charts"


def check(work: Path, chart: Path, settings: list[Values], inherited: Values) -> None:
    """The baseline's chart gets `inherited` from its umbrella; the products' charts must not need
    that."""
    cleaned = work / "cleaned"
    shutil.copytree(chart, cleaned)
    shutil.copy(work / "out/baseline/sync-key-cm.yaml", cleaned / TEMPLATE)
    products = {path.parent.name: path for path in (work / "out").glob("products/*/chart")}
    for path in products.values():
        assert "hunter2" not in (path / "values.yaml").read_text(encoding="utf-8")
    baselines = render_all(work / "baselines", {"original": chart, "cleaned": cleaned},
                           [inherited | setting for setting in settings])
    rendered = render_all(work / "products", products, settings)
    for i, setting in enumerate(settings):
        layers = "".join(path.read_text(encoding="utf-8")
                         for path in rendered.glob(f"s{i}-*/templates/*"))
        for stage in ("original", "cleaned"):
            after = work / f"{stage}-{i}.yaml"
            baseline = (baselines / f"s{i}-{stage}" / TEMPLATE).read_text(encoding="utf-8")
            write(after, f"# {json.dumps(setting)}\n{baseline}\n{layers}")
            run("syncrules", "diff", baselines / f"s{i}-original" / TEMPLATE, after,
                "--reading", "all")


def migrate(work: Path, chart: Path, products: str) -> tuple[int, int]:
    """How many lines moved, and how many the products have."""
    write(work / "products.yaml", products)
    run("syncrules", "migrate", chart, "--products", work / "products.yaml", "-o", work / "out",
        "--accept", "kvs-guess,as-rendered")
    entries = json.loads((work / "out/plan.json").read_text(encoding="utf-8"))["entries"]
    return (sum(entry["fate"] == "moved" for entry in entries),
            sum(entry["owner"] == "product" for entry in entries))


def try_random(work: Path, seeds: list[str]) -> None:
    products = json.dumps({"products": {
        name: {"namespace": namespace, "ship": "helm", "match": [f"/{name}/"]}
        for name, namespace in PRODUCTS.items()}})
    moved = owned = 0
    for seed in seeds:
        write_random_chart(work / seed / "chart", random.Random(int(seed)))
        counts = migrate(work / seed, work / seed / "chart", products)
        moved, owned = moved + counts[0], owned + counts[1]
        check(work / seed, work / seed / "chart", random_settings(), {})
    print(f"   {moved} of {owned} product lines moved, in {len(seeds)} random charts")
    assert moved > owned / 2  # keeping them all would be safe too


def try_umbrella(work: Path, folder: Path) -> None:
    products = (folder / "products.yaml").read_text(encoding="utf-8")
    moved, owned = migrate(work, folder / "acp",
                           products.replace("{namespace:", "{ship: helm, namespace:"))
    print(f"   {moved} of {owned} product lines moved")
    assert moved >= 135
    every = itertools.product([True, False], repeat=5)
    settings: list[Values] = [{}]
    settings += [
        {"gitops": {"enabled": gitops}, "devops": {"enabled": devops},
         "global": {"namespace": "cpaas-system", "lite": i % 3 == 0},
         "mesh": {"provider": "istio" if mesh else "none"},
         "network": {"type": "ovn" if ovn else "calico", "forceOvn": forced}}
        for i, (gitops, devops, mesh, ovn, forced) in enumerate(every)]
    check(work, folder / "acp/charts/etcd-sync", settings,
          {"global": {"namespace": "cpaas-system", "lite": False}, "devops": {"enabled": True}})


def main() -> None:
    with tempfile.TemporaryDirectory() as work:
        if sys.argv[1] == "random":
            try_random(Path(work), sys.argv[2:])
        else:
            try_umbrella(Path(work), Path(sys.argv[2]))


if __name__ == "__main__":
    main()
