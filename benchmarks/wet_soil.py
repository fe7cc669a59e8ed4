"""Hudák's five scenes at his grain counts, and the cost of water and bonds in a step."""

import math
from functools import partial

from peer import PEERS
from programs import ROOT, Run, colluvia
from sample import Row, Sample

# His grains, his frames a second under OpenMP, and what brings our example to his size and keeps it short.
SCENES = {
    "sand": (130_000, 6.0, ["grains.size=[0.99 mm, 1.21 mm]", "parameters.duration=0.03 s"]),
    "wetness": (20_000, 13.0, ["grains.size=[0.815 mm, 0.995 mm]", "parameters.settling=0.08 s",
                               "parameters.duration=0.04 s"]),
    "filled-shape": (50_000, 5.0, ["grains.size=0.712 mm", "parameters.height=22 mm",
                                   "parameters.duration=0.01 s"]),
    "hill": (30_000, 3.0, ["grains.size=[1.26 mm, 1.54 mm]", "parameters.duration=0.08 s"]),
    "layers": (60_000, 3.4, ["parameters.length=320 mm", "parameters.width=220 mm",
                             "parameters.settling=0.15 s", "parameters.dry=0.03 s",
                             "parameters.duration=0.12 s"]),
}


def milliseconds_a_step(run: Run) -> float:
    return 1e3 * run["solve_s"] / run["steps"]


def scene(name: str) -> Sample:
    """His frames are far longer than our steps, and from other hardware, so they are no baseline."""
    grains, frames, changes = SCENES[name]
    run = colluvia(ROOT / "examples" / f"{name}.yaml", "dem", "output.runs=none", *changes, threads=2)
    return Sample(milliseconds_a_step(run), math.nan,
                  abs(run["grains"] / grains - 1) < 0.05 and run["energy_error"] < 0.01,
                  f"{run['steps'] / run['solve_s']:.0f} steps a second of {1e6 * run['dt_s']:.2g} µs, "
                  f"{run['grains']:,.0f} grains, energy error {run['energy_error']:.2%}; "
                  f"Hudák has {frames:g} frames a second", "ms")


def held_column(*changes: str) -> Run:
    return colluvia(PEERS / "spheres.yaml", "dem", "output.runs=none", "experiment.release=never",
                    "dem.dt=5 us", "experiment.duration=0.02", *changes)


def wet_and_bonded() -> Sample:
    dry = held_column()
    wet = held_column("material.water_content=0.01", "material.bond_strength=100 kPa")
    end = wet.series[-1]
    tied = min(end["bonds"], end["bridges"]) > 0.9 * dry["contacts"]
    return Sample(milliseconds_a_step(wet), milliseconds_a_step(dry), tied and wet["energy_error"] < 0.01,
                  f"{end['bonds']:,.0f} bonds and {end['bridges']:,.0f} bridges; "
                  f"{dry['contacts']:,.0f} contacts dry", "ms")


WET_ROWS = {
    "wet-step": Row("A wet, bonded step of 20,000 spheres against a dry one", wet_and_bonded, cost=3),
    **{name: Row(f"A step of {name}.yaml", partial(scene, name)) for name in SCENES},
}
