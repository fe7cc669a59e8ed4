"""An output folder holds no absolute path, and runs again once it is moved with its inputs.

Usage: test_portable_paths_slow.py COLLUVIA [unittest arguments]
"""
import json
import re
import shutil
import tempfile
import unittest
from pathlib import Path

from folders import STORED, FolderTest, picture

FIT = "--fit ca.angle --target angle_deg=30 --range 25,35 --tolerance 2"
STAGES = """grains: {source: sphere, size: 10 mm}
stages:
  - mesh: {name: plate, file: %s, unit: m}
  - load: {file: ball.csv}
  - run: 0.02 s
"""


class PortablePaths(FolderTest):
    def results_in(self, folder):
        return json.loads((folder / "results.json").read_text())

    def assert_holds_none(self, folder, *paths):
        for name, state in picture(folder).items():
            if state[0] == "file" and not name.startswith("checkpoints/"):
                for path in paths:
                    self.assertNotIn(bytes(path).lstrip(b"/"), state[1], name)

    def assert_runs_again(self, folder):
        first = self.results_in(folder)
        command = first["command"].removeprefix("colluvia ").replace("'", "")
        self.succeed(f"{command} --out {self.top}/again --overwrite", folder)
        hashes = [[run["state_hash"] for run in results["runs"]]
                  for results in (first, self.results_in(self.top / "again"))]
        self.assertEqual(*hashes)

    def move_home(self):
        self.home = self.home.rename(self.top / "moved")

    def test_each_study_from_relative_and_from_absolute_paths(self):
        shutil.copy(self.home / "clumps.csv", self.home / "other.csv")
        (self.home / "cases.csv").write_text("grains.source\nclumps.csv\nother.csv\n")
        (self.home / "ball.csv").write_text("x,y,z,radius\n0.2,0.2,0.006,0.005\n")
        (self.home / "plate.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
        lines = ["compare @clumps.yaml --engines bullet --observed @cone.csv",
                 "sweep @clumps.yaml --engines ca --vary grains.source=@clumps.csv,@other.csv",
                 "sweep @clumps.yaml --engines ca --cases @cases.csv",
                 f"calibrate @clumps.yaml {FIT}",
                 "run @stages-%d.yaml --engine bullet"]
        names = []
        for way, start in enumerate(["", f"{self.home}/"]):
            (self.home / f"stages-{way}.yaml").write_text(STAGES % f"{start}plate.obj")
            for number, line in enumerate(lines):
                names.append(f"deep/out-{way}-{number}")
                self.succeed(f"{line} --out @{names[-1]}".replace("@", start).replace("%d", str(way)))
                self.assert_holds_none(self.home / names[-1], self.top)
        scenario = self.results_in(self.home / names[0])["scenario"]
        self.assertEqual(scenario["grains"]["source"], "../../clumps.csv")
        self.move_home()
        for name in names:
            with self.subTest(name):
                self.assert_runs_again(self.home / name)
        self.succeed(f"run {names[3]}/calibrated.yaml --engine ca")

    def test_grains_and_measure(self):
        self.succeed("grains --generate 1 --spheres 2 --parts 2 --out made")
        (self.home / "made/synthetic/bad.stl").write_text("solid")
        self.succeed(f"grains {self.home}/made/synthetic --skip-bad --spheres 2 --parts 2 --out out")
        self.succeed(f"measure {self.home}/cone.csv --out out")
        self.assert_holds_none(self.home / "out", self.top)
        grains = json.loads((self.home / "out/grains.json").read_text())
        self.assertEqual(grains["grains"][0]["file"], "../made/synthetic/synthetic_0001.stl")

    def distant_folder(self):
        distant = Path(self.enterContext(tempfile.TemporaryDirectory(dir="/dev/shm")))
        self.assertNotEqual(distant.parts[1], self.top.parts[1])
        for name in "clumps.yaml", "clumps.csv", "cone.csv":
            shutil.copy(self.home / name, distant)
        return distant

    def test_inputs_on_another_branch_of_the_root_are_linked(self):
        distant = self.distant_folder()
        line = f"compare {distant}/clumps.yaml --engines ca --observed {distant}/cone.csv --out out"
        self.succeed(line)
        self.succeed(line + " --overwrite")
        self.assert_holds_none(self.home / "out", self.top, distant)
        self.move_home()
        self.assert_runs_again(self.home / "out")
        self.succeed("run ca.yaml --engine ca --out out --overwrite")
        self.assertFalse((self.home / "out/inputs").exists())
        self.assertEqual(len(picture(distant)), 3)
        self.assert_runs_again(shutil.copytree(self.top / "again", self.top / "copy", symlinks=True))

    def test_a_distant_table_finds_its_files_and_a_missing_one_is_respelt(self):
        distant = self.distant_folder()
        (distant / "tables/near").mkdir(parents=True)
        shutil.copy(distant / "clumps.csv", distant / "tables/near")
        (distant / "tables/cases.csv").write_text("grains.source\n../clumps.csv\nnear/clumps.csv\n")
        self.succeed(f"sweep clumps.yaml --engines ca --cases {distant}/tables/cases.csv --out out")
        self.assert_runs_again(self.home / "out")
        sources = f"grains.source=clumps.csv,{distant}/missing.csv"
        done = self.attempt(f"sweep ca.yaml --engines ca --vary {sources} --out bad")
        self.assertEqual(len(self.results_in(self.home / "bad")["failed"]), 1, done.stderr)
        for name in "out", "bad":
            self.assert_holds_none(self.home / name, self.top, distant)

    def test_a_calibrated_scenario_keeps_its_own_grains(self):
        first, second = self.distant_folder(), self.distant_folder()
        self.succeed(f"calibrate {first}/clumps.yaml {FIT} --out out")
        self.succeed(f"run {second}/clumps.yaml --engine ca --out out --overwrite")
        source = re.search('source: "(.*)"', (self.home / "out/calibrated.yaml").read_text())[1]
        self.assertEqual((self.home / "out" / source).resolve(), first / "clumps.csv")

    def test_a_resumed_sweep_keeps_its_command(self):
        self.succeed("sweep ca.yaml --engines ca --vary ca.angle=25,30 --out out")
        self.succeed("resume out")
        self.assert_runs_again(self.home / "out")
        old = shutil.copytree(STORED / "sweep", self.home / "old")
        command = self.results_in(old)["command"]
        for _ in range(2):
            self.succeed("resume old")
            self.assertEqual(self.results_in(old)["command"], command)

    def test_a_folder_whose_name_is_not_utf8(self):
        self.home = self.home.rename(self.top / "caf\udce9")
        self.succeed("run clumps.yaml --engine ca --out out")
        self.assertEqual(self.results_in(self.home / "out")["scenario"]["grains"]["source"], "../clumps.csv")

    def test_work_that_is_moved_before_it_ends(self):
        for name in "along", "alone":
            self.stop_short("compare clumps.yaml --engines ca --observed cone.csv", name)
        (self.home / "alone").rename(self.top / "alone")
        self.succeed(f"resume {self.top}/alone")
        self.assert_runs_again(self.top / "alone")
        self.move_home()
        self.succeed("resume along")
        self.assertEqual(self.results_in(self.home / "along")["observed"]["file"], "../cone.csv")
        self.assert_runs_again(self.home / "along")

    def test_a_report_from_results_with_absolute_paths(self):
        self.succeed("run clumps.yaml --engine ca --out out")
        results = self.home / "out/results.json"
        results.write_text(results.read_text().replace("../clumps.csv", f"{self.home}/clumps.csv"))
        (self.home / "out/runs/ca-seed-1/series.csv").unlink()
        self.succeed(f"report {self.home}/out --overwrite")
        results.unlink()
        self.assert_holds_none(self.home / "out", self.top)

    def test_init_in_another_folder(self):
        (self.home / "study").mkdir()
        self.succeed("init study/s.yaml --grains clumps.csv")
        self.assert_holds_none(self.home / "study", self.top)
        self.move_home()
        self.succeed("run study/s.yaml --explain")


if __name__ == "__main__":
    unittest.main()
