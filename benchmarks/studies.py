"""Runs whole commands, as a user would time them."""

import json
import os
import tempfile
import time

from programs import BIN, ROOT, output_of

# Open MPI refuses root unless told twice.
AS_ROOT = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"} if os.getuid() == 0 else {}


def whole_command(*arguments: object, ranks: int = 1) -> tuple[float, list[str]]:
    """The wall-clock time of the whole command, and its state hashes."""
    launcher = ["mpirun", "-np", ranks, "--use-hwthread-cpus"] if ranks > 1 else []
    with tempfile.TemporaryDirectory() as out:
        start = time.perf_counter()
        printed = output_of(*launcher, BIN / "colluvia", *arguments, "--out", out, "--json", "--quiet",
                            **AS_ROOT)
        seconds = time.perf_counter() - start
    return seconds, [run["state_hash"] for run in json.loads(printed)["runs"]]


def sixteen_cases(threads: int, ranks: int = 1) -> tuple[float, list[str]]:
    return whole_command("sweep", ROOT / "examples" / "aspect-ratio.yaml", "--vary", "experiment.duration=1",
                         "--engines", "dem", "--seeds", 16, "--set", "experiment.height=120mm",
                         "--threads", threads, ranks=ranks)
