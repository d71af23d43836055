"""The rule contract for stand_in.py, written apart from syncrules, with ways to depart from it.

The globs and regexps are as much of Go's as it takes to tell them from their neighbours.
"""

import fnmatch
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

READINGS = ["equal-is-final", "narrow-exemption", "filter-concludes", "glob-crosses-slash"]
DEPARTURES = {
    "ties-by-pair": "equal weights are ordered by namespace, then by name",
    "ties-reversed": "equal weights are asked in descending order",
    "filtered-falls-through": "a filtered candidate leaves its layer silent",
    "equal-is-final-on-put": "equal-is-final holds for PUT alone, which no reading allows",
    "kvs-needs-comma": "a kvs line without a comma rejects its source",
    "kvs-ignores-value": "only the key of a kvs line is tested",
    "regexp-anchored": "a regexp must fit the whole key",
    "regexp-perl": "a regexp may look ahead",
    "regexp-posix": r"\d is the letter d",
    "glob-shell": "[!a] negates, and [^a] does not",
    "glob-two-stars": "** crosses /",
    "no-comments": "a line that starts with # is a rule",
    "trailing-comments": "# starts a comment anywhere",
    "no-trimming": "padding is rule text",
    "other-annotations": "the status is written under another prefix",
    "rejection-unloads": "a rejected update removes the last version",
    "rejection-takes-weight": "the last version stays, with the rejected one's weight",
    "no-deletes": "no delete is copied",
    "no-copies": "rules are accepted, and nothing is copied",
}
FIRST = ["ignore-equal.txt", "sync-equal-file.txt",
         "ignore-prefix-file.txt", "sync-prefix-file.txt"]
ORDER = {
    "put": [*FIRST, "sync-glob-file.txt", "sync-regexp-file.txt", "sync-kvs-file.txt"],
    "delete": [*FIRST, "sync-delete-prefix-file.txt"],
}
FILTER = {"put": "ignore-kvs-file.txt", "delete": "sync-delete-ignore.txt"}
DATA_KEYS = {*ORDER["put"], *ORDER["delete"], *FILTER.values(), "pre-sync-prefix-file.txt"}

Rule = Callable[[str, bytes], object]


@dataclass
class Layer:
    namespace: str
    name: str
    weight: int
    rules: dict[str, list[Rule]]

    def matches(self, data_key: str, key: str, value: bytes) -> bool:
        return any(rule(key, value) for rule in self.rules.get(data_key, []))


class Contract:
    """Its habits are names from READINGS and DEPARTURES. Invalid rules raise ValueError."""

    def __init__(self, habits: Iterable[str]) -> None:
        self.habits = set(habits)

    def lines(self, text: str) -> list[str]:
        lines = text.split("\n")
        if "trailing-comments" in self.habits:
            lines = [line.partition("#")[0] for line in lines]
        if "no-trimming" not in self.habits:
            lines = [line.strip(" \t\r") for line in lines]
        if "no-comments" not in self.habits:
            lines = [line for line in lines if not line.startswith("#")]
        return [line for line in lines if line]

    def glob(self, line: str) -> Rule:
        wild = "." if "glob-crosses-slash" in self.habits else "[^/]"
        two_stars = ".*" if "glob-two-stars" in self.habits else wild + "*"
        wildcards = {"**": two_stars, "*": wild + "*", "?": wild}
        pattern = ""
        for part in re.findall(r"\*\*|\[[^]]+\]|\\.|.", line):
            if part.startswith("["):
                pattern += fnmatch.translate(part)[:-2] if "glob-shell" in self.habits else part
            else:
                pattern += wildcards.get(part, re.escape(part[-1]))
        compiled = re.compile(pattern)
        return lambda key, _: compiled.fullmatch(key)

    def regexp(self, line: str) -> Rule:
        if re.search(r"\(\?<?[=!]", line) and "regexp-perl" not in self.habits:
            raise ValueError("Go cannot look around")
        compiled = re.compile(line.replace(r"\d", "d") if "regexp-posix" in self.habits else line)
        find = compiled.fullmatch if "regexp-anchored" in self.habits else compiled.search
        return lambda key, _: find(key)

    def kvs(self, line: str) -> Rule:
        separator = "," if "kvs-needs-comma" in self.habits else "[ \t]+"
        prefix, substring = re.split(separator, line, maxsplit=1)
        wanted = b"" if "kvs-ignores-value" in self.habits else substring.encode()
        return lambda key, value: key.startswith(prefix) and wanted in value

    def rule(self, data_key: str, line: str) -> Rule:
        for word, parse in (("glob", self.glob), ("regexp", self.regexp), ("kvs", self.kvs)):
            if word in data_key:
                return parse(line)
        if "equal" in data_key:
            return lambda key, _: key == line
        return lambda key, _: key.startswith(line)

    def parse(self, data: dict[str, str]) -> dict[str, list[Rule]]:
        if set(data) - DATA_KEYS:
            raise ValueError("unknown data key")
        try:
            return {data_key: [self.rule(data_key, line) for line in self.lines(text)]
                    for data_key, text in data.items()}
        except re.error as error:
            raise ValueError(error) from error

    def in_order(self, layers: Iterable[Layer]) -> list[Layer]:
        separator = "\0" if "ties-by-pair" in self.habits else "/"
        by_name = sorted(layers, key=lambda layer: layer.namespace + separator + layer.name,
                         reverse="ties-reversed" in self.habits)
        return sorted(by_name, key=lambda layer: -layer.weight)

    def escapes_filter(self, event: str, candidate: str) -> bool:
        if event == "delete" and "narrow-exemption" in self.habits:
            return candidate != "sync-delete-prefix-file.txt"
        final = {"equal-is-final", f"equal-is-final-on-{event}"} & self.habits
        return bool(final) and candidate == "sync-equal-file.txt"

    def replicates(self, layers: Iterable[Layer], event: str, key: str, value: bytes) -> bool:
        if "no-copies" in self.habits or (event == "delete" and "no-deletes" in self.habits):
            return False
        for layer in self.in_order(layers):
            first = next((each for each in ORDER[event] if layer.matches(each, key, value)), None)
            filtered = layer.matches(FILTER[event], key, value)
            if first is None:
                if filtered and "filter-concludes" in self.habits:
                    return False
            elif first.startswith("ignore"):
                return False
            elif not filtered or self.escapes_filter(event, first):
                return True
            elif "filtered-falls-through" not in self.habits:
                return False
        return False
