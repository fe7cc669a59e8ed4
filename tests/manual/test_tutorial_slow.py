"""Runs the tutorial's commands on a smaller column.

Usage: test_tutorial_slow.py COLLUVIA [unittest arguments]
"""
import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

COLLUVIA = Path(sys.argv.pop(1))
SOURCE = Path(__file__).resolve().parents[2]
TUTORIAL = (SOURCE / "docs/tutorial.md").read_text(encoding="utf-8")
SMALLER = ("grains.count=130", "experiment.radius=70mm", "grains.hull_vertices=12", "bullet.iterations=25",
           "dem.spheres=4", "material.young=10MPa", "ca.cells=64")


def commands():
    for line in re.findall(r"^    ((?:mkdir|cp|colluvia) (?:.*\\\n)*.*)", TUTORIAL, re.MULTILINE):
        # The smaller column reaches the target at the lower end of the tutorial's range.
        line = line.replace("--range 0.2,", "--range 0.1,")
        yield line + "".join(f" --set {key}" for key in SMALLER if line.startswith("colluvia init"))


class Tutorial(unittest.TestCase):
    def test_its_commands_lead_to_a_friction_and_the_files_that_it_names(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (folder / "meshes").symlink_to(SOURCE / "meshes")
        path = {"PATH": f"{COLLUVIA.parent}:{os.environ['PATH']}"}
        for line in commands():
            done = subprocess.run(line, shell=True, cwd=folder, env=os.environ | path, capture_output=True,
                                  text=True)
            self.assertEqual(done.returncode, 0, f"{line}\n{done.stdout}{done.stderr}")
            self.assertNotIn("output.lammps", done.stderr)

        named = re.findall(r"`((?:checked|compared|fitted|final)/[^` ]+)`", TUTORIAL)
        self.assertGreater(len(named), 4)
        self.assertEqual([name for name in named if not (folder / name).exists()], [])
        fitted = json.loads((folder / "fitted/results.json").read_text())["calibration"]
        final = json.loads((folder / "final/results.json").read_text())
        self.assertEqual(final["scenario"]["material"]["friction"], fitted["value"])
        self.assertEqual(final["scenario"]["floor"]["friction"], 0.6)
        self.assertEqual(final["scenario"]["wall"]["friction"], 0.5)
        self.assertEqual(len(final["runs"]), 3)


if __name__ == "__main__":
    unittest.main()
