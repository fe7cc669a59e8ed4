"""What the tests of output folders share: small inputs, the command, and a picture of a folder."""
import math
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

COLLUVIA = sys.argv.pop(1)
STORED = Path(__file__).resolve().parents[1] / "stored" / "1.0.0"

INPUTS = {
    "ca.yaml": "ca: {cells: 32}\noutput: {frames: 2}\n",
    "clumps.csv": "shape,x,y,z,radius\na,0,0,0,0.01\na,0.008,0,0,0.007\n",
    "clumps.yaml": "grains: {source: clumps.csv, count: 8}\nexperiment: {radius: 30 mm}\nca: {cells: 32}\n"
                   "output: {frames: 2}\n",
    "cone.csv": "x (mm),y (mm),z (mm)\n" + "".join(
        f"{x},{y},{max(0, (150 - math.hypot(x, y)) * 0.577):.2f}\n"
        for x in range(-240, 241, 12) for y in range(-240, 241, 12)),
}


def state_of(path):
    if path.is_symlink():
        return "link", os.readlink(path)
    if path.is_dir():
        return ("folder",)
    return ("file", path.read_bytes(), path.stat().st_ino) if path.exists() else None


def picture(folder):
    """All that lies in a folder, without following links."""
    paths = (Path(top, name) for top, folders, files in os.walk(folder) for name in folders + files)
    return {path.relative_to(folder).as_posix(): state_of(path) for path in paths}


class FolderTest(unittest.TestCase):
    def setUp(self):
        self.top = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.home = self.top / "home"
        self.home.mkdir()
        for name, text in INPUTS.items():
            (self.home / name).write_text(text)

    def attempt(self, line, cwd=None):
        return subprocess.run([COLLUVIA, *line.split()], cwd=cwd or self.home, capture_output=True, text=True,
                              env={**os.environ, "OMP_NUM_THREADS": "1"})

    def succeed(self, line, cwd=None):
        done = self.attempt(line, cwd)
        self.assertEqual(done.returncode, 0, f"{line}: {done.stderr}")
        return done

    def refuse(self, line, cause):
        before = picture(self.top)
        done = self.attempt(line)
        self.assertEqual(done.returncode, 2, f"{line}: {done.stderr}")
        self.assertIn(cause, done.stderr)
        self.assertEqual(picture(self.top), before)

    def stop_short(self, line, out):
        """Leaves a comparison in the automaton whose run is done, and whose results are not yet in place."""
        obstacle = self.home / out / "runs/ca-seed-1/deposit.stl"
        obstacle.parent.mkdir(parents=True)
        obstacle.write_text("mine\n")
        done = self.attempt(f"{line} --out {out}")
        self.assertEqual(done.returncode, 2, done.stderr)
        self.assertEqual(obstacle.read_text(), "mine\n")
        obstacle.unlink()
        return done
