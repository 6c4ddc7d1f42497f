"""Random graphs under two priors on density, whose posterior is known in closed form."""

import networkx as nx
import numpy as np
from scipy import stats

from eigentree import Loss, ReferenceTable, Study, estimate
from eigentree.choice import compare
from eigentree.support.types import Floats, Graph

NODES, PAIRS = 20, 190
PRIORS = {"sparse": (0.1, 0.25), "dense": (0.2, 0.35)}
LEVELS = np.array([0.025, 0.5, 0.975])
LEARNED = Loss(learned=True)


def coin_flips(rng: np.random.Generator, density: float) -> Graph:
    graph: Graph = nx.gnp_random_graph(NODES, density, seed=rng)
    return graph


STUDY = Study({name: {"simulator": coin_flips, "density": ends} for name, ends in PRIORS.items()})


def exact(edges: int) -> Floats:
    """The posterior of `sparse` and, under it, the quantiles of density at `LEVELS`."""
    likelihood = stats.beta(edges + 1, PAIRS + 1 - edges)
    evidence = {k: np.ptp(likelihood.cdf(ends)) / np.ptp(ends) for k, ends in PRIORS.items()}
    low, high = likelihood.cdf(PRIORS["sparse"])
    quantiles: Floats = likelihood.ppf(low + LEVELS * (high - low))
    return np.append(evidence["sparse"] / sum(evidence.values()), quantiles)


def errors(found: Floats, edges: int) -> Floats:
    """The sizes of the errors in the four numbers of `exact`."""
    return np.abs(found - exact(edges))


def inferred(table: ReferenceTable, edges: int) -> tuple[Floats, Floats]:
    """What `exact` gives, as learned from the runs of `STUDY`, and each Monte Carlo error."""
    observed = nx.gnm_random_graph(NODES, edges, seed=edges)
    models = compare(observed, table, LEARNED).models
    estimates = estimate(observed, table, of="sparse")
    density, true = estimates.parameters["density"], exact(edges)
    found = [models["sparse"].posterior or 0.0, density.low, density.median, density.high]
    accepted = sum(model.accepted for model in models.values())
    # A quantile's error is that of the share below it, over the posterior's density there.
    likelihood = stats.beta(edges + 1, PAIRS + 1 - edges)
    heights = likelihood.pdf(true[1:]) / np.ptp(likelihood.cdf(PRIORS["sparse"]))
    of_quantiles = np.sqrt(LEVELS * (1 - LEVELS) / estimates.effective_size) / heights
    return np.array(found), np.append(np.sqrt(true[0] * (1 - true[0]) / accepted), of_quantiles)
