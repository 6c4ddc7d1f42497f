"""What the standard study's two shortcuts gain, and change. An argument sets the runs.

Each pair of tables has the same priors on the products of rates and population, and independent
runs. A random forest tries to tell the two apart: 0.5 is a guess.
"""

import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
from scipy.stats import ks_2samp
from sklearn.ensemble import RandomForestClassifier

from eigentree import Study, simulate
from eigentree.files import read_sites
from eigentree.models.matching import matched_keys
from eigentree.models.standard import POTTERS, standard_keys
from eigentree.support.types import Floats
from release import released
from timing import report

MISSISSIPPI = Path(__file__).parents[2] / "shared" / "data" / "mississippi"
_BIASED_RUN = """
import sys, time, eigentree as et, eigentree.files
study = et.standard_study(*et.files.read_sites(*sys.argv[1:]))
biased = [name for name in study.models if "-" in name]
et.simulate_counts(study, biased[0])
began = time.process_time()
for run in range(180):
    et.simulate_counts(study, biased[run % len(biased)], run=run)
print((time.process_time() - began) / 180)
"""


def summaries(keys: dict[str, Any], runs: int, seed: int) -> tuple[Floats, list[str]]:
    """Those of the biased models, with their names."""
    models = {
        n: own for n, own in keys["models"].items() if own["answers"]["copying"] != "unbiased"
    }
    table = simulate(Study(**keys | {"models": models}), runs, seed=seed, workers=1)
    found = table.summaries()
    names = [f"{name} {n + 1}" for name, lines in found.items() for n in range(lines.shape[1])]
    return np.hstack(list(found.values()))[table.nodes > 0], names


def compare(what: str, quick: Floats, slow: Floats, names: list[str]) -> None:
    both = np.vstack([quick, slow])
    shifts = np.abs(quick.mean(axis=0) - slow.mean(axis=0)) / (both.std(axis=0) + 1e-9)
    unlike = np.sum(ks_2samp(quick, slow, method="asymp").pvalue < 0.05 / len(names))
    forest = RandomForestClassifier(200, min_samples_leaf=5, oob_score=True, random_state=0)
    forest.fit(both, np.arange(len(both)) < len(quick))
    report(f"{what}: told apart by a forest", forest.oob_score_, "")
    report(f"  of {len(names)} summaries, those that differ (Kolmogorov-Smirnov)", int(unlike), "")
    report("  median shift of a mean", float(np.median(shifts)), "SD")
    report(f"  greatest: {names[shifts.argmax()]}", shifts.max(), "SD")


def main(runs: int = 100) -> None:
    if not MISSISSIPPI.is_dir():
        sys.exit("Skipped: needs the published tables in ../shared/data.")
    files = MISSISSIPPI / "counts.txt", MISSISSIPPI / "coordinates.txt"
    with released() as env:
        before, now = (
            float(subprocess.check_output([sys.executable, "-c", _BIASED_RUN, *files], env=one))
            for one in (env, None)
        )
    report("a biased run of the standard study, without summaries", 1e3 * now, "ms")
    report("  its speed against the last release's", before / now, at_least=4)
    matched = matched_keys(*read_sites(*files))
    usual, large = (standard_keys(matched, False, n * POTTERS) for n in (1, 4))
    large["migration"] = {"log": [rate / 4 for rate in usual["migration"]["log"]]}
    quick, names = summaries(usual, runs, 1)
    for what, keys in {
        "ten times the burn-in, and no prehistory": usual
        | {"prehistory": 0, "burn_in": 10 * usual["burn_in"]},
        "four times the potters": large,
    }.items():
        slow, _ = summaries(keys, runs, 2)
        compare(what, quick, slow, names)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
