"""Three models of small graphs whose posteriors are known exactly, on a fine grid."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from scipy import stats

from eigentree import Study
from eigentree.models.study import models_of
from eigentree.support.types import Floats, Graph

NODES, FEWEST_NODES = 30, 10
_LEVELS = (np.arange(100) + 0.5) / 100

Marginals = dict[str, tuple[Floats, Floats]]
"""By an expression in the parameters: its values on a grid, and their posterior weights."""


def coin_flips(rng: np.random.Generator, density: float, nodes: int = NODES) -> Graph:
    graph: Graph = nx.empty_graph(nodes)
    first, second = np.triu(rng.random((nodes, nodes)) < density, 1).nonzero()
    graph.add_edges_from(zip(first.tolist(), second.tolist(), strict=True))
    return graph


def two_steps(rng: np.random.Generator, meet: float, bond: float) -> Graph:
    return coin_flips(rng, meet * bond)


def weighted(
    rng: np.random.Generator, size: float, density: float, mu: float, sigma: float
) -> Graph:
    graph = coin_flips(rng, density, FEWEST_NODES + rng.poisson(size))
    for (*_, edge), weight in zip(
        graph.edges(data=True), rng.lognormal(mu, sigma, graph.size()), strict=True
    ):
        edge["weight"] = weight
    return graph


def sufficient(graph: Graph) -> dict[str, float]:
    """On like scales, so that a plain distance suits them."""
    logs = np.log([weight for *_, weight in graph.edges(data="weight", default=1)] or [1])
    return {
        "nodes": len(graph) / 20,
        "density": nx.density(graph),
        "mean": logs.mean() / 4,
        "spread": logs.std() / 2,
    }


def _edges(graph: Graph, density: Floats) -> Floats:
    return np.asarray(stats.binom.pmf(graph.size(), len(graph) * (len(graph) - 1) // 2, density))


def _grid(low: float, high: float, points: int = 5000) -> Floats:
    return low + (high - low) * (np.arange(points) + 0.5) / points


def _wide(graph: Graph) -> Marginals:
    density = np.exp(_grid(np.log(1e-4), 0, 50_000))
    return {"density": (density, _edges(graph, density))}


def _ridge(graph: Graph) -> Marginals:
    factor = _grid(0.05, 1, 700)
    product = np.outer(factor, factor).ravel()
    joint = _edges(graph, product)
    each = factor, joint.reshape(len(factor), -1).sum(axis=0)
    return {"meet": each, "bond": each, "meet * bond": (product, joint)}


def _four(graph: Graph) -> Marginals:
    logs = np.log([edge["weight"] for *_, edge in graph.edges(data=True)])
    size, density, mu, sigma = _grid(1, 20), _grid(0.2, 0.8), _grid(-2, 2, 2000), _grid(0.2, 2, 800)
    joint = -len(logs) * (
        np.log(sigma) + (logs.var() + (mu[:, None] - logs.mean()) ** 2) / (2 * sigma**2)
    )
    joint = np.exp(joint - joint.max())
    return {
        "size": (size, stats.poisson.pmf(len(graph) - FEWEST_NODES, size)),
        "density": (density, _edges(graph, density)),
        "mu": (mu, joint.sum(axis=1)),
        "sigma": (sigma, joint.sum(axis=0)),
    }


@dataclass(frozen=True)
class Problem:
    simulator: Callable[..., Graph]
    priors: Mapping[str, Any]
    posterior: Callable[[Graph], Marginals]
    fewest_edges: int = 1
    """Of an observation. Choosing by the data leaves the coverage of a true posterior as it is."""

    @property
    def study(self) -> Study:
        return Study({"model": {"simulator": self.simulator, **self.priors}})

    def observations(self, seed: int) -> Iterator[tuple[dict[str, float], Graph]]:
        """Parameters from the prior, each with a graph that they made."""
        rng, model = np.random.default_rng(seed), models_of(self.study)["model"]
        while True:
            truth = model.draw(rng)
            if (graph := self.simulator(rng, **truth)).size() >= self.fewest_edges:
                yield truth, graph

    def error(self, graph: Graph, draws: pd.DataFrame) -> float:
        """The Wasserstein distance from the exact marginal in its standard deviations, averaged."""
        errors = []
        for expression, exact in self.posterior(graph).items():
            true = quantiles(*exact)
            found = quantiles(np.asarray(draws.eval(expression)), draws["weight"].to_numpy())
            errors.append(np.abs(found - true).mean() / true.std())
        return float(np.mean(errors))


def quantiles(values: Floats, weights: Floats, levels: Floats = _LEVELS) -> Floats:
    return np.quantile(values, levels, weights=weights, method="inverted_cdf")


PROBLEMS = {
    "wide": Problem(coin_flips, {"density": {"log": (1e-4, 1.0)}}, _wide, fewest_edges=50),
    "ridge": Problem(two_steps, {"meet": (0.05, 1), "bond": (0.05, 1)}, _ridge),
    "four": Problem(
        weighted,
        {"size": (1, 20), "density": (0.2, 0.8), "mu": (-2, 2), "sigma": (0.2, 2)},
        _four,
        2,
    ),
}
