"""Measures Colluvia beside its baselines, as the median of alternating runs. Use an idle machine."""

import argparse
import math
import os
import sys
from pathlib import Path
from statistics import median

from rows import ROWS
from sample import Row, Sample


def judge(row: Row, samples: list[Sample]) -> tuple[str, bool]:
    """Returns a line of the table, and whether the row reached its goal with the right answer."""
    work = median(sample.work for sample in samples)
    baseline = median(sample.baseline for sample in samples)
    if math.isnan(baseline):
        ratio, goal, reached = "", math.inf, True
    elif row.speed_up:
        ratio, goal = f"{baseline / work:.2f}× as fast", row.speed_up
        reached = baseline / work >= goal
    else:
        ratio, goal = f"{work / baseline:.2f}× the cost", row.cost
        reached = work / baseline <= goal
    shown = min(samples, key=lambda sample: sample.right)
    verdict = "CHECK FAILED" if not shown.right else "met" if reached else "SHORT"
    cells = [row.title, f"{work:.3g} {shown.unit}", f"{baseline:.3g} {shown.unit}" if ratio else "", ratio,
             f"{goal:g}" if math.isfinite(goal) else "none", verdict, shown.evidence]
    return f"| {' | '.join(cells)} |", verdict == "met"


def main() -> int:
    parser = argparse.ArgumentParser(prog="tools/bench", description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"some of {', '.join(ROWS)}; by default all")
    parser.add_argument("--repeats", type=int, default=3, help="runs of each side (default 3)")
    parser.add_argument("--scans", type=Path, metavar="DIR",
                        help="a folder of scanned stones; without it the rows on scans are skipped")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.rows if name not in ROWS]:
        parser.error(f"there is no row {unknown[0]}")
    if arguments.repeats < 1:
        parser.error("--repeats must be at least 1")
    if arguments.scans and not arguments.scans.is_dir():
        parser.error(f"--scans: {arguments.scans} is not a folder")
    names = arguments.rows or list(ROWS)
    skipped = [name for name in names if ROWS[name].on_scans and not arguments.scans]
    if skipped and arguments.rows:
        parser.error(f"the row {skipped[0]} needs --scans DIR")
    if skipped:
        print(f"Skipped without --scans DIR: {', '.join(skipped)}", file=sys.stderr)
    if os.getloadavg()[0] > 1:
        print("warning: the machine was busy in the last minute; other work distorts ratios", file=sys.stderr)

    print("| Work | Colluvia | Baseline | Ratio | Goal | Verdict | Check |\n|---|---|---|---|---|---|---|")
    all_met = True
    for row in (ROWS[name] for name in names if name not in skipped):
        inputs = [arguments.scans.resolve()] if row.on_scans else []
        line, met = judge(row, [row.measure(*inputs) for _ in range(arguments.repeats)])
        print(line, flush=True)
        all_met = all_met and met
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
