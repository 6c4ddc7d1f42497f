"""Errors against a closed form, and time, beside pyABC with as many simulations.

pyABC is handed the number of edges, which is sufficient. Eigentree has to learn what matters.
Each uses all cores, in its default way.
"""

import logging
import sys
import tempfile
import time
from functools import partial
from typing import Any

import networkx as nx
import numpy as np
import pyabc

from coin_flips import LEARNED, LEVELS, NODES, PRIORS, STUDY, coin_flips, errors, inferred
from eigentree import choose_model, simulate
from eigentree.support.threads import cores
from eigentree.support.types import Floats
from timing import best_seconds, report

EDGES = 40
OTHERS = (25, 30, 35, 45, 50)
SEEDS = range(100, 120)


def _edges(parameters: Any) -> dict[str, int]:
    return {"edges": coin_flips(np.random.default_rng(), parameters["density"]).size()}


def theirs(simulations: int) -> tuple[tuple[float, Floats], int]:
    """Its answer, and the simulations that it took: it stops only between generations."""
    logging.getLogger("ABC").setLevel(logging.WARNING)
    models = [pyabc.FunctionModel(_edges, name) for name in PRIORS]
    priors = [
        pyabc.Distribution(density=pyabc.RV("uniform", low, high - low))
        for low, high in PRIORS.values()
    ]
    # Four or five generations then fit the budget.
    abc = pyabc.ABCSMC(models, priors, pyabc.PNormDistance(), population_size=simulations // 25)
    with tempfile.TemporaryDirectory() as folder:
        abc.new(f"sqlite:///{folder}/abc.db", {"edges": EDGES})
        history = abc.run(minimum_epsilon=-1, max_total_nr_simulations=simulations)
        frame, weights = history.get_distribution(m=0)
        quantile = partial(pyabc.weighted_quantile, frame["density"].to_numpy(), weights)
        posterior = float(history.get_model_probabilities(history.max_t).loc[0, "p"])
        answer = posterior, np.array([quantile(alpha=level) for level in LEVELS])
        return answer, history.total_nr_simulations


def _spread(runs: int) -> None:
    """One table's error is a matter of luck, so this takes many tables and graphs."""
    tables = (simulate(STUDY, runs, seed=seed) for seed in SEEDS)
    found = np.abs([errors(inferred(table, edges), edges) for table in tables for edges in OTHERS])
    report("Eigentree, on further tables and graphs", len(found), "cases")
    for name, own, target in zip(("posterior", "quantiles"), found.T, (0.05, 0.015), strict=True):
        report(f"  root mean square error in the {name}", np.sqrt(np.mean(own**2)), "")
        report("    share within the target", np.mean(own <= target), "")
        report("    largest", own.max(), "", at_most=target)


def main(runs: int = 5_000) -> None:
    began = time.perf_counter()
    table = simulate(STUDY, runs)
    simulated = time.perf_counter() - began
    model, density = np.abs(errors(inferred(table, EDGES), EDGES))
    seconds = time.perf_counter() - began
    report("Eigentree: error in the model's posterior", model, "", at_most=0.05)
    report("  largest error in the quantiles of density", density, "", at_most=0.015)
    report(f"  time for {len(table):,} simulations, posterior and estimate", seconds, "s")
    report("  of which simulating", simulated, "s")
    observed = nx.gnm_random_graph(NODES, EDGES, seed=EDGES)
    checking = best_seconds(partial(choose_model, observed, table, LEARNED), repeats=1)
    report("  and then for the test of fit and the verdict", checking, "s")

    began = time.perf_counter()
    answer, simulations = theirs(len(table))
    baseline = time.perf_counter() - began
    model, density = np.abs(errors(answer, EDGES))
    report("pyABC: error in the model's posterior", model, "")
    report("  largest error in the quantiles of density", density, "")
    report(f"  time for {simulations:,} simulations", baseline, "s")
    ratio = (baseline / simulations) / (seconds / len(table))
    report("speed against pyABC, per simulation", ratio, at_least=5)
    report("  with the verdict too", ratio * seconds / (seconds + checking))
    rng, densities = np.random.default_rng(0), np.linspace(0.1, 0.35, len(table)).tolist()
    alone = best_seconds(lambda: [len(coin_flips(rng, one)) for one in densities], 1) / cores()
    report("  with nothing but the simulator, on all cores", ratio * seconds / alone)
    _spread(runs)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
