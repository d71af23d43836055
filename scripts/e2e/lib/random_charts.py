#!/usr/bin/env python3
"""random_charts.py SYNCRULES HELM FIRST_SEED COUNT: holds random charts to that Helm.

Each seed gives a template, its values, a way to ship it, and three settings. It must hold that:
- for each setting, we read the rules, the name and the weight that Helm renders;
- the conditions that we read under one setting predict Helm's literal lines under the others;
- without Helm we read the same, or refuse;
- in each setting, the cleaned chart and the product act as the original does.
"""

from __future__ import annotations

import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Rule = tuple[str, str]

TEMPLATE = "templates/sync-key-cm.yaml"
DATA_KEYS = ["sync-prefix-file.txt", "ignore-prefix-file.txt", "sync-equal-file.txt"]
PLAIN_TESTS = ["$.Values.a", "$.Values.b", "$.Values.map", "$.Values.global.on2", "$flag"]
OTHER_TESTS = [
    '(eq $.Values.mode "x")',
    "(gt (len $.Values.list) 1)",
    "($.Values.b | default $.Values.a)",
    '(hasKey $.Values "extra")',
    '(include "isOn" $)',
    '(semverCompare ">=1.0" $.Chart.Version)',
]
PLAIN_PRINTS = [
    "    /printed/{{ $.Values.team }}/",
    "    /printed/{{ $.Release.Namespace }}/{{ $.Values.number }}",
    "    {{- range $.Values.list }}\n    /printed/{{ . }}\n    {{- end }}",
    "    {{- with $.Values.map }}\n    /printed/{{ .key }}\n    {{- end }}",
    "    {{- /* nothing }} */}}",
]
OTHER_PRINTS = [
    '    /printed/{{ $.Values.extra | default "none" | upper }}',
    '    {{- include "rules" $ | nindent 4 }}',
    '    {{- $.Files.Get "files/rules.txt" | trim | nindent 4 }}',
    '    {{ tpl "/printed/{{ .Values.team }}" $ }}',
    "    {{- range $k, $v := $.Values.map }}\n    /printed/{{ $k }}/{{ $v }}\n    {{- end }}",
    "    {{- range $i := until 3 }}{{ if eq $i 2 }}{{ break }}{{ end }}\n"
    "    /printed/{{ $i }}\n    {{- end }}",
    "    {{- $count = add1 $count }}\n    /printed/count{{ $count }}",
    "    /printed/{{ `raw }}` }}",
]
HELPERS = """{{- define "rules" -}}
/printed/first
/printed/{{ .Values.team }}
{{- end }}
{{- define "isOn" }}{{ if .Values.named }}yes{{ end }}{{ end }}
"""
SETTINGS = [
    ["--set", "a=true"],
    ["--set", "a=false,b=1"],
    ["--set", "b=null"],
    ["--set", "map.key=null"],
    ["--set", "mode=x,named=true"],
    ["--set", "list={p,q}"],
    ["--set-string", "a=false"],
    ["--set-string", "number=007"],
    ["--set", "global.on2=true"],
    ["--set", "extra=more"],
]
SHIPPINGS = ["alone", "inside", "alias", "file", "link", "archive"]


class Generator:
    def __init__(self, seed: int) -> None:
        self.rng = random.Random(seed)
        self.is_plain = seed % 4 == 0
        self.count = 0

    def test(self, depth: int = 0) -> str:
        shape = self.rng.choice(["", "", "not", "and", "or"]) if depth < 2 else ""
        if not shape:
            return self.rng.choice(PLAIN_TESTS + ([] if self.is_plain else OTHER_TESTS))
        parts = [self.test(depth + 1) for _ in range(1 if shape == "not" else 2)]
        return f"({shape} {' '.join(parts)})"

    def action(self, words: str) -> str:
        left, right = self.rng.choice([("-", "")] * 5 + [("", ""), ("", "-")])
        return f"    {{{{{left} {words} {right}}}}}"

    def literal(self) -> str:
        self.count += 1
        return f"    /registry/{self.rng.choice(['moves', 'moves', 'stays'])}.io/r{self.count}/"

    def lines(self, depth: int) -> list[str]:
        lines = [self.literal()]
        for _ in range(self.rng.randint(0, 2 if depth else 6)):
            choice = self.rng.random()
            if choice < 0.35 and depth < 3:
                keyword = self.rng.choice(["if", "if", "if", "with"])
                lines += [self.action(f"{keyword} {self.test()}"), *self.lines(depth + 1)]
                chained = f"else {keyword} {self.test()}"
                endings: list[list[str]] = [[], [], ["else"], [chained, "else"]]
                for words in self.rng.choice(endings):
                    lines += [self.action(words), *self.lines(depth + 1)]
                lines += [self.action("end"), self.literal()]
            elif choice < 0.6:
                lines += [self.rng.choice(PLAIN_PRINTS + ([] if self.is_plain else OTHER_PRINTS))]
            elif choice < 0.67:
                lines += [f"{self.literal()}{{{{ if {self.test()} }}}}more/{{{{ end }}}}"]
            else:
                lines += [self.rng.choice([self.literal(), self.literal(), "    # 标题", ""])]
        return lines

    def template(self) -> str:
        lines = ["{{- $flag := .Values.flag }}", "{{- $count := 0 }}", "apiVersion: v1"]
        lines += ["kind: ConfigMap", "metadata:", "  name: etcd-sync-ignore-text"]
        lines += ["  namespace: {{ .Values.global.namespace }}"]
        if not self.is_plain:
            lines += ["  annotations:", "    {{- toYaml .Values.annotations | nindent 4 }}"]
        lines += ["data:"]
        for key in DATA_KEYS:
            block = [f"  {key}: |", *self.lines(0)]
            if key != DATA_KEYS[0] and self.rng.random() < 0.2:
                block = [f"{{{{- if {self.test()} }}}}", *block, "{{- end }}"]
            lines += block
        if self.rng.random() < 0.3:
            lines = ["{{- if .Values.team }}", *lines, "{{- end }}"]
        return self.rng.choice(["\n", "\n", "\r\n"]).join([*lines, ""])

    def values(self) -> str:
        truths = ["true", "false", "yes", "off", "0", "''", "[]", "text"]
        lines = [f"{name}: {self.rng.choice(truths)}" for name in ("a", "b", "flag")]
        lines += [f"list: {self.rng.choice(['[]', '[one]', '[one, two, 3]'])}"]
        lines += [f"number: {self.rng.choice(['0O17', '0x1F', '1_000', '12345678', '1.50'])}"]
        lines += ["map: {key: value}", "mode: z", "team: shop", "global: {namespace: own}"]
        weight = self.rng.choice(["0", "5"])
        return "\n".join([*lines, f'annotations: {{etcd-sync.cpaas.io/weight: "{weight}"}}', ""])


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())


class Trial:
    def __init__(self, syncrules: str, helm: str, seed: int, folder: Path) -> None:
        self.syncrules, self.helm, self.folder = syncrules, helm, folder
        generator = Generator(seed)
        rng = generator.rng
        self.shipping = "alone" if generator.is_plain else rng.choice(SHIPPINGS)
        self.section = {"alone": "", "alias": "dr."}.get(self.shipping, "etcd-sync.")
        chosen = [rng.sample(SETTINGS, count) for count in (0, 3, 3)]
        self.settings = [[word for option in options for word in option] for options in chosen]
        inside = self.shipping in ("inside", "alias")
        self.chart = folder / ("top/charts/etcd-sync" if inside else "etcd-sync")
        self.top = self.chart if self.shipping == "alone" else folder / "top"
        write(self.chart / "Chart.yaml", "apiVersion: v2\nname: etcd-sync\nversion: 1.0.0\n")
        write(self.chart / "values.yaml", generator.values())
        write(self.chart / TEMPLATE, generator.template())
        write(self.chart / "templates/_helpers.tpl", HELPERS)
        write(self.chart / "files/rules.txt", "# old\n/printed/from-file\n")
        write(folder / "products.yaml", "products: {mover: {namespace: zoo, groups: [moves.io]}}")
        (folder / "bin").mkdir()
        (folder / "bin/helm").symlink_to(helm)
        if self.shipping != "alone":
            self.write_umbrella(rng)

    def write_umbrella(self, rng: random.Random) -> None:
        more = {"alias": ", alias: dr", "file": ", repository: 'file://../etcd-sync'"}
        dependency = f"{{name: etcd-sync, version: 1.0.0{more.get(self.shipping, '')}}}"
        head = "apiVersion: v2\nname: top\nversion: 1.0.0\n"
        write(self.top / "Chart.yaml", f"{head}dependencies: [{dependency}]\n")
        own = rng.choice(["{a: true, team: parent}", "{list: [up]}", "{b: null, mode: x}"])
        write(self.top / "values.yaml", f"global: {{namespace: up}}\n{self.section[:-1]}: {own}\n")
        (self.top / "charts").mkdir(exist_ok=True)
        if self.shipping == "link":
            (self.top / "charts/etcd-sync").symlink_to("../../etcd-sync")

    def run(self, *command: str | Path, path: str = "bin") -> subprocess.CompletedProcess[str]:
        variables = {"PATH": str(self.folder / path), "HOME": str(self.folder)}
        return subprocess.run(
            command, cwd=self.folder, env=variables, capture_output=True, text=True, check=False
        )

    def check(self, *command: str | Path) -> str:
        result = self.run(*command)
        if result.returncode or "rendered-by-helm" in result.stderr:
            raise AssertionError(f"{command}: {result.stdout}{result.stderr}")
        return result.stdout

    def pack(self) -> None:
        if self.shipping in ("file", "archive"):
            self.check(self.helm, "package", self.chart, "--destination", self.top / "charts")

    def render(self, setting: list[str], name: str) -> Path:
        """Helm takes the chart's own values in their section of the umbrella."""
        words = [
            word
            if word.startswith(("--", "global."))
            else self.section + re.sub(r",(?=\w+=)", f",{self.section}", word)
            for word in setting
        ]
        write(self.folder / name, self.check(self.helm, "template", "-n", "dr", self.top, *words))
        return self.folder / name

    def inventory(self, source: Path, setting: list[str]) -> list[str | Path]:
        return [self.syncrules, "inventory", source, "-n", "dr", "--format", "json", *setting]

    def compare_readings(self, counts: Counter[str]) -> list[Json]:
        source = self.top if self.shipping == "archive" else self.chart
        readings: list[Json] = []
        for number, setting in enumerate(self.settings):
            rendering = self.render(setting, f"before{number}.yaml")
            expected = summary(json.loads(self.check(*self.inventory(rendering, []))))
            readings.append(json.loads(self.check(*self.inventory(source, setting))))
            same(summary(readings[-1]), expected, f"the reading for {setting}")
            alone = self.run(*self.inventory(source, setting), path="none")
            if alone.returncode != 2:
                same(summary(json.loads(alone.stdout)), expected, f"without Helm, for {setting}")
                counts["readings without Helm"] += 1
            counts["readings"] += 1
            if number and not readings[0]["rendered"]:
                literal = [rule for rule in expected[2] if "/printed/" not in rule[1]]
                same(predict(readings[0], readings[-1]), literal, f"the prediction for {setting}")
                counts["predictions"] += 1
        return readings

    def compare_cleaned(self, baseline: str, counts: Counter[str]) -> None:
        options = ["-n", "dr", "--products", "products.yaml", "-o", "out"]
        settings = self.settings
        migrate = [self.syncrules, "migrate", str(self.chart), *options]
        result = self.run(*migrate)
        if "[chart-in-doubt]" in result.stderr:
            self.check(*migrate, "--accept", "as-rendered")
            settings = settings[:1]  # the chart's own values, for which alone that plan holds
        elif result.returncode or "rendered-by-helm" in result.stderr:
            raise AssertionError(f"{migrate}: {result.stdout}{result.stderr}")
        if not (self.folder / "out/products").exists():
            return
        shutil.copy(self.folder / "out/baseline/sync-key-cm.yaml", self.chart / TEMPLATE)
        self.pack()
        for number, setting in enumerate(settings):
            after = self.render(setting, "after.yaml")
            product = (self.folder / "out/products/mover/configmap.yaml").read_text("utf-8")
            write(after, f"{after.read_text('utf-8')}\n---\n{product}")
            before = f"before{number}.yaml"
            self.check(self.syncrules, "diff", before, after, "--baseline", baseline)
            counts["cleaned renderings"] += 1


def same(actual: object, expected: object, what: str) -> None:
    if actual != expected:
        raise AssertionError(f"{what} is\n{actual}\nbut Helm gives\n{expected}")


def summary(inventory: Json) -> tuple[str, int, list[Rule]]:
    rules = [(entry["dataKey"], entry["rule"]) for entry in inventory["entries"] if entry["active"]]
    return f"{inventory['namespace']}/{inventory['name']}", inventory["weight"], rules


def predict(reading: Json, other: Json) -> list[Rule]:
    """The literal lines of one reading whose conditions hold for the switches of another."""
    values = {switch["name"]: switch["value"] for switch in other["switches"]}

    def holds(test: Json) -> bool:
        value = any(map(holds, test["anyOf"])) if "anyOf" in test else values[test["switch"]]
        return bool(value == test["value"])

    return [
        (entry["dataKey"], entry["rule"])
        for entry in reading["entries"]
        if "/printed/" not in entry["rule"] and all(map(holds, entry["conditions"]))
    ]


def main() -> None:
    if len(sys.argv) != 5:
        sys.exit(__doc__)
    syncrules, helm = os.path.abspath(sys.argv[1]), os.path.abspath(sys.argv[2])
    first, count = int(sys.argv[3]), int(sys.argv[4])
    counts: Counter[str] = Counter()
    for seed in range(first, first + count):
        with tempfile.TemporaryDirectory() as folder:
            (Path(folder) / "a/b").mkdir(parents=True)  # far from anyone else's umbrella
            trial = Trial(syncrules, helm, seed, Path(folder) / "a/b")
            template = (trial.chart / TEMPLATE).read_text("utf-8")
            try:
                trial.pack()
                readings = trial.compare_readings(counts)
                if trial.shipping != "archive":
                    trial.compare_cleaned(summary(readings[0])[0], counts)
            except AssertionError as error:
                sys.exit(f"{template}\nseed {seed}, shipped as '{trial.shipping}': {error}")
    print(", ".join(f"{number} {what}" for what, number in counts.items()), "agree with Helm.")
    if len(counts) < 4:
        sys.exit("some kind of comparison was never made")


if __name__ == "__main__":
    main()
