"""`eigentree analyse` against the last release on Mississippi, and on Merzbach against a minute.

The targets are for the default of 1,000 runs, which takes minutes. An argument sets another number.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping
from pathlib import Path

from eigentree import sample_file
from release import WARM_UP, released
from timing import report

MISSISSIPPI = Path(__file__).parents[2] / "shared" / "data" / "mississippi"
_COMMAND = "from eigentree.cli.main import app; app()"


def seconds(env: Mapping[str, str], runs: int, *given: str | Path) -> tuple[float, float]:
    """By the clock, and of the processors."""
    subprocess.run([sys.executable, "-c", WARM_UP], env=env, check=True)
    with tempfile.TemporaryDirectory() as folder:
        words = ["analyse", *given, "--runs", str(runs), "-o", Path(folder, "report.html")]
        began, spent = time.perf_counter(), sum(os.times()[2:4])
        subprocess.run(
            [sys.executable, "-c", _COMMAND, *words], env=env, check=True, capture_output=True
        )
        return time.perf_counter() - began, sum(os.times()[2:4]) - spent


def main(runs: int = 1000) -> None:
    clock, processors = seconds(os.environ, runs, sample_file("merzbach-counts.csv"), "--one-site")
    report("Merzbach", clock, "s", at_most=60)
    report("  processor time", processors, "s")
    if not MISSISSIPPI.is_dir():
        sys.exit("Skipped Mississippi: needs Madsen and Lipo's data in ../shared/data.")
    valley = MISSISSIPPI / "counts.txt", "--coordinates", MISSISSIPPI / "coordinates.txt"
    with released() as env:
        before = seconds(env, runs, *valley)
    now = seconds(os.environ, runs, *valley)
    for what, ours, theirs in zip(("Mississippi", "  processor time"), now, before, strict=True):
        report(f"{what}, 12 models", ours, "s")
        report("    against the last release's 6", ours / theirs, at_most=1)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
