#!/usr/bin/env python3
"""Times `audit` and `eval` on etcd backups, against sha256sum and etcdctl: backups.py BINARY"""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from cluster import ENCRYPTION_CONFIG, write_backup

SIZE = int(os.environ.get("BACKUP_MB", 250)) * 10**6
LARGE_SIZE = int(os.environ.get("LARGE_BACKUP_MB", 2000)) * 10**6
ROUNDS = 7


@dataclass(order=True)
class Cost:
    seconds: float
    peak_bytes: int


def run(command: list[str | Path]) -> Cost:
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    # Each of these backups has orphans.
    if process.returncode != ("audit" in command):
        sys.exit(f"{command} ended with status {process.returncode}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss * 1024)


def best_costs(*commands: list[str | Path], count: int = ROUNDS) -> list[Cost]:
    """Runs the commands in turn, several times, and keeps the quickest run of each."""
    rounds = [[run(command) for command in commands] for _ in range(count)]
    return [min(costs) for costs in zip(*rounds)]


def make_backup(path: Path, size: int) -> int:
    with path.open("wb") as file:
        key_count = write_backup(file, size)
        os.fsync(file.fileno())
    return key_count


def add_hash(path: Path) -> None:
    digest = hashlib.sha256()
    with path.open("r+b") as file:
        while chunk := file.read(1 << 20):
            digest.update(chunk)
        file.write(digest.digest())


def report(what: str, figure: float, limit: float) -> bool:
    print(f"{what:<58}{figure:>8.2f}  at most {limit:g}: {'met' if figure <= limit else 'MISSED'}")
    return figure <= limit


def measure(binary: str, folder: Path) -> bool:
    bare, saved, large = folder / "db", folder / "saved.db", folder / "large.db"
    key_count = make_backup(bare, SIZE)
    shutil.copy(bare, saved)
    add_hash(saved)
    rules = folder / "rules"
    subprocess.run([binary, "compile", bare, "-o", rules], check=True, capture_output=True)
    keys = folder / "encryption.json"
    keys.write_text(ENCRYPTION_CONFIG, encoding="utf-8")
    decrypting: list[str | Path] = [binary, "audit", "--encryption-config", keys]
    checksum, whole, status, evaluation, audit = best_costs(
        ["sha256sum", saved],
        [*decrypting, saved],
        ["etcdctl", "snapshot", "status", bare],
        [binary, "eval", bare, "--summary", "--rules", rules / "snapshot.json"],
        [*decrypting, bare],
    )
    print(f"\nA backup of {SIZE // 10**6} MB and {key_count} keys; best wall time of {ROUNDS}")
    print(f"sha256sum {checksum.seconds:.3f} s, etcdctl snapshot status {status.seconds:.3f} s")
    # The hash touches every page of the map, so the rest is the program and what it allocates.
    beside_map = whole.peak_bytes - saved.stat().st_size
    results = [
        report("audit / sha256sum", whole.seconds / checksum.seconds, 1.5),
        report("without a hash, eval --summary / status", evaluation.seconds / status.seconds, 0.5),
        report("without a hash, audit / status", audit.seconds / status.seconds, 3),
        report("audit's bytes a key, beside the map", beside_map / key_count, 700),
    ]
    if LARGE_SIZE:
        growth = make_backup(large, LARGE_SIZE) / key_count
        small, big = best_costs([*decrypting, bare], [*decrypting, large], count=3)
        what = f"audit's time for a key, at {LARGE_SIZE // 10**6} MB / at {SIZE // 10**6} MB"
        results.append(report(what, big.seconds / small.seconds / growth, 1.5))
    return all(results)


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        return 0 if measure(sys.argv[1], Path(folder)) else 1


if __name__ == "__main__":
    sys.exit(main())
