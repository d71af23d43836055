#!/usr/bin/env python3
"""scale.py SYNCRULES: show that the cost of reading grows in line with the input.

Each input is measured at its full size and at a tenth of it, so a ratio near 10 is linear and a
ratio near 1 is constant. It needs about 300 MB in the temporary folder.
"""

import base64
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from report import HERE, peak_bytes, run

RUN_COUNT = 3
DUMP_MB_PER_STEP = 20
SOURCE_COUNT = 5

Generator = Callable[[Path, int], Iterator[str]]


def rules(folder: Path, steps: int) -> Iterator[str]:
    """The large workload, once a step, each copy with layers and keys of its own."""
    for step in range(steps):
        with (folder / "rules.yaml").open() as lines:
            for line in lines:
                yield line.replace("/registry/", f"/registr{step}/").replace(
                    "  namespace: ", f"  namespace: n{step}-"
                )
        yield "---\n"


def configmaps(steps: int) -> Iterator[tuple[str, dict[str, str], dict[str, str]]]:
    """Names, labels and data: a few sources among strangers of about 10 KB each."""
    for number in range(SOURCE_COUNT):
        labels = {"etcd-sync.cpaas.io/enabled": "true"}
        yield f"rules-{number}", labels, {"sync-prefix-file.txt": f"/registry/{number}/\n"}
    text = "".join(f"setting.number.{line} = some value or other\n" for line in range(215))
    for number in range(steps * DUMP_MB_PER_STEP * 100):
        yield f"stranger-{number}", {"app": "other"}, {"app.properties": text}


def yaml_dump(_: Path, steps: int) -> Iterator[str]:
    yield "apiVersion: v1\nitems:\n"
    for name, labels, data in configmaps(steps):
        yield "- apiVersion: v1\n  data:\n"
        for key, value in data.items():
            yield f"    {key}: |\n" + "".join(f"      {line}\n" for line in value.splitlines())
        yield f"  kind: ConfigMap\n  metadata:\n    labels: {json.dumps(labels)}\n"
        yield f"    name: {name}\n    namespace: default\n"
    yield "kind: List\n"


def json_dump(_: Path, steps: int) -> Iterator[str]:
    separator = '{"apiVersion": "v1", "items": ['
    for name, labels, data in configmaps(steps):
        metadata = {"name": name, "namespace": "default", "labels": labels}
        item = {"apiVersion": "v1", "data": data, "kind": "ConfigMap", "metadata": metadata}
        yield separator + json.dumps(item, indent=4)
        separator = ",\n"
    yield '], "kind": "List"}\n'


def etcd_dump(_: Path, steps: int) -> Iterator[str]:
    value = base64.b64encode(bytes(range(250)) * 6).decode()
    separator = '{"header":{"cluster_id":13702959630381039694},"kvs":['
    for number in range(steps * DUMP_MB_PER_STEP * 480):
        key = base64.b64encode(f"/registry/secrets/default/s-{number}".encode()).decode()
        yield f'{separator}{{"key":"{key}","version":1,"value":"{value}"}}'
        separator = ","
    yield "]}\n"


class Cost(NamedTuple):
    cpu_ns: float
    peak_bytes: int


def measure(command: list[str], folder: Path, generate: Generator, steps: int) -> tuple[int, Cost]:
    with (folder / "input").open("w") as file:
        file.writelines(generate(folder, steps))
    cpu_ns = min(run(command, folder) for _ in range(RUN_COUNT))
    return (folder / "input").stat().st_size, Cost(cpu_ns, peak_bytes(command, folder))


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    syncrules = str(Path(sys.argv[1]).resolve())
    compiling = [syncrules, "compile", "input", "-o", "out"]
    evaluating = [syncrules, "eval", "input", "--snapshot", "out/snapshot.bin", "--summary"]
    cases: list[tuple[str, list[str], Generator]] = [
        ("compile, 1,000,000 rules", compiling, rules),
        ("compile, cluster dump in YAML", compiling, yaml_dump),
        ("compile, cluster dump in JSON", compiling, json_dump),
        ("eval, etcdctl get -w json", evaluating, etcd_dump),
    ]
    print(f"{'':30} {'input MB':>9} {'CPU s':>7} {'ratio':>6} {'peak MB':>8} {'ratio':>6}")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        subprocess.run([sys.executable, HERE / "workload.py", "large", folder], check=True)
        for title, command, generate in cases:
            _, tenth = measure(command, folder, generate, 1)
            size, full = measure(command, folder, generate, 10)
            print(
                f"{title:30} {size / 1e6:9.0f}"
                f" {full.cpu_ns / 1e9:7.2f} {full.cpu_ns / tenth.cpu_ns:6.1f}"
                f" {full.peak_bytes / 1e6:8.0f} {full.peak_bytes / tenth.peak_bytes:6.1f}",
                flush=True,
            )


if __name__ == "__main__":
    main()
