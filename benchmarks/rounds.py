"""Refining in rounds: errors beside pyABC, coverage, and what it gains on a region.

Name the parts to run, of errors, coverage and region. All use one core.
"""

import logging
import sys
import tempfile
import time
import warnings
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

import eigentree as et
from eigentree.choice import estimate_in_rounds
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


def errors(observations: int = 6) -> None:
    for name, problem in PROBLEMS.items():
        large = et.simulate(problem.study, PRIOR_ALONE, workers=1) if name == "wide" else None
        lines = []
        for seed, (_, graph) in enumerate(islice(problem.observations(SEED), observations), 1):
            other, runs = theirs(problem, graph, FROM_PRIOR + IN_ROUNDS)
            # It stops by itself once it matches the data exactly, and we then get as few runs.
            budget = min(runs, FROM_PRIOR + IN_ROUNDS)
            plain = budget * FROM_PRIOR // (FROM_PRIOR + IN_ROUNDS)
            line = {"pyABC": problem.error(graph, other), "its runs": runs}
            line["as few"], line["our runs"], line["before"] = _ours(
                problem, graph, plain, budget - plain, seed
            )
            if large is not None:
                line["refined"] = (
                    _ours(problem, graph, FROM_PRIOR, IN_ROUNDS, seed)[0]
                    if plain < FROM_PRIOR
                    else line["as few"]
                )
                line["alone"] = problem.error(graph, et.estimate(graph, large, of="model").draws)
            lines.append(line)
        each = pd.DataFrame(lines)
        mean = each.mean()
        report(f"{name}: pyABC's error, from {mean['its runs']:,.0f} runs", mean["pyABC"], "sd")
        report(
            f"  ours, from {mean['our runs']:,.0f}",
            mean["as few"],
            "sd",
            at_most=round(mean["pyABC"], 3),
        )
        report("  ours before refining", mean["before"], "sd")
        report(
            "  observations on which ours is smaller",
            sum(each["as few"] < each["pyABC"]),
            f"of {observations}",
        )
        if large is not None:
            report(f"  ours from {PRIOR_ALONE:,} runs of the prior", mean["alone"], "sd")
            report(
                f"  from {FROM_PRIOR:,} and {IN_ROUNDS:,} in rounds",
                mean["refined"],
                "sd",
                at_most=round(mean["alone"], 3),
            )
            report(
                "    standard error of the difference",
                np.std(each["refined"] - each["alone"], ddof=1) / observations**0.5,
                "sd",
            )


def _ours(
    problem: Problem, graph: Graph, plain: int, refine: int, seed: int
) -> tuple[float, int, float]:
    table = et.simulate(problem.study, plain, seed=seed, workers=1)
    first, *_, last = estimate_in_rounds(
        graph, table, of="model", refine=refine, workers=1, seed=seed
    )
    return problem.error(graph, last.draws), len(last.table), problem.error(graph, first.draws)


def coverage(runs: int = 400) -> None:
    """Of 100 observations, with `runs` from the prior and as many in rounds."""
    for name, problem in PROBLEMS.items():
        held = []
        for seed, (truth, graph) in enumerate(islice(problem.observations(SEED + 1), 100)):
            if not seed % 20:
                table = et.simulate(problem.study, runs, seed=seed, workers=1)
            first, *_, last = estimate_in_rounds(
                graph, table, of="model", refine=runs, workers=1, seed=seed
            )
            held.append(
                [
                    [f.parameters[k].low <= v <= f.parameters[k].high for k, v in truth.items()]
                    for f in (first, last)
                ]
            )
        for key, before, after in zip(truth, *np.sum(held, axis=0), strict=True):
            report(
                f"{name}: {key} is covered ({before} times before refining)",
                after,
                "of 100",
                at_least=90,
            )
            if after > 99:
                report("  which is too often", after, "of 100", at_most=99)


def region(runs: int = 1_000, observations: int = 4) -> None:
    """The shipped region's model `distance`, with the same further time spent in either way."""
    study = study_for(et.read_table(et.sample_file("region-table.parquet")), "distance")
    truths = et.simulate(study, observations, seed=SEED + 1, workers=1)
    began = time.process_time()
    table = et.simulate(study, 3 * runs, seed=SEED, workers=1)
    per_run, ratios = (time.process_time() - began) / len(table), []
    for number in range(observations):
        data, began = truths.observation(number), time.process_time()
        start = table.take(np.arange(runs))
        first, *_, last = estimate_in_rounds(data, start, of="distance", refine=runs, workers=1)
        as_long = min(runs + round((time.process_time() - began) / per_run), len(table))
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
    for part in sys.argv[1:] or ("errors", "coverage", "region"):
        {"errors": errors, "coverage": coverage, "region": region}[part]()
