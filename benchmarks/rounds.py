"""Refining in rounds: errors beside pyABC, coverage, and what it gains on a region.

Name the parts to run, of errors, alone, coverage and region. All use one core.
"""

import logging
import sys
import tempfile
import time
import warnings
from collections import Counter
from collections.abc import Callable
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

import eigentree as et
from eigentree.choice import Observed
from eigentree.models import study_for
from eigentree.models.study import models_of
from eigentree.support.types import Graph
from exact_posteriors import PROBLEMS, Problem, sufficient
from timing import report

FROM_PRIOR, IN_ROUNDS, PRIOR_ALONE = 2_000, 3_000, 50_000
SEED = 2026


def theirs(problem: Problem, graph: Graph, runs: int) -> tuple[pd.DataFrame, int]:
    """pyABC's draws, and the runs that they took: it stops only between generations."""
    import pyabc

    logging.getLogger("ABC").setLevel(logging.ERROR)
    rng = np.random.default_rng(SEED)
    priors: dict[str, Any] = dict(models_of(problem.study)["model"].values)
    logs = [name for name, prior in priors.items() if prior.log]
    ends = {n: np.log([p.low, p.high]) if n in logs else (p.low, p.high) for n, p in priors.items()}

    def model(drawn: Any) -> dict[str, float]:
        values = {name: np.exp(value) if name in logs else value for name, value in drawn.items()}
        return sufficient(problem.simulator(rng, **values))

    prior = pyabc.Distribution(**{n: pyabc.RV("uniform", a, b - a) for n, (a, b) in ends.items()})
    abc = pyabc.ABCSMC(model, prior, sampler=pyabc.SingleCoreSampler())
    with tempfile.TemporaryDirectory() as folder:
        abc.new(f"sqlite:///{folder}/abc.db", sufficient(graph))
        history = abc.run(max_total_nr_simulations=runs)
        draws, weights = history.get_distribution()
        draws[logs] = np.exp(draws[logs])
        return draws.assign(weight=weights), history.total_nr_simulations


def ours(
    observed: Observed, table: et.ReferenceTable, refine: int, seed: int
) -> tuple[et.Estimates, et.Estimates]:
    """Before refining, and after."""
    steps: list[et.Estimates] = []
    (model,) = table.models
    et.estimate(
        observed, table, of=model, refine=refine, each_round=steps.append, workers=1, seed=seed
    )
    return steps[0], steps[-1]


def errors(observations: int = 6) -> None:
    for name, problem in PROBLEMS.items():
        lines = []
        for seed, (_, graph) in enumerate(islice(problem.observations(SEED), observations), 1):
            other, runs = theirs(problem, graph, FROM_PRIOR + IN_ROUNDS)
            # It stops by itself once it matches the data exactly, and we then get as few runs.
            budget = min(runs, FROM_PRIOR + IN_ROUNDS)
            plain = budget * FROM_PRIOR // (FROM_PRIOR + IN_ROUNDS)
            table = et.simulate(problem.study, plain, seed=seed, workers=1)
            first, last = ours(graph, table, budget - plain, seed)
            each = (problem.error(graph, draws) for draws in (other, first.draws, last.draws))
            lines.append([*each, runs, len(last.table)])
        pyabc, before, after, their_runs, our_runs = np.mean(lines, axis=0)
        report(f"{name}: pyABC's error, from {their_runs:,.0f} runs", pyabc, "sd")
        report(f"  ours, from {our_runs:,.0f}", after, "sd", at_most=round(pyabc, 3))
        report("  ours before refining", before, "sd")
        smaller = sum(line[2] < line[0] for line in lines)
        report("  observations on which ours is smaller", smaller, f"of {observations}")


def alone(tables: int = 12, each: int = 4) -> None:
    """Observations that share a large table share its luck, so only a few do."""
    problem = PROBLEMS["wide"]
    lines = []
    for seed, (_, graph) in enumerate(islice(problem.observations(SEED + 2), tables * each)):
        if not seed % each:
            large = et.simulate(problem.study, PRIOR_ALONE, seed=SEED + seed, workers=1)
        small = et.simulate(problem.study, FROM_PRIOR, seed=seed, workers=1)
        both = et.estimate(graph, large, of="model"), ours(graph, small, IN_ROUNDS, seed)[1]
        lines.append([problem.error(graph, found.draws) for found in both])
    plain, refined = np.mean(lines, axis=0)
    report(f"wide: our error from {PRIOR_ALONE:,} runs of the prior", plain, "sd")
    report(
        f"  from {FROM_PRIOR:,} and {IN_ROUNDS:,} in rounds", refined, "sd", at_most=round(plain, 4)
    )
    gaps = np.diff(lines).reshape(tables, each).mean(axis=1)
    report("  standard error of the difference", gaps.std(ddof=1) / tables**0.5, "sd")


def coverage(runs: int = 400) -> None:
    """Of 100 observations, with `runs` from the prior and as many in rounds."""
    for name, problem in PROBLEMS.items():
        held: Counter[str] = Counter()
        for seed, (truth, graph) in enumerate(islice(problem.observations(SEED + 1), 100)):
            if not seed % 20:
                table = et.simulate(problem.study, runs, seed=seed, workers=1)
            first, last = ours(graph, table, runs, seed)
            for when, found in ("before", first), ("after", last):
                for key, one in found.parameters.items():
                    held[f"{key} is covered, {when} refining"] += one.low <= truth[key] <= one.high
        for what, times in held.items():
            target = {"at_most": 99} if times > 99 else {"at_least": 90}
            report(f"{name}: {what}", times, "of 100", **target)


def region(runs: int = 1_000, observations: int = 4) -> None:
    """The shipped region's model `distance`, with the same further time spent in either way."""
    study = study_for(et.read_table(et.sample_file("region-table.parquet")), "distance")
    truths = et.simulate(study, observations, seed=SEED + 1, workers=1)
    began = time.process_time()
    table = et.simulate(study, 4 * runs, seed=SEED, workers=1)
    per_run, ratios = (time.process_time() - began) / len(table), []
    for number in range(observations):
        data, began = truths.observation(number), time.process_time()
        start = table.take(np.arange(runs))
        first, last = ours(data, start, runs, 0)
        as_long = runs + round((time.process_time() - began) / per_run)
        if as_long > len(table):
            table = et.simulate(study, as_long, seed=SEED, workers=1)
        plain = et.estimate(data, table.take(np.arange(as_long)), of="distance")
        spans = np.array(
            [[one.span for one in f.parameters.values()] for f in (last, first, plain)]
        )
        ratios.append([*np.mean(spans[0] / spans[1:], axis=1), as_long - runs])
    before, same_time, further = np.mean(ratios, axis=0)
    report(f"region: intervals after {runs:,} runs in rounds, against before", before)
    report(f"  against the {further:,.0f} more from the prior that take as long", same_time)


if __name__ == "__main__":
    warnings.simplefilter("ignore", et.EigentreeWarning)
    parts: list[Callable[[], None]] = [errors, alone, coverage, region]
    named = {part.__name__: part for part in parts}
    for name in sys.argv[1:] or named:
        named[name]()
