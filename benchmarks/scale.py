"""A model choice and a report at ten times the usual size.

python benchmarks/scale.py [USUAL_RUNS USUAL_NODES]
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from eigentree import write_graph, write_table
from random_table import random_table
from timing import report

EIGENTREE = (sys.executable, "-c", "from eigentree.cli.main import app; app()")


def seconds_and_megabytes(*words: str | Path) -> tuple[float, float]:
    """Of a whole command, start-up included."""
    start, peak = time.perf_counter(), 0
    with psutil.Popen([*EIGENTREE, *words], stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.02)
        assert process.returncode == 0
    return time.perf_counter() - start, peak / 1e6


def main(folder: Path, few: int = 5_000, small: int = 30) -> None:
    observed, table = folder / "observed.gml", folder / "table.parquet"
    usual: dict[str, tuple[float, float]] = {}
    for runs, nodes in ((few, small), (10 * few, small), (few, 10 * small)):
        write_graph(random_table(5, nodes, seed=1).graph(2), observed)
        write_table(random_table(runs, nodes), table)
        for command, *more in (["choose"], ["report", "-o", str(folder / "report.html")]):
            seconds, megabytes = seconds_and_megabytes(command, observed, "--table", table, *more)
            first = usual.setdefault(command, (seconds, megabytes))
            what = f"{command}, {runs:,} runs of {nodes} nodes"
            report(f"{what} ({seconds / first[0]:.1f}x the usual)", seconds, "s")
            report(f"{what} ({megabytes / first[1]:.1f}x the usual)", megabytes, "MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), *map(int, sys.argv[1:]))
