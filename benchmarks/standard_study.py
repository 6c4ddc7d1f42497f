"""How often the standard study decides each question, and how often wrongly.

    python benchmarks/standard_study.py [region] [dated] [sequence] [--tables 240] [--keep FOLDER]

Each reference table has the default 1,000 runs a model. It is asked about fresh runs of its own
study, and about tables from `simulation_plain.py`. The region has Mississippi's map and sherds, and
the sequence Merzbach's. `dated` gives the region dates that follow a straight front.
"""

import argparse
import tempfile
import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import count, islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import eigentree as et
from eigentree.choice.fit import fit_of
from eigentree.choice.fit.result import Fit, ModelFit
from eigentree.choice.losses import Losses
from eigentree.files import read_sites
from eigentree.models import questions_of
from simulation_plain import CONTACT, COPYING, World, dig, front
from timing import report

MISSISSIPPI = Path(__file__).parents[2] / "shared" / "data" / "mississippi"
HARD: dict[str, dict[str, Any]] = {
    "20 sherds a pot": {"sherds_per_pot": 20},
    "unequal occupations": {"unevenness": 1},
    "a fixed set of types": {"fixed_types": True},
}

Trial = tuple[Mapping[str, str], et.Data]
"""The true answers, and the data."""


def ask(choice: et.ModelChoice, data: et.Data) -> dict[str, tuple[bool, tuple[str, ...]]]:
    """Whether `choice.about(data)` decides each question, and the leaders.

    It is ten times as quick, since it tests only the fits that a verdict turns on.
    """
    assert choice.checked
    table, fitted = choice.compared.table, choice.compared.fitted
    compared, passing = Losses.of(data, fitted), ModelFit(1, 1, 1_000, {})
    hopeful = replace(
        choice.checked,
        fit=Fit(dict.fromkeys(table.models, passing), pd.DataFrame()),
        votes=choice.checked.forest.votes(compared.point),
    )
    found = replace(choice, compared=compared, checked=hopeful)
    features = fitted.summaries(data, choice.seed, lambda *_: None)
    return {
        question: (
            answer.verdict == "decided"
            and any(
                fit_of(features.of_model(model), choice.seed).models[model].passes
                for model, given in questions_of(table)[question].items()
                if given in answer.leaders
            ),
            answer.leaders,
        )
        for question, answer in found.questions.items()
    }


def judge(what: str, choice: et.ModelChoice, trials: Iterable[Trial]) -> None:
    found: dict[str, list[tuple[bool, bool, bool]]] = {}
    for truth, data in trials:
        said = ask(choice, data)
        if not found:
            whole = choice.about(data).questions
            assert said == {q: (a.verdict == "decided", a.leaders) for q, a in whole.items()}
        for question, (decided, leaders) in said.items():
            right = truth[question] in leaders
            found.setdefault(question, []).append((leaders[0] == truth[question], decided, right))
    for question, outcomes in found.items():
        first, decided, right = np.array(outcomes).T
        report(f"{what} ({len(first)}), {question}: the truth leads", first.mean(), "")
        report("  decided", decided.mean(), "")
        report("  right when decided", right[decided].mean() if decided.any() else np.nan, "")
        report("  wrongly decided", (decided & ~right).mean(), "", at_most=0.1)


def fresh(study: et.Study, real: et.Data, tables: int, seed: int) -> Iterator[Trial]:
    table = et.simulate(study, -(-tables // len(study.models)), seed=seed)
    described = table.metadata["study"]["models"]
    for row in np.flatnonzero(table.nodes).tolist():
        run = table.observation(row)
        times = None if real.times is None else run.times
        data = et.Data.of_run(run.edges, run.cells, run.map_distances, times)
        yield described[table.model(row)]["answers"], data


def plain(real: et.Data, dates: Any = None, **given: Any) -> Iterator[Trial]:
    """Tables like `real`, with no empty row. `dates` may be "front", and by default are random."""
    assert real.counts is not None
    rng, (rows, types) = np.random.default_rng(2027), real.sherds.shape
    sherds, places = real.counts.sum(axis=1).to_numpy(int), np.zeros((rows, 2))
    if real.coordinates is not None:
        places = real.coordinates.loc[real.counts.index, ["x", "y"]].to_numpy(float)
    for number in count():
        contact = "alone" if real.one_site else CONTACT[number % 3]
        # With a fixed set of types, none is younger than another.
        copying = COPYING[number // 3 % (3 if given.get("fixed_types") else 4)]
        world = World(**{"contact": contact, "copying": copying, **given})
        while True:
            when = rng.random(rows) if dates is None else dates
            when = front(places, rng) if isinstance(when, str) else np.asarray(when)
            counts = dig(world, sherds, types, places, when, rng)
            if counts.any(axis=1).all() and counts.any(axis=0).sum() > 1:
                break
        yield vars(world), replace(real, counts=pd.DataFrame(counts, real.counts.index))


def fitted(name: str, real: et.Data, folder: Path) -> tuple[et.Study, et.ModelChoice]:
    assert real.counts is not None
    study = et.standard_study(real.counts, real.coordinates, real.dates, real.one_site)
    table = et.simulate(study, 1_000, path=folder / f"{name}.parquet")
    return study, et.choose_model(real, table)


def measure(name: str, real: et.Data, tables: int, folder: Path) -> None:
    study, choice = fitted(name, real, folder)
    judge(f"{name}: fresh runs", choice, fresh(study, real, 4 * tables, seed=1))
    cases: dict[str, dict[str, Any]] = {"plain": {}}
    if name != "dated":
        cases |= HARD
    if real.one_site:
        cases["strong fashion"] = {"copying": "fashion", "lifetimes": (0.1, 0.4)}
        keys = {str(key): value for key, value in study.to_frame()["fashion"].dropna().items()}
        strong = et.Study({"fashion": keys | {"fashion": {"log": (8, 16)}}})
        judge(f"{name}: fresh runs of 8 to 16 waves", choice, fresh(strong, real, tables, seed=2))
    else:
        moving = "front" if real.dates is None else real.dates
        cases["even contact and a front"] = {"contact": "even", "dates": moving}
    for case, given in cases.items():
        trials = plain(real, **{"dates": real.dates, **given})
        judge(f"{name}: {case}", choice, islice(trials, tables // (1 + (case != "plain"))))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=["sequence", "region", "dated"])
    parser.add_argument("--tables", type=int, default=240)
    parser.add_argument("--keep", type=Path, help="a folder for the reference tables")
    given = parser.parse_args()
    warnings.simplefilter("ignore", et.EigentreeWarning)
    phases = et.read_counts(et.sample_file("merzbach-counts.csv"))
    real = {"sequence": et.Data(counts=phases, one_site=True)}
    if MISSISSIPPI.is_dir():
        counts, places = read_sites(MISSISSIPPI / "counts.txt", MISSISSIPPI / "coordinates.txt")
        assert places is not None
        dates = front(places.loc[counts.index, ["x", "y"]].to_numpy(), np.random.default_rng(0))
        real["region"] = et.Data(None, counts, places)
        real["dated"] = et.Data(None, counts, places, dates=pd.Series(dates, counts.index))
    with tempfile.TemporaryDirectory() as scratch:
        for name in given.names:
            if name in real:
                measure(name, real[name], given.tables, given.keep or Path(scratch))
            else:
                print(f"Skipped {name}: needs the published tables in ../shared/data.")


if __name__ == "__main__":
    main()
