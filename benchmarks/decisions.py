"""How well the learned loss decides and estimates, on fresh runs that nothing was fitted on.

    python benchmarks/decisions.py [--fresh 200] [--seed 1]

Each fresh run plays the observation. The study of `even` and `distance` is matched to the
Mississippi counts and coordinates in ../shared/data, and is skipped without them.
"""

import argparse
import warnings
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import eigentree as et
from eigentree.files import read_sites
from timing import report

MISSISSIPPI = Path(__file__).resolve().parents[2] / "shared" / "data" / "mississippi"
SHARED = {
    "network": "distance",
    "generations": 200,
    "migration": {"log": [0.001, 0.3]},
    "innovation": {"log": [1e-5, 1e-3]},
}
FIVE = {name: {"network": name} for name in ("complete", "split", "coalesce", "neighbours")} | {
    "conformist": {"network": "complete", "conformity": (0.0005, 0.002)}
}
"""With the default sizes, which differ. The shipped example has equal ones, and is harder."""
EVEN, DISTANCE = {"decay": 0}, {"decay": {"log": [3, 30]}}


@dataclass(frozen=True)
class Decisions:
    """Shares of the fresh runs that could be seriated."""

    runs: int
    accuracy: float
    decided: float
    right_when_decided: float
    true_model_rejected: float


def undated(table: et.ReferenceTable, row: int) -> et.Data:
    run = table.observation(row)
    return et.Data.of_run(run.edges, run.cells, run.map_distances)


def decisions(table: et.ReferenceTable, fresh: et.ReferenceTable) -> Decisions:
    """What `choose_model` says of each fresh run, with one forest grown for them all."""
    rows = np.flatnonzero(fresh.nodes).tolist()
    first, outcomes = et.choose_model(undated(fresh, rows[0]), table), []
    for row in rows:
        choice, truth = first.about(undated(fresh, row)), fresh.model(row)
        assert choice.fit
        decided = choice.verdict == "decided"
        right = choice.leaders[:1] == (truth,), decided and truth in choice.leaders
        outcomes.append((right[0], decided, right[1], truth in choice.fit.rejected))
    accuracy, said, right_too, rejected = np.mean(outcomes, axis=0).tolist()
    return Decisions(len(rows), accuracy, said, right_too / (said or np.nan), rejected)


def intervals(
    table: et.ReferenceTable, fresh: et.ReferenceTable, model: str, parameters: list[str]
) -> dict[str, tuple[float, float]]:
    """For each parameter, how often its interval covers, and its width beside the prior's."""
    found = []
    for row in fresh.by_model.rows[fresh.models.index(model)].tolist():
        each = et.estimate(undated(fresh, row), table, of=model).parameters
        true = {name: fresh.parameters[name][row] for name in parameters}
        found.append([(each[n].low <= true[n] <= each[n].high, each[n].width) for n in parameters])
    return dict(zip(parameters, map(tuple, np.mean(found, axis=0)), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fresh", type=int, default=200, help="fresh runs of each model")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", choices=["five", "distance"])
    given = parser.parse_args()
    warnings.simplefilter("ignore", et.EigentreeWarning)
    if given.only != "distance":
        _five_models(given.fresh, given.seed)
    if given.only != "five" and MISSISSIPPI.is_dir():
        _even_or_distance(given.fresh, given.seed)


def _five_models(runs: int, seed: int) -> None:
    study = et.Study(FIVE, assemblages=20, types=10)
    table = et.simulate(study, runs=1000, seed=1951)
    found = decisions(table, et.simulate(study, runs=runs, seed=seed))
    validation = et.validate(table, et.Loss(learned=True))
    report("five models: accuracy by `validate`", validation.accuracy, "", at_least=0.88)
    report(f"five models: accuracy on {found.runs:,} fresh runs", found.accuracy, "", at_least=0.88)
    report("five models: true model rejected", found.true_model_rejected, "", at_most=0.07)


def _even_or_distance(runs: int, seed: int) -> None:
    counts, places = read_sites(MISSISSIPPI / "counts.txt", MISSISSIPPI / "coordinates.txt")
    study = et.Study({"even": EVEN, "distance": DISTANCE, "twin": EVEN}, **SHARED)
    both = [
        et.simulate(study, runs=count, like=counts, coordinates=places, seed=own)
        for count, own in ((1000, 2 * seed), (runs, 2 * seed + 1))
    ]
    table, fresh = (one.select(["even", "distance"]) for one in both)
    found, validation = decisions(table, fresh), et.validate(table, et.Loss(learned=True))
    report("even or distance: accuracy by `validate`", validation.accuracy, "", at_least=0.88)
    report(f"  accuracy on {found.runs:,} fresh runs", found.accuracy, "", at_least=0.88)
    report("  decided", found.decided, "", at_least=0.6)
    report("  right when decided", found.right_when_decided, "", at_least=0.9)
    report("  true model rejected", found.true_model_rejected, "", at_most=0.07)
    parameters = ["migration", "innovation", "decay"]
    for name, (coverage, width) in intervals(table, fresh, "distance", parameters).items():
        report(f"  {name}: coverage", coverage, "", at_least=0.92)
        report(f"  {name}: coverage", coverage, "", at_most=0.98)
        report(f"  {name}: width beside the prior's (about a half)", width, "")
    twins = et.validate(both[0].select(["even", "twin"]), et.Loss(learned=True))
    report("identical models: accuracy by `validate`", twins.accuracy, "")
    errors = abs(twins.accuracy - 0.5) / (0.5 / twins.held_out**0.5)
    report("  its distance from 0.5, in standard errors", errors, "", at_most=3)


if __name__ == "__main__":
    main()
