"""Whether the standard study makes tables like real ones. An argument sets the runs of a model."""

import sys
from pathlib import Path

import numpy as np

from eigentree import seriate, simulate, standard_study
from eigentree.files import read_sites
from eigentree.reference import table_summaries
from eigentree.summaries import Data, by_group, summarise
from eigentree.support.errors import collect_warnings
from timing import report

ARCHIVE = Path(__file__).parents[2] / "shared" / "data"


def judge(name: str, runs: int, file: Path, coordinates: Path | None = None) -> None:
    with collect_warnings():
        counts, places = read_sites(file, coordinates)
        table = simulate(standard_study(counts, places), runs, seed=1)
        real = by_group(summarise(Data(seriate(counts), counts, places)))
    inside = []
    for group, values in real.items():
        known = np.isfinite(values)
        simulated = table_summaries(table)[group][:, known]
        low, high = np.nanmin(simulated, axis=0), np.nanmax(simulated, axis=0)
        inside += list((low <= values[known]) & (values[known] <= high))
    poor = 100 * float(np.mean(table.nodes == 0))
    report(f"{name}, {len(counts)} by {counts.shape[1]}: runs too poor", poor, "%", at_most=5)
    report("  summaries within the range of the runs", 100 * float(np.mean(inside)), "%")


def main(runs: int = 50) -> None:
    if not ARCHIVE.is_dir():
        sys.exit("Skipped: needs the published tables in ../shared/data.")
    valley = ARCHIVE / "mississippi"
    judge("mississippi", runs, valley / "counts.txt", valley / "coordinates.txt")
    for file in sorted(ARCHIVE.glob("dated/*.csv")):
        judge(file.stem, runs, file)
    for model in ("linear", "lineage"):
        judge(f"first of {model}", runs, min((ARCHIVE / "counts" / model).iterdir()))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
