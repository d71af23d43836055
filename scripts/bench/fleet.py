#!/usr/bin/env python3
"""fleet.py SYNCRULES: what a site's snapshot costs over Helm and kustomize, and how a fleet scales.

The fleet is testdata/fleet. A larger one has copies of its products, each with its own repository
and its own lines in the baseline, or copies of its sites, each with its own values.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from migration import report
from report import HERE, run

ROUNDS = 3
FACTOR = 10
TEMPLATE = "charts/etcd-sync/templates/sync-key-cm.yaml"
SITES = ("beijing", "shanghai")
PRODUCT = re.compile(r"^  ([\w-]+):\n((?:    .*\n)+)", re.MULTILINE)

Command = list[str]


@dataclass(frozen=True)
class Cost:
    wall_s: float
    cpu_s: float  # with that of child processes


def git(repo: Path, *arguments: str) -> None:
    subprocess.run(["git", "-C", repo, *arguments], check=True, capture_output=True)


def commit_all(repo: Path) -> None:
    git(repo, "add", ".")
    git(repo, "commit", "--message", "Grow")


def make_fleet(top: Path) -> Path:
    """Returns the platform's repository, where every command runs."""
    subprocess.run([HERE / "../../testdata/fleet/make.sh", top], check=True)
    return top / "platform"


def read_products(platform: Path) -> dict[str, dict[str, str]]:
    text = (platform / "products.yaml").read_text()
    return {name: dict(re.findall(r"(\w+): (.*)", fields))
            for name, fields in PRODUCT.findall(text)}


def multiply_products(platform: Path) -> None:
    """Each copy has as many lines as a product of the fleet, and is deployed as its original."""
    entries = ""
    lines = {"sync-prefix-file.txt": "", "ignore-prefix-file.txt": "", "ignore-equal.txt": ""}
    for original, fields in read_products(platform).items():
        for number in range(1, FACTOR):
            name, namespace = f"{original}-{number}", f"{fields['namespace']}-{number}"
            repo = platform.parent / "teams" / name
            shutil.copytree(platform / fields["repo"], repo)
            for path in repo.glob("deploy/base/kustomization.yaml"):
                path.write_text(path.read_text().replace(fields["namespace"], namespace))
                commit_all(repo)
            entries += (f"  {name}:\n    namespace: {namespace}\n    groups: [{name}.example.com]\n"
                        f"    repo: ../teams/{name}\n    deploy: {fields['deploy']}\n")
            group = f"    /registry/{name}.example.com"
            lines["sync-prefix-file.txt"] += "".join(f"{group}/kind{i}/\n" for i in range(4))
            lines["ignore-prefix-file.txt"] += "".join(f"{group}/kind{i}/tmp-\n" for i in range(2))
            lines["ignore-equal.txt"] += f"{group}/kind0/local\n"
    insert_after(platform / "products.yaml", "products:\n", entries)
    for data_key, text in lines.items():
        insert_after(platform / TEMPLATE, f"  {data_key}: |\n", text)
    commit_all(platform)


def multiply_sites(platform: Path) -> None:
    devops = platform.parent / "teams/devops"
    for original in SITES:
        for number in range(1, FACTOR):
            name = f"{original}-{number}"
            values = platform / f"sites/{name}.yaml"
            shutil.copy(platform / f"sites/{original}.yaml", values)
            insert_after(values, "  additional_ignore_equal:\n",
                         f"    - /registry/secrets/cpaas-system/{name}\n")
            insert_after(platform / "products.yaml", "sites:\n",
                         f"  {name}: {{values: [sites/{name}.yaml]}}\n")
            shutil.copytree(devops / "deploy/overlays" / original,
                            devops / "deploy/overlays" / name)
    commit_all(devops)
    commit_all(platform)


def insert_after(path: Path, line: str, text: str) -> None:
    before, after = path.read_text(encoding="utf-8").split(line, 1)
    path.write_text(before + line + text + after, encoding="utf-8")


def renderings(platform: Path, site: str) -> list[Command]:
    """What a script would run to get the site's manifests."""
    def helm(release: str, chart: str, namespace: str) -> Command:
        return ["helm", "template", release, chart, "-n", namespace, "-f", f"sites/{site}.yaml"]

    commands = [helm("etcd-sync", "charts/etcd-sync", "cpaas-system")]
    for name, fields in read_products(platform).items():
        folder = f"{fields['repo']}/{fields['deploy']}".replace("{site}", site)
        is_chart = (platform / folder / "Chart.yaml").exists()
        commands.append(helm(name, folder, fields["namespace"]) if is_chart
                        else ["kustomize", "build", folder])
    return commands


def measure(commands: list[Command], platform: Path) -> Cost:
    began = time.monotonic()
    cpu_ns = sum(run(command, platform) for command in commands)
    return Cost(wall_s=time.monotonic() - began, cpu_s=cpu_ns / 1e9)


def compare(what: str, limit: float, ours: list[Cost], theirs: list[Cost]) -> None:
    """Takes the best round of each."""
    print(what)
    for title, field in (("time", "wall_s"), ("CPU time", "cpu_s")):
        one, other = (min(getattr(cost, field) for cost in costs) for costs in (ours, theirs))
        report(f"  {title}", one / other, limit, f"{one:.2f} s and {other:.2f} s")


def merge_branches(platform: Path) -> None:
    for name, fields in read_products(platform).items():
        git(platform / fields["repo"], "merge", "--ff-only", f"syncrules/{name}")


def report_fleet(syncrules: str, folder: Path) -> None:
    fleet, products, sites = (make_fleet(folder / name) for name in ("one", "products", "sites"))
    multiply_products(products)
    multiply_sites(sites)

    # One round each: a second would find the branches made, and a large fleet takes a while.
    migrating = [[syncrules, "migrate", "--branches", "-o", "../out"]]
    once = [measure(migrating, fleet)]
    compare("migrate --branches, ten times the products", 15, [measure(migrating, products)], once)
    compare("migrate --branches, ten times the sites", 15, [measure(migrating, sites)], once)

    merge_branches(fleet)
    merge_branches(products)
    compiling = [[syncrules, "compile", f"site:{SITES[0]}", "-o", "../snapshot"]]
    rendering = renderings(fleet, SITES[0])
    rounds = [(measure(compiling, fleet), measure(rendering, fleet)) for _ in range(ROUNDS)]
    ours, theirs = [pair[0] for pair in rounds], [pair[1] for pair in rounds]
    compare(f"compile site:NAME, over its {len(rendering)} runs of Helm and kustomize in a row",
            1.3, ours, theirs)
    compare("compile site:NAME, ten times the products", 15, [measure(compiling, products)], ours)


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    syncrules = str(Path(sys.argv[1]).resolve())
    with tempfile.TemporaryDirectory() as name:
        (Path(name) / ".gitconfig").write_text("[user]\nname = bench\nemail = bench@example.com\n")
        os.environ.update(HOME=name, GIT_CONFIG_NOSYSTEM="1", KUBECONFIG=os.devnull)
        report_fleet(syncrules, Path(name))


if __name__ == "__main__":
    main()
