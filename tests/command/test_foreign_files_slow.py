"""Plants a user's files and links under every name that Colluvia uses, and checks that no byte changes.

Usage: test_foreign_files_slow.py COLLUVIA [unittest arguments]
"""
import os
import random
import re
import shutil
import unittest
from pathlib import Path

from folders import STORED, FolderTest, picture, state_of

SEED = int(os.environ.get("COLLUVIA_TEST_SEED", "1"))
COMMANDS = [
    "run clumps.yaml --engine bullet --out out",
    "compare ca.yaml --engines ca --observed cone.csv --out out",
    "sweep ca.yaml --engines ca --vary ca.angle=25,30 --out out",
    "calibrate ca.yaml --fit ca.angle --target angle_deg=30 --range 25,35 --tolerance 2 --out out",
    "measure cone.csv --out out",
    "grains --generate 1 --spheres 2 --parts 2 --out out",
    "grains made/synthetic --export-meshes --spheres 2 --parts 2 --out out",
    "verify slump --quick --out out",
    "report out",
    "init out/scenario.yaml",
]
# Those that no finished folder shows, of this version and of 1.0.0.
PASSING_NAMES = [
    ".colluvia-lock", "checkpoints/.staging/results.json", "checkpoints/mine.clv", "figures/.written",
    "results.json.1234.clv-part", "checkpoints/study.clv.1234.clv-part", "0123456789abcdef-01234567.clv-part",
    "checkpoints/0123456789abcdef.prepared.clv", "earlier-results/results.csv", "inputs",
    "runs/lab/series.csv", "runs/ca-seed-1/exhibits.json",
    *(f"checkpoints/{run}.{kind}.clv" for run in ("ca-seed-1", "bullet-clump-seed-1", "dem-sphere-seed-1")
      for kind in ("newest", "older", "result")),
]
KINDS = ["file", "file", "hard link", "link to a file", "link to a folder", "broken link", "folder"]
NAMES_A_TRIAL = 20
HASHED_RUN = r"seed-\d+-[0-9a-f]{12}"


class ForeignFiles(FolderTest):
    def setUp(self):
        super().setUp()
        self.random = random.Random(SEED)
        self.out = self.home / "out"
        self.planted = {}
        self.succeed("grains --generate 1 --spheres 2 --parts 2 --out made")
        self.succeed("run ca.yaml --engine ca --out paper")
        (self.home / "notes.txt").write_text("mine\n")

    def start_from(self, folder):
        shutil.rmtree(self.out, ignore_errors=True)
        if folder:
            shutil.copytree(folder, self.out, symlinks=True)
        self.out.mkdir(exist_ok=True)
        self.planted, self.displaced = {}, []

    def keep_as(self, name):
        return Path(shutil.move(self.out, self.top / name))

    def plant(self, name):
        path = self.out / name
        if any(other in path.parents or path in other.parents or other == path for other in self.planted):
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        self.displaced += [name] if path.exists() else []
        shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
        kind = self.random.choice(KINDS)
        if kind == "file":
            path.write_text(f"mine {self.random.random()}\nnotes.txt\n")
        elif kind == "hard link":
            path.hardlink_to(self.home / "notes.txt")
        elif kind == "folder":
            path.mkdir()
            path = path / "series.csv"
            path.write_text("mine\n")
        else:
            folders = ["paper", "paper/runs", "paper/runs/ca-seed-1", "paper/figures"]
            targets = {"link to a file": ["paper/results.json", "notes.txt", "paper/.colluvia-manifest"],
                       "link to a folder": folders, "broken link": ["nothing"]}[kind]
            path.symlink_to(self.home / self.random.choice(targets))
        self.planted[path] = state_of(path)

    def outside(self):
        return {name: state for name, state in picture(self.home).items() if name.split("/")[0] != "out"}

    def check(self, line):
        """Runs a command, and gives what it printed if it failed."""
        before = self.outside()
        done = self.attempt(line)
        self.assertIn(done.returncode, (0, 1, 2), done.stderr)
        self.assertEqual({path: state_of(path) for path in self.planted}, self.planted, line)
        self.assertEqual(self.outside(), before, line)
        return done.stderr if done.returncode else None

    def clear_the_way(self, line):
        """Each refusal must name something planted. Once those are moved away, the command must succeed."""
        while (message := self.check(line)) is not None:
            named = [self.home / name for name in re.findall(r"(?<![\w/])out/[^\s:;,']+", message)]
            blamed = [(name, path) for name in named for path in self.planted if name in (path, path.parent)]
            self.assertTrue(blamed, f"{line}: {message}")
            name, path = blamed[0]
            line = "resume out" if "`colluvia resume out`" in message else line
            del self.planted[path]
            shutil.rmtree(name) if state_of(name) == ("folder",) else name.unlink()
            self.planted = {other: was for other, was in self.planted.items() if name not in other.parents}

    def insist(self, line):
        """Where a planted file took the place of a record, Colluvia's own files are no longer known to it."""
        records = r"\.colluvia-manifest|results\.json|checkpoints|study\.clv"
        is_lost = any(re.fullmatch(records, name.rpartition("/")[2]) for name in self.displaced)
        (self.check if is_lost else self.clear_the_way)(line)

    def trials(self, names):
        """Of the runs of a sweep, which differ only in a hash, one stands for all."""
        first = min(re.findall(HASHED_RUN, " ".join(names)), default="")
        names = sorted(name for name in names if first in name or not re.search(HASHED_RUN, name))
        self.random.shuffle(names)
        return [names[start:start + NAMES_A_TRIAL] for start in range(0, len(names), NAMES_A_TRIAL)]

    def finished_folders(self):
        for number, line in enumerate(COMMANDS):
            self.start_from(self.home / "paper" if line.startswith("report") else None)
            self.succeed(line)
            yield line, self.keep_as(f"finished-{number}")

    def test_each_command_with_and_without_overwrite(self):
        finished = dict(self.finished_folders())
        everything = sorted({name for folder in finished.values() for name in picture(folder)})
        for line, own in finished.items():
            is_report = line.startswith("report")
            for names in self.trials([*picture(own), *(PASSING_NAMES if line.startswith("run") else [])]):
                start = own if is_report else self.random.choice(
                    [None, own, own, self.random.choice(list(finished.values())), STORED / "results"])
                with self.subTest(line, start=start, names=names):
                    self.start_from(start)
                    for name in names + self.random.sample(everything + PASSING_NAMES, 6):
                        self.plant(name)
                    self.check(line)
                    self.check("resume out")
                    (self.check if is_report else self.insist)(line + " --overwrite")

    def test_resume(self):
        self.stop_short("run ca.yaml --engine ca", "out")
        starts = [STORED / "sweep", STORED / "comparison", self.keep_as("stopped")]
        self.succeed(COMMANDS[2])
        starts.append(self.keep_as("swept"))
        for start in starts:
            self.start_from(start)
            self.succeed("resume out")
            names = {*picture(start), *picture(self.out), *PASSING_NAMES, "observed.csv", "profiles.csv"}
            for some in self.trials(names):
                with self.subTest(start=start, names=some):
                    self.start_from(start)
                    for name in some:
                        self.plant(name)
                    self.insist("resume out")


if __name__ == "__main__":
    unittest.main()
