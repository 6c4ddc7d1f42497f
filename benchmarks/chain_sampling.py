"""`eigentree sample` with its defaults, against the last release in the same run.

Times are of the whole command. On a busy machine, go by the processor's.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from release import released
from timing import report

PARTED = "0,6 0,4 0,3 1,6 1,4 1,5 2,7 2,4 2,3 3,4 3,5"
COLD = "--grid 15x15 --degree 2 --beta 12"
BIG = "--grid 101x101 --depth 150 --beta inf"
HARD = [
    "--grid 21x21 --degree 2 --beta 8",
    "--complete 200 --depth 2 --beta inf",
    "--grid 31x31 --degree 3 --beta inf",
    "--graph parted.csv --degree 2 --beta inf",
]
EASY = [
    "--grid 3x3 --depth 2 --beta 1",
    "--grid 11x11 --depth 14 --beta inf",
    "--grid 11x11 --depth 10 --beta 1 --draws 10",
    "--grid 21x21 --degree 2 --beta 2 --chains 4",
    "--complete 30 --depth 3 --beta inf",
    "--grid 31x31 --depth 30 --beta inf",
]


class Run(NamedTuple):
    wall: float
    processor: float
    result: dict[str, Any]

    @property
    def worth(self) -> float:
        return float(min(filter(None, self.result["effective_size"].values())))


def sample(options: str, env: Mapping[str, str] | None = None) -> Run:
    command = [sys.executable, "-c", "from eigentree.cli.main import app; app()", "sample"]
    began, spent = time.perf_counter(), sum(os.times()[2:4])
    done = subprocess.run([*command, *options.split(), "--json"], env=env, capture_output=True)
    done.check_returncode()
    return Run(time.perf_counter() - began, sum(os.times()[2:4]) - spent, json.loads(done.stdout))


def show(options: str, run: Run) -> None:
    report(f"{options}: {run.result['status']}, worth {run.worth:.0f}", run.processor, "CPU s")


def main(env: Mapping[str, str]) -> None:
    for side in (env, None):  # Neither should wait for the compiler.
        for options in (HARD[-1], EASY[1]):
            sample(options, side)
    for options in HARD:
        show(options, sample(options))

    new = sample(COLD)
    show(COLD, new)
    # The release's default run is too short to measure, so it also gets the steps that it needs.
    for name, more in [("its defaults", ""), ("a long run", " --burn 5000000 --thin 200000")]:
        old = sample(COLD + more, env)
        show(f"The release with {name}", old)
        gain = new.worth / old.worth
        report(f"Effective samples a second against {name}", gain * old.wall / new.wall, at_least=5)
        report("    by processor time", gain * old.processor / new.processor)

    old, new = sample(BIG, env), sample(BIG)
    show(BIG, new)
    report("101x101: time against the release", new.wall / old.wall, at_most=1 / 3)
    report("    by processor time", new.processor / old.processor)

    for options in EASY:
        pairs = [(sample(options, env), sample(options)) for _ in range(3)]
        before, after = (min(run.processor for run in side) for side in zip(*pairs, strict=True))
        report(f"{options}: processor time", after / before, at_most=1.2)


if __name__ == "__main__":
    with released() as variables, tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        Path("parted.csv").write_text("\n".join(["source,target", *PARTED.split()]))
        main(variables)
