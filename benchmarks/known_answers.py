"""Errors against a closed form, beside pyABC with as many simulations.

pyABC is handed the number of edges, which is sufficient. Eigentree has to learn what matters.
"""

import logging
import sys
import tempfile
from typing import Any

import numpy as np
import pyabc

from coin_flips import LEVELS, PRIORS, STUDY, coin_flips, errors, inferred
from eigentree import simulate
from eigentree.support.types import Floats
from timing import report

EDGES = (25, 30, 35, 40, 45, 50)


def _edges(parameters: Any) -> dict[str, int]:
    return {"edges": coin_flips(np.random.default_rng(), parameters["density"]).size()}


def theirs(edges: int, simulations: int) -> tuple[Floats, int]:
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
        abc.new(f"sqlite:///{folder}/abc.db", {"edges": edges})
        history = abc.run(minimum_epsilon=-1, max_total_nr_simulations=simulations)
        frame, weights = history.get_distribution(m=0)
        points = np.quantile(frame["density"], LEVELS, weights=weights, method="inverted_cdf")
        posterior = history.get_model_probabilities(history.max_t).loc[0, "p"]
        return np.append(posterior, points), history.total_nr_simulations


def main(tables: int = 4, runs: int = 5_000) -> None:
    each = (simulate(STUDY, runs, seed=100 + number) for number in range(tables))
    cases = [(*inferred(table, edges), edges) for table in each for edges in EDGES]
    sizes = np.array([errors(found, edges) for found, _, edges in cases])
    scaled = sizes / [chance for _, chance, _ in cases]
    report("Eigentree", len(cases), "cases")
    for name, part, target in (
        ("posterior", np.s_[:, :1], 0.05),
        ("quantiles", np.s_[:, 1:], 0.015),
    ):
        report(f"  root mean square error in the {name}", np.sqrt(np.mean(sizes[part] ** 2)), "")
        report("    in Monte Carlo errors", np.sqrt(np.mean(scaled[part] ** 2)), "")
        report("    largest", sizes[part].max(), "", at_most=target)
    answer, simulations = theirs(40, len(PRIORS) * runs)
    posterior, *quantiles = errors(answer, 40)
    report(f"pyABC, one case of {simulations:,} runs: error in the posterior", posterior, "")
    report("  largest error in the quantiles", max(quantiles), "")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
