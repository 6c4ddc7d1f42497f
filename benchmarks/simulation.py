"""The simulator against vectorised NumPy, its use of a second core, its memory, and seriation."""

import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import psutil

from eigentree import Study, seriate, simulate, simulate_counts
from eigentree.seriation.method import METHODS, Method
from eigentree.seriation.minmax import minmax_edges
from eigentree.simulation import warm_up
from simulation_baseline import Baseline
from timing import best_seconds, report

DEFAULT = Study({"complete": {"network": "complete"}})
CONFORMIST = Study({"conformist": {"network": "complete", "conformity": (0.0005, 0.002)}})


def seconds_per_run(study: Study, runs: int, workers: int = 1) -> float:
    """Through the public function, so seriation and building the table are included."""
    return best_seconds(lambda: simulate(study, runs, workers=workers), repeats=3) / runs


def against_numpy(name: str, study: Study, runs: int, baseline: Baseline, target: float) -> float:
    """The baseline is timed without any seriation."""
    slow = best_seconds(lambda: baseline.sample(np.random.default_rng(0)), repeats=2)
    fast = seconds_per_run(study, runs)
    report(f"{name}: NumPy baseline", slow * 1e3, "ms/run")
    report(f"{name}: Eigentree on one core", fast * 1e3, "ms/run")
    report(f"{name}: speed against the baseline", slow / fast, at_least=target)
    gain = fast / seconds_per_run(study, runs, workers=2)
    report(f"{name}: two workers against one", gain, at_least=1.7)
    return fast


def seriation(assemblages: int, run_seconds: float) -> None:
    counts = simulate_counts(Study({"m": {"network": "complete"}}, assemblages=assemblages))
    for method in METHODS:
        what = f"{method} seriation, {assemblages} assemblages by {counts.shape[1]} types"
        inside = best_seconds(partial(minmax_edges, counts.to_numpy(float), Method(method)))
        report(what, inside * 1e3, "ms")
        report("  as a share of a run of that size", 100 * inside / run_seconds, "%")
        whole = best_seconds(partial(seriate, counts, method=method))
        report("  from a data frame to a NetworkX graph", whole * 1e3, "ms")


def peak_megabytes(runs: int) -> float:
    """Of the whole command, on short runs that give rows of the usual size."""
    quick = {"generations": 2, "burn_in": 0, "communities": 4, "population": 20, "sherds": 40}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "s.toml").write_text(Study({"m": {"network": "complete"}}, **quick).to_toml())
        arguments = ["simulate", "s.toml", f"--runs={runs}", "--workers=1", "-o", "t.parquet"]
        command = [sys.executable, "-c", "from eigentree.cli.main import app; app()", *arguments]
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as process:
            watched, peak = psutil.Process(process.pid), 0
            while process.poll() is None:
                peak = max(peak, watched.memory_info().rss)
                time.sleep(0.01)
        if process.returncode:
            raise SystemExit("eigentree simulate failed")
    return peak / 1e6


def main() -> None:
    warm_up()
    run = against_numpy("complete", DEFAULT, 200, Baseline(), target=100)
    against_numpy("conformist", CONFORMIST, 16, Baseline(conformity=0.00125), target=10)
    seriation(30, run)
    seriation(300, seconds_per_run(Study({"m": {"network": "complete"}}, assemblages=300), 5))
    few, many = peak_megabytes(10_000), peak_megabytes(100_000)
    report("peak memory of the command, 10,000 runs", few, "MB")
    report("peak memory of the command, 100,000 runs", many, "MB")
    report("memory for ten times the runs", many / few, at_most=1.1)


if __name__ == "__main__":
    main()
