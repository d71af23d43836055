#!/usr/bin/env python3
"""check_layers.py FILE...: do these C files include only what their folder declares?

A folder may include itself, the folders that it USES, directly or not, and the libraries that it
WRAPS. It may use only folders that the top CMakeLists.txt lists before it. Paths are relative to
the top of the source tree, which must be the current folder.
"""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

LIBRARY_OF_HEADER = {
    "yaml.h": "yaml",
    "jansson.h": "jansson",
    "pcre2.h": "pcre2",
    "git2.h": "git2",
    "git2": "git2",
    "sqlite3.h": "sqlite",
    "nettle": "nettle",
}
INCLUDE = re.compile(r'\s*#\s*include\s*([<"])([^">]+)[">]')


@dataclass
class Layer:
    folders: set[str] = field(default_factory=set)
    libraries: set[str] = field(default_factory=set)


def read_layer(folder: Path, earlier: dict[str, Layer], problems: list[str]) -> Layer:
    build_file = folder / "CMakeLists.txt"
    text = build_file.read_text(encoding="utf-8")
    layer = Layer({folder.name}, set(re.findall(r"PkgConfig::(\w+)", text)))
    if "add_executable" in text:
        layer.folders.update(earlier)
    uses = re.search(r"syncrules_module\([^)]*?USES([^)]*?)(WRAPS|\))", text)
    for name in uses[1].split() if uses else []:
        if name in earlier:
            layer.folders |= earlier[name].folders
        else:
            problems.append(f"{build_file}: '{name}' is not among the folders before this one")
    return layer


def read_layers(problems: list[str]) -> dict[str, Layer]:
    order = re.search(r"set\(folders([^)]*)\)", Path("CMakeLists.txt").read_text(encoding="utf-8"))
    if not order:
        sys.exit("CMakeLists.txt: no list of folders")
    layers: dict[str, Layer] = {}
    for folder in map(Path, order[1].split()):
        if (folder / "CMakeLists.txt").exists():
            layers[folder.name] = read_layer(folder, layers, problems)
    return layers


def check_file(path: Path, layers: dict[str, Layer]) -> Iterator[str]:
    name = path.parts[1]
    if path.parts[0] not in ("compiler", "migrator") or name == "tests":
        return
    if name not in layers:
        yield f"{path}: its folder is not listed in CMakeLists.txt"
        return
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        include = INCLUDE.match(line)
        if not include:
            continue
        bracket, header = include.groups()
        first = header.split("/")[0]
        library = LIBRARY_OF_HEADER.get(first)
        if library and library not in layers[name].libraries:
            yield f"{path}:{number}: '{name}' includes {header}, but does not wrap {library}"
        elif bracket == '"' and "/" in header and first not in layers[name].folders:
            yield f"{path}:{number}: '{name}' includes {header}, but does not use '{first}'"


def main() -> int:
    problems: list[str] = []
    layers = read_layers(problems)
    for argument in sys.argv[1:]:
        problems.extend(check_file(Path(argument), layers))
    for problem in problems:
        print(problem, file=sys.stderr)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
