"""What a benchmark measures, and what it is held to."""

import math
from collections.abc import Callable
from dataclasses import dataclass


@dataclass
class Sample:
    work: float
    baseline: float  # NaN where there is none
    right: bool
    evidence: str
    unit: str = "s"


@dataclass
class Row:
    title: str
    measure: Callable[..., Sample]
    speed_up: float = 0  # baseline over work must reach this,
    cost: float = math.inf  # or work over baseline must stay under this
    on_scans: bool = False  # then `measure` takes the folder that --scans names
