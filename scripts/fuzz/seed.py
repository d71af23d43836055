#!/usr/bin/env python3
"""seed.py FOLDER: writes a starting corpus for each fuzz target, from testdata/."""

import base64
import json
import sys
from pathlib import Path

TESTDATA = Path(__file__).resolve().parents[2] / "testdata"
FILES = {
    "template": ["example/chart/templates/*.yaml", "charts/**/*.yaml", "cases/manifests/*/*.yaml"],
    "dumps": ["cases/tool-output/*", "cases/manifests/*/*.yaml", "formats/*/snapshot.json"],
    "snapshot": ["formats/*/snapshot.bin"],
    "backup": ["backups/tiny-*.db"],
}


def write(folder: Path, number: int, content: bytes) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"seed-{number}").write_bytes(content)


def main() -> None:
    corpus = Path(sys.argv[1])
    lines = (TESTDATA / "cases/patterns.jsonl").read_bytes().splitlines()
    for number, case in enumerate(map(json.loads, lines)):
        text = "\n".join([case["pattern"], *case["match"], *case["miss"]])
        write(corpus / case["kind"], number, text.encode())
    for target, patterns in FILES.items():
        paths = sorted(path for pattern in patterns for path in TESTDATA.glob(pattern))
        for number, path in enumerate(paths):
            write(corpus / target, number, path.read_bytes())
    dumps = [json.loads(path.read_bytes()) for path in sorted(TESTDATA.glob("backups/*.json"))]
    config = (TESTDATA / "backups/encryption.yaml").read_bytes()
    for number, record in enumerate(record for dump in dumps for record in dump["kvs"]):
        key, value = base64.b64decode(record["key"]), base64.b64decode(record.get("value", ""))
        write(corpus / "object", number, value)
        if value.startswith(b"k8s:enc:"):
            write(corpus / "encryption", number, b"\0".join([config, key, value]))


if __name__ == "__main__":
    main()
