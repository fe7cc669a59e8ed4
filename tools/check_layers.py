#!/usr/bin/env python3
"""Checks the order of includes that docs/architecture.md lays down, and who may name an engine."""

import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

LAYERS = [
    ["base"],
    ["shim", "shape", "neighbours"],
    ["model", "state"],
    ["engine", "io", "measure", "water"],
    ["engines", "record"],
    ["scenario"],
    ["run"],
    ["report"],
    ["study"],
    ["verify"],
    ["api"],
]
LAYER_OF = {room: layer for layer, rooms in enumerate(LAYERS) for room in rooms}
INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')
SOURCES = {".c", ".h", ".cpp", ".hpp"}
ENGINE_ID = re.compile(r"\b(CLV_BULLET|CLV_DEM|CLV_CA|clv_(bullet|dem|ca|coast)_engine)\b")
NAME_ENGINES = ("src/engines/", "src/verify/", "src/model/keys.")
WITHOUT_CIRCLES = ("engine", "record", "run")


def engine_objection(source: str, header: str) -> str | None:
    """`source` is named from the root of the repository."""
    if header.startswith("shim/") and not source.startswith(("shim/", "src/engines/bullet/")):
        return "only src/engines/bullet sees the shim"
    own_folder = f"src/{'/'.join(header.split('/')[:2])}/"
    if header.startswith("engines/") and header != "engines/registry.h":
        if not source.startswith((own_folder, "src/verify/")):
            return "an engine is reached through engines/registry.h"
    return None


def objection(room: str, header: str) -> str | None:
    other = header.split("/")[0]
    if ".." in header.split("/"):
        return "headers are named from src/"
    if other == room or other not in LAYER_OF:
        return None
    if room in ("command", "include"):
        return "only the public headers are open to it"
    if LAYER_OF[other] >= LAYER_OF[room]:
        return f"{other} is not below {room}"
    return None


def circles_in(room: str, folder: Path) -> Iterator[str]:
    """A source file and its header count as one unit."""
    needs: dict[str, set[str]] = {}
    for path in (path for path in folder.rglob("*") if path.suffix in SOURCES):
        unit = f"{room}/{path.relative_to(folder).with_suffix('')}"
        headers = INCLUDE.findall(path.read_text(encoding="utf-8"))
        needs.setdefault(unit, set()).update({header.removesuffix(".h") for header in headers} - {unit})
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as circle:
        yield f"{folder}: a circle of includes: {', '.join(circle.args[1])}"


def faults_in(root: Path, room: str, folder: Path) -> Iterator[str]:
    if room not in (*LAYER_OF, "command", "include"):
        yield f"{folder}: this room has no layer"
        return
    for path in sorted(path for path in folder.rglob("*") if path.suffix in SOURCES):
        source = path.relative_to(root).as_posix()
        if path.suffix in (".cpp", ".hpp") and room != "shim":
            yield f"{path}: C++ belongs in shim/"
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            found = INCLUDE.match(line)
            if found and (why := objection(room, found[1]) or engine_objection(source, found[1])):
                yield f"{path}:{number}: includes {found[1]}, but {why}"
            if (named := ENGINE_ID.search(line)) and not source.startswith(NAME_ENGINES):
                yield f"{path}:{number}: names {named[1]}; ask the engine's type what it can do"
    if room in WITHOUT_CIRCLES:
        yield from circles_in(room, folder)


def main(root: Path) -> int:
    rooms = {folder.name: folder for folder in (root / "src").iterdir() if folder.is_dir()}
    rooms |= {"shim": root / "shim", "command": root / "tools" / "colluvia"}
    faults = [fault for room, folder in sorted(rooms.items()) for fault in faults_in(root, room, folder)]
    print("\n".join(faults) if faults else f"the includes of {len(rooms)} rooms are in order")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).resolve().parent.parent))
