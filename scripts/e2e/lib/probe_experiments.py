"""probe_experiments.py EXPERIMENTS DRY-RUN: holds the probe's experiments to 'syncrules eval'.

Under each of the 16 readings, the subjects of that reading's experiments must do the opposite of
what the file says, and all others as it says. No rule may reach beyond the run's token.
"""

import itertools
import json
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from stand_in_rules import READINGS


@dataclass
class Subject:
    step: str
    name: str
    replicated: bool
    question: str
    needs: list[str]


def read_subjects(text: str) -> tuple[list[Subject], dict[str, str]]:
    """Also gives each experiment's question."""
    subjects: list[Subject] = []
    question_of: dict[str, str] = {}
    for word, name, *rest in (line.split() for line in text.splitlines() if " " in line.strip()):
        if word in ("question", "reading"):
            question = name
        elif word == "experiment":
            experiment, needs = name, rest
            question_of[name] = question
        elif word in ("put", "later", "delete"):
            replicated = rest[0] in ("copied", "removed")
            subjects.append(Subject(word, f"{experiment}--{name}", replicated, question, needs))
    return subjects, question_of


def check_confinement(dry_run: str, token: str) -> int:
    lists = [json.loads(text) for text in re.findall(r'^  \S+\.txt: (".*")$', dry_run, re.M)]
    lines = [line for text in lists for line in text.split("\n")]
    for line in lines:
        for part in re.split(r"[ \t|#]+", line.strip().lstrip("#")):
            assert token in part, f"{line!r} may reach beyond the probe"
    assert lines
    return len(set(lines))


def write_rules(dry_run: str) -> None:
    """Writes first.yaml, and updated.yaml with each ConfigMap's last version."""
    first: dict[str, str] = {}
    updated: dict[str, str] = {}
    for manifest, name in re.findall(r"^(---\n.*\n.*\nmetadata:\n  name: (.*)\n(?:[d ].*\n)+)",
                                     dry_run, re.M):
        first.setdefault(name, manifest)
        updated[name] = manifest
    baseline = {"apiVersion": "v1", "kind": "ConfigMap",
                "metadata": {"namespace": "cpaas-system", "name": "etcd-sync-ignore-text"},
                "data": {"sync-prefix-file.txt": "/registry/"}}
    for file, manifests in (("first.yaml", first), ("updated.yaml", updated)):
        Path(file).write_text("".join(manifests.values()) + "---\n" + json.dumps(baseline))


def syncrules(*arguments: str, given: str = "") -> str:
    result = subprocess.run(["syncrules", *arguments], input=given, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


def main() -> None:
    subjects, question_of = read_subjects(Path(sys.argv[1]).read_text())
    dry_run = Path(sys.argv[2]).read_text()
    token = re.findall(r"create namespace syncrules-probe-(\w+)", dry_run)[0]
    values = dict(re.findall(r'{name: (\S+),.*\ndata: {value: "(.*?)"', dry_run))
    line_count = check_confinement(dry_run, token)
    write_rules(dry_run)
    syncrules("compile", "first.yaml", "--skip-rejected", "-o", "first")

    events = "".join(
        json.dumps({"event": "delete" if subject.step == "delete" else "put",
                    "key": f"/registry/configmaps/syncrules-probe-{token}/{subject.name}",
                    "value": values[subject.name]}) + "\n" for subject in subjects)
    for switches in itertools.product((False, True), repeat=len(READINGS)):
        reading = list(itertools.compress(READINGS, switches))
        verdicts = syncrules("eval", "--rules", "updated.yaml", "--previous", "first/snapshot.json",
                             "--reading", ",".join(reading) or "default", given=events)
        decided = [line for line in verdicts.splitlines() if "\t" in line]
        for subject, verdict in zip(subjects, decided, strict=True):
            assert "cpaas-system/" not in verdict, f"the baseline decides: {verdict}"
            if not any(question_of[needed] in reading for needed in subject.needs):
                expected = subject.replicated != (subject.question in reading)
                assert verdict.startswith(("sync", "delete")) == expected, f"{reading}: {verdict}"
    print(f"{len(subjects)} subjects agree under 16 readings; {line_count} rules hold the token.")


if __name__ == "__main__":
    main()
