#!/usr/bin/env python3
"""Times LAMMPS or LIGGGHTS on a column collapse of benchmarks/peers. Use an idle machine."""

from __future__ import annotations

import argparse
import csv
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

PEERS = Path(__file__).resolve().parent / "peers"
DENSITY = 2650
NOBODY = 65534
ONE_THREAD_ON_THIS_MACHINE = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1",
                              "OMPI_MCA_btl": "self,vader", "OMPI_MCA_oob_tcp_if_include": "lo"}

Table = list[list[float]]


def read_table(name: str) -> Table:
    with open(PEERS / name, newline="", encoding="utf-8") as file:
        return [[float(cell) for cell in row] for row in list(csv.reader(file))[1:]]


def data_file(spheres: Table) -> str:
    """Rows of x, y, z and radius, as both codes read them."""
    half = max(max(abs(x), abs(y)) + radius for x, y, _, radius in spheres) + 0.01
    top = max(z + radius for _, _, z, radius in spheres) + 0.02
    head = (f"column\n\n{len(spheres)} atoms\n1 atom types\n"
            f"{-half} {half} xlo xhi\n{-half} {half} ylo yhi\n-0.01 {top} zlo zhi\n\nAtoms\n\n")
    return head + "".join(f"{atom} 1 {2 * radius:.9g} {DENSITY} {x:.9g} {y:.9g} {z:.9g}\n"
                          for atom, (x, y, z, radius) in enumerate(spheres, 1))


def write_spheres(folder: Path) -> int:
    spheres = read_table("packing.csv")
    (folder / "spheres.data").write_text(data_file(spheres))
    return len(spheres)


def rotation(w: float, x: float, y: float, z: float) -> Table:
    return [[1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y)],
            [2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x)],
            [2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)]]


def write_clumps(folder: Path) -> int:
    template = read_table("clump-template.csv")
    masses = {shape: rest for shape, *rest in read_table("clump-mass.csv")}
    spheres: Table = []
    molecules, bodies = [], []
    for body, (shape, *pose) in enumerate(read_table("clump-poses.csv"), 1):
        centre, turn = pose[:3], rotation(*pose[3:])
        for _, *offset, radius in (row for row in template if row[0] == shape):
            place = [at + sum(a * b for a, b in zip(row, offset)) for at, row in zip(centre, turn)]
            spheres.append([*place, radius])
            molecules.append(f"{len(spheres)} {body}\n")
        mass, *moments = masses[shape]
        inertia = [sum(turn[i][k] * moments[k] * turn[j][k] for k in range(3))
                   for i, j in ((0, 0), (1, 1), (2, 2), (0, 1), (0, 2), (1, 2))]
        # The zeros are the velocity, the angular momentum and the image flags.
        bodies.append(" ".join(map(str, [body, mass, *centre, *inertia, *[0] * 9])) + "\n")
    (folder / "clumps.data").write_text(data_file(spheres) + "\nMolecules\n\n" + "".join(molecules))
    (folder / "clumps.bodies").write_text(f"{len(bodies)}\n" + "".join(bodies))
    return len(bodies)


@dataclass
class Case:
    program: str
    deck: str
    write_grains: Callable[[Path], int]


CASES = {
    "lammps": Case("lmp", "lammps-hertz.in", write_spheres),
    "lammps-granular": Case("lmp", "lammps-granular.in", write_spheres),
    "liggghts": Case("liggghts", "liggghts.in", write_spheres),
    "clumps": Case("lmp", "lammps-clumps.in", write_clumps),
}


def run_deck(case: Case, variables: Sequence[str], ranks: int, folder: Path) -> tuple[int, str]:
    """Returns the exit status and the log."""
    command = ["mpirun", "-np", str(ranks)] if ranks > 1 else []
    command += [case.program, "-in", case.deck, "-log", "none"]
    for variable in variables:
        command += ["-var", *variable.split("=", 1)]
    for program in (case.program, command[0]):
        if not shutil.which(program):
            raise RuntimeError(f"{program} is not installed")
    shutil.copy(PEERS / case.deck, folder)
    environment = os.environ | ONE_THREAD_ON_THIS_MACHINE
    user = NOBODY if ranks > 1 and os.geteuid() == 0 else None  # mpirun refuses root
    if user:
        os.chown(folder, user, user)
        environment["HOME"] = str(folder)
    run = subprocess.run(command, cwd=folder, env=environment, text=True, stdin=subprocess.DEVNULL,
                         stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                         user=user, group=user, extra_groups=[] if user else None)
    (folder / "log.txt").write_text(run.stdout)
    return run.returncode, run.stdout


def time_peer(name: str, steps: int, variables: Sequence[str] = (), ranks: int = 1,
              keep: Path | None = None) -> tuple[float, int]:
    """Returns the peer's own loop time, and the number of grains."""
    case = CASES[name]
    with tempfile.TemporaryDirectory() as folder:
        grains = case.write_grains(Path(folder))
        status, log = run_deck(case, [f"steps={steps}", *variables], ranks, Path(folder))
        if keep:
            shutil.copytree(folder, keep, dirs_exist_ok=True)
    loops = re.findall(r"Loop time of (\S+) on .*? for (\d+) steps", log)
    if status or not loops or int(loops[-1][1]) != steps:
        raise RuntimeError(f"{case.program} failed with exit status {status}:\n{log[-2000:]}")
    return float(loops[-1][0]), grains


def peer_seconds(name: str, steps: int, *variables: str, ranks: int = 1) -> float:
    """Like solve_s, the loop time leaves out reading and writing."""
    return time_peer(name, steps, variables, ranks)[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=CASES)
    parser.add_argument("--steps", type=int, default=2000, help="time steps (default 2000)")
    parser.add_argument("--ranks", type=int, default=1, help="MPI ranks (default 1)")
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE",
                        help="a variable at the top of the deck")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="copy the log and the snapshots here")
    arguments = parser.parse_args()
    if arguments.steps < 1 or arguments.ranks < 1:
        parser.error("--steps and --ranks must be at least 1")
    if not all("=" in variable for variable in arguments.set):
        parser.error("--set takes NAME=VALUE")
    try:
        seconds, grains = time_peer(arguments.name, arguments.steps, arguments.set, arguments.ranks,
                                    arguments.keep)
    except RuntimeError as error:
        sys.exit(f"error: {error}")
    print(f"{grains} grains, {arguments.steps} steps in {seconds:.3g} s: "
          f"{grains * arguments.steps / seconds:.0f} grain-steps a second")


if __name__ == "__main__":
    main()
