#!/usr/bin/env python3
"""report.py SYNCRULES LOOKUPS FOLDER: measure three workloads, and print figures and targets.

LOOKUPS is the program built from lookups.c, and FOLDER is for scratch files. A wrong verdict or a
failed command ends the run with an error. A missed target is marked, but is no error: timings on a
busy machine are not a test.
"""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
SIZES = ("small", "medium", "large")
VALUE_SIZES_KB = (1, 10, 100)
RUN_COUNT = 7
MS = 1e6

Figures = dict[str, float]


def run(command: Sequence[str], folder: Path, status: int = 0) -> float:
    """Run a command in the folder, with its output in files there. Return its CPU time in ns."""
    with (folder / "stdout").open("wb") as out, (folder / "stderr").open("wb") as err:
        with subprocess.Popen(command, cwd=folder, stdout=out, stderr=err) as process:
            _, result, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(result) != status:
        sys.exit(f"failed: {' '.join(command)}\n{(folder / 'stderr').read_text()}")
    return float(usage.ru_utime + usage.ru_stime) * 1e9


def best_of_runs(command: Sequence[str], folder: Path) -> float:
    return min(run(command, folder) for _ in range(RUN_COUNT))


def peak_bytes(command: Sequence[str], folder: Path) -> int:
    """Ask time(1), since the figure for a child of ours would start from Python's own size."""
    run(["/usr/bin/time", "--format=%M", "--output=peak", *command], folder)
    return int((folder / "peak").read_text()) * 1024


def measure_diff(syncrules: str, folder: Path) -> float:
    """Compare the rules with a copy in which one prefix is a character longer."""
    rules, line = (folder / "rules.yaml").read_text(), " /registry/limitranges/"
    (folder / "changed.yaml").write_text(rules.replace(f"{line}\n", f"{line}x\n", 1))
    cpu_ns = run([syncrules, "diff", "rules.yaml", "changed.yaml", "--format", "json"], folder, 1)
    if json.loads((folder / "stdout").read_text())["result"] != "different":
        sys.exit(f"diff gave no answer on the {folder.name} workload")
    return cpu_ns


def measure(syncrules: str, lookups: str, folder: Path) -> Figures:
    print(f"Measuring the {folder.name} workload", file=sys.stderr)
    subprocess.run([sys.executable, HERE / "workload.py", folder.name, folder], check=True)
    compiling = [syncrules, "compile", "rules.yaml", "-o", "out"]
    run(compiling, folder)
    snapshots = ["out/snapshot.bin"]
    if folder.name == "medium":
        run([syncrules, "compile", "rules.yaml", str(HERE / "values.yaml"), "-o", "values"], folder)
        snapshots.append("values/snapshot.bin")
    run([lookups, *snapshots], folder)
    lines = (folder / "stdout").read_text().splitlines()
    figures = {name: float(value) for name, value in map(str.split, lines)}

    evaluating = [syncrules, "eval", "keys.txt", "--snapshot", snapshots[0], "--summary"]
    return figures | {
        "eval": best_of_runs(evaluating, folder),
        "diff": measure_diff(syncrules, folder),
        "compile": best_of_runs(compiling, folder),
        "compile_bytes": peak_bytes(compiling, folder),
        "bytes": (folder / snapshots[0]).stat().st_size,
        "hyperscan": min(figures["anchored"], figures["floating"]),
        "hyperscan_compile": min(figures["anchored_compile"], figures["floating_compile"]),
        "hyperscan_load": min(figures["anchored_load"], figures["floating_load"]),
        "hyperscan_bytes": min(figures["anchored_bytes"], figures["floating_bytes"]),
    }


@dataclass(frozen=True)
class Row:
    title: str
    value: Callable[[Figures], float]
    sense: str = ""  # ">=" or "<=", between the value and its target
    targets: tuple[float | None, ...] = (None, None, None)

    def cell(self, figures: Figures, target: float | None) -> str:
        value = self.value(figures)
        text = f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2}f}"
        if target is None:
            return text
        met = value >= target if self.sense == ">=" else value <= target
        return f"{text} ({self.sense} {target:g}{'' if met else ', MISSED'})"


def figure(title: str, name: str, unit: float = 1) -> Row:
    return Row(title, lambda figures: figures[name] / unit)


MEASURED = (
    figure("Lookup, ns: an exact-match hash set (the floor)", "hash_set"),
    figure("  sr_should_sync_put", "syncrules"),
    figure("  sr_action_batch", "batch"),
    figure("  sr_decide", "decide"),
    figure("  Hyperscan, faster mode", "hyperscan"),
    figure("  RE2::Set", "re2"),
    figure("Compile, ms: syncrules compile", "compile", MS),
    figure("  Hyperscan, faster mode", "hyperscan_compile", MS),
    figure("Size, KB: snapshot.bin", "bytes", 1e3),
    figure("  Hyperscan, smaller mode", "hyperscan_bytes", 1e3),
    figure("Load, ms: sr_snapshot_open and close", "open", MS),
    figure("  Hyperscan, faster mode", "hyperscan_load", MS),
    figure("eval --summary, ms", "eval", MS),
    figure("diff, one rule changed, ms", "diff", MS),
)

RATIOS = (
    Row(
        "Lookup, times faster than the faster peer",
        lambda f: min(f["hyperscan"], f["re2"]) / f["syncrules"],
        ">=",
        (4, 12, 12),
    ),
    Row("Lookup, multiple of the floor", lambda f: f["syncrules"] / f["hash_set"]),
    Row(
        "compile, times faster than Hyperscan",
        lambda f: f["hyperscan_compile"] / f["compile"],
        ">=",
        (10, 20, 20),
    ),
    Row("Size, against Hyperscan's", lambda f: f["bytes"] / f["hyperscan_bytes"], "<=", (1, 1, 1)),
    Row(
        "Open, against Hyperscan's deserialize",
        lambda f: f["open"] / f["hyperscan_load"],
        "<=",
        (None, None, 3),
    ),
    Row("compile, peak memory in MB", lambda f: f["compile_bytes"] / 1e6, "<=", (None, None, 256)),
    Row(
        "eval, against its lookups alone",
        lambda f: f["eval"] / (f["syncrules"] * f["keys"]),
        "<=",
        (3, 3, 3),
    ),
    Row(
        "diff, against Hyperscan's compile",
        lambda f: f["diff"] / f["hyperscan_compile"],
        "<=",
        (None, 1, None),
    ),
)

VALUES = (
    figure("PUT that no kvs rule can change, ns", "needless"),
    figure("PUT that one can, ns", "needed"),
    figure("  memmem alone on its value", "memmem"),
    Row("  multiple of memmem", lambda f: f["needed"] / f["memmem"]),
)


def print_table(title: str, columns: dict[str, Figures], rows: Sequence[Row]) -> None:
    lines = [[title, *columns]]
    for row in rows:
        lines.append([row.title, *map(row.cell, columns.values(), row.targets)])
    widths = [max(map(len, column)) for column in zip(*lines)]
    print()
    for first, *cells in lines:
        print(first.ljust(widths[0]), *map(str.rjust, cells, widths[1:]), sep="   ")


def main() -> None:
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    syncrules, lookups, folder = (os.path.abspath(argument) for argument in sys.argv[1:])
    results = {size: measure(syncrules, lookups, Path(folder, size)) for size in SIZES}
    medium = results["medium"]
    names = ("needless", "needed", "memmem")
    values = {f"{kb} KB": {n: medium[f"value_{n}_{kb}"] for n in names} for kb in VALUE_SIZES_KB}
    print_table("Measured, in CPU time", results, MEASURED)
    print_table("Ratios (and targets)", results, RATIOS)
    print_table("With values, on the medium workload", values, VALUES)
    print(f"DELETE: {medium['delete']:.0f} ns")
    print("\nEvery verdict agreed with the peers', and diff decided all three workloads.")


if __name__ == "__main__":
    main()
