#!/usr/bin/env python3
"""Checks that each room includes only rooms of lower layers, as docs/architecture.md lays down."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

LAYERS = [
    ["base"],
    ["shim", "shape", "neighbours"],
    ["model", "state"],
    ["engine", "io", "measure", "water"],
    ["scenario", "bullet", "dem", "heightfield"],
    ["run"],
    ["study", "report"],
    ["verify"],
    ["api"],
]
LAYER_OF = {room: layer for layer, rooms in enumerate(LAYERS) for room in rooms}
INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')
SOURCES = {".c", ".h", ".cpp", ".hpp"}


def objection(room: str, header: str) -> str | None:
    other = header.split("/")[0]
    if ".." in header.split("/"):
        return "headers are named from src/"
    if other == room or other not in LAYER_OF:
        return None
    if room in ("command", "include"):
        return "only the public headers are open to it"
    if other == "shim" and room != "bullet":
        return "only src/bullet sees the shim"
    if LAYER_OF[other] >= LAYER_OF[room]:
        return f"{other} is not below {room}"
    return None


def faults_in(room: str, folder: Path) -> Iterator[str]:
    if room not in (*LAYER_OF, "command", "include"):
        yield f"{folder}: this room has no layer"
        return
    for path in sorted(path for path in folder.rglob("*") if path.suffix in SOURCES):
        if path.suffix in (".cpp", ".hpp") and room != "shim":
            yield f"{path}: C++ belongs in shim/"
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            found = INCLUDE.match(line)
            if found and (why := objection(room, found[1])):
                yield f"{path}:{number}: includes {found[1]}, but {why}"


def main(root: Path) -> int:
    rooms = {folder.name: folder for folder in (root / "src").iterdir() if folder.is_dir()}
    rooms |= {"shim": root / "shim", "command": root / "tools" / "colluvia"}
    faults = [fault for room, folder in sorted(rooms.items()) for fault in faults_in(room, folder)]
    print("\n".join(faults) if faults else f"the includes of {len(rooms)} rooms are in order")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).resolve().parent.parent))
