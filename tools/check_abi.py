#!/usr/bin/env python3
"""Compares the interface of a built library with a baseline, by abidiff. tools/check-abi calls it."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

ABIDW = ["abidw", "--exported-interfaces-only", "--no-architecture", "--no-corpus-path", "--no-elf-needed",
         "--type-id-style", "hash"]
BROKEN = ("This breaks programs that are built against the library. Keep what was there, and add beside it.\n"
          "Only a new major version may break them: raise it in CMakeLists.txt, then run "
          "`tools/check-abi --update`.")
GROWN = ("The interface has grown, and what is released is kept for good. If that is meant, describe it in\n"
         "docs/api.md, run `tools/check-abi --update`, and commit the baseline.")


def hide_private_parts(item: Element) -> Element:
    """abidw's --drop-private-types goes by a header's name alone, and src has private ones of those names."""
    if item.tag == "class-decl" and "include/colluvia/" not in item.get("filepath", ""):
        kept = {name: item.attrib[name] for name in ("name", "is-struct", "visibility", "id")}
        return Element(item.tag, kept | {"is-declaration-only": "yes"})
    for part in item.iter():
        for name in "filepath", "line", "column":
            part.attrib.pop(name, None)
    return item


def types_reached(functions: list[Element], types: dict[str, Element]) -> list[Element]:
    reached: dict[str, Element] = {}
    waiting = list(functions)
    while waiting:
        for part in waiting.pop().iter():
            used = part.get("type-id")
            if used and used not in reached:
                reached[used] = types[used]
                waiting.append(types[used])
    return sorted(reached.values(), key=lambda item: (item.tag, item.get("name", ""), item.attrib["id"]))


def describe(library: Path) -> str:
    """The exported functions and the types that they show, with no word of where they are in the source."""
    corpus = ElementTree.fromstring(subprocess.check_output([*ABIDW, library]))
    units = corpus.findall("abi-instr")
    items = [hide_private_parts(item) for unit in units for item in unit]
    functions = {item.attrib["elf-symbol-id"]: item for item in items if "elf-symbol-id" in item.attrib}
    untyped = {symbol.attrib["name"] for symbol in corpus.iter("elf-symbol")} - functions.keys()
    if untyped:
        sys.exit(f"{library} has no debug information for {', '.join(sorted(untyped))}.\n"
                 "Exported functions belong in src/api, and the library must not be stripped.")

    in_order = [functions[name] for name in sorted(functions)]
    types = {item.attrib["id"]: item for item in items if "id" in item.attrib}
    for unit in units:
        corpus.remove(unit)
    whole = ElementTree.SubElement(corpus, "abi-instr", {"address-size": units[0].attrib["address-size"],
                                                         "path": "colluvia.h", "language": "LANG_C11"})
    whole.extend(types_reached(in_order, types) + in_order)
    ElementTree.indent(corpus)
    return ElementTree.tostring(corpus, encoding="unicode") + "\n"


def differences(baseline: Path, present: Path, flag: str) -> str:
    done = subprocess.run(["abidiff", "--no-default-suppression", flag, baseline, present],
                          stdout=subprocess.PIPE, text=True)
    if done.returncode not in (0, 4, 12):  # the same; changed; changed incompatibly
        sys.exit(f"abidiff could not compare the library with {baseline}")
    return done.stdout if done.returncode else ""


def check(library: Path, baseline: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        present = Path(folder) / "present.abi"
        present.write_text(describe(library), encoding="utf-8")
        for flag, advice in ("--no-added-syms", BROKEN), ("--harmless", GROWN):
            if found := differences(baseline, present, flag):
                sys.exit(found + advice)
    print(f"the interface is that of {baseline.name}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--update", action="store_true", help="write the baseline from the library")
    parser.add_argument("library", type=Path)
    parser.add_argument("baseline", type=Path)
    arguments = parser.parse_args()
    if arguments.update:
        arguments.baseline.write_text(describe(arguments.library), encoding="utf-8")
    check(arguments.library, arguments.baseline)


if __name__ == "__main__":
    main()
