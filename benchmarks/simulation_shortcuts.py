"""Whether the standard study's two shortcuts change its summaries. An argument sets the runs.

Each pair of tables has the same priors on the products of rates and population, and independent
runs. A random forest tries to tell the two apart: 0.5 is a guess.
"""

import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
from scipy.stats import ks_2samp
from sklearn.ensemble import RandomForestClassifier

from eigentree import Study, simulate
from eigentree.files import read_sites
from eigentree.models import warm_up
from eigentree.models.matching import matched_keys
from eigentree.models.standard import POTTERS, standard_keys
from eigentree.support.types import Floats
from timing import report

MISSISSIPPI = Path(__file__).parents[2] / "shared" / "data" / "mississippi"


def summaries(keys: dict[str, Any], runs: int, seed: int) -> tuple[Floats, list[str], float]:
    """Those of the biased models, with their names and the milliseconds of a run."""
    models = {
        n: own for n, own in keys["models"].items() if own["answers"]["copying"] != "unbiased"
    }
    began = time.process_time()
    table = simulate(Study(**keys | {"models": models}), runs, seed=seed, workers=1)
    cost, found = (time.process_time() - began) / len(table), table.summaries()
    names = [f"{name} {n + 1}" for name, lines in found.items() for n in range(lines.shape[1])]
    return np.hstack(list(found.values()))[table.nodes > 0], names, 1e3 * cost


def compare(what: str, quick: Floats, slow: Floats, names: list[str]) -> None:
    both = np.vstack([quick, slow])
    shifts = np.abs(quick.mean(axis=0) - slow.mean(axis=0)) / (both.std(axis=0) + 1e-9)
    unlike = np.sum(ks_2samp(quick, slow, method="asymp").pvalue < 0.05 / len(names))
    forest = RandomForestClassifier(200, min_samples_leaf=5, oob_score=True, random_state=0)
    forest.fit(both, np.arange(len(both)) < len(quick))
    report(f"{what}: told apart by a forest", forest.oob_score_, "")
    report(f"  of {len(names)} summaries, those that differ (Kolmogorov-Smirnov)", unlike, "")
    report("  median shift of a mean", float(np.median(shifts)), "SD")
    report(f"  greatest: {names[shifts.argmax()]}", shifts.max(), "SD")


def main(runs: int = 100) -> None:
    if not MISSISSIPPI.is_dir():
        sys.exit("Skipped: needs the published tables in ../shared/data.")
    warm_up()
    matched = matched_keys(*read_sites(MISSISSIPPI / "counts.txt", MISSISSIPPI / "coordinates.txt"))
    usual, large = (standard_keys(matched, False, n * POTTERS) for n in (1, 4))
    large["migration"] = {"log": [rate / 4 for rate in usual["migration"]["log"]]}
    quick, names, cost = summaries(usual, runs, 1)
    report("a biased run of the standard study", cost, "ms")
    for what, keys in {
        "ten times the burn-in, and no prehistory": usual
        | {"prehistory": 0, "burn_in": 10 * usual["burn_in"]},
        "four times the potters": large,
    }.items():
        slow, _, _ = summaries(keys, runs, 2)
        compare(what, quick, slow, names)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
