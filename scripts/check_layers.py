#!/usr/bin/env python3
"""check_layers.py FILE...: do these C files include only what their folder declares?

A folder may include itself, the folders that it USES, directly or not, and the libraries that it
WRAPS. It may use only folders that the top CMakeLists.txt lists before it, and no files may
include each other in a circle, where x.c and x.h count as one. Paths are relative to the top of
the source tree, which must be the current folder.
"""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

LIBRARY_OF_HEADER = {
    "yaml.h": "yaml",
    "jansson.h": "jansson",
    "pcre2.h": "pcre2",
    "git2.h": "git2",
    "git2": "git2",
    "sqlite3.h": "sqlite",
    "nettle": "nettle",
    "zlib.h": "zlib",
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
    if path.parts[0] not in ("compiler", "migrator") or "tests" in path.parts:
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


def find_circle() -> Iterator[str]:
    """Looks at the whole tree, since a circle may pass through files that were not named."""
    included: dict[str, set[str]] = {}
    for path in sorted([*Path("compiler").rglob("*.[ch]"), *Path("migrator").rglob("*.[ch]")]):
        unit = Path(*path.parts[1:]).with_suffix("")
        for include in map(INCLUDE.match, path.read_text(encoding="utf-8").splitlines()):
            if include and include[1] == '"' and "tests" not in path.parts:
                other = Path(include[2]) if "/" in include[2] else unit.parent / include[2]
                if other.with_suffix("") != unit:
                    included.setdefault(str(unit), set()).add(str(other.with_suffix("")))
    try:
        TopologicalSorter(included).prepare()
    except CycleError as error:
        yield f"these include each other: {' -> '.join(reversed(error.args[1]))}"


def main() -> int:
    problems: list[str] = []
    layers = read_layers(problems)
    for argument in sys.argv[1:]:
        problems.extend(check_file(Path(argument), layers))
    problems.extend(find_circle())
    for problem in problems:
        print(problem, file=sys.stderr)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
