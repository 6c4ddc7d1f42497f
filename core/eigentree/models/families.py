"""The built-in families of random graphs. A new one is a function, and an entry in `FAMILIES`.

Most take the expected mean `degree`, so that they can be alike in everything but their structure.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import networkx as nx
import numpy as np

from eigentree.models.priors import Prior
from eigentree.models.settings import Setting
from eigentree.support import limits
from eigentree.support.types import Floats, Graph

if TYPE_CHECKING:
    from eigentree.chains.problem import Problem

_STEPS_PER_NODE = 200
"""Several times the steps that a tree needs to forget its depths."""


@dataclass(frozen=True)
class Family:
    """`generate` takes a NumPy generator, `nodes`, and the keys of `settings`."""

    title: str
    description: str
    generate: Callable[..., Graph]
    settings: Mapping[str, Setting]
    citation: str = ""
    most_nodes: int = limits.SPECTRUM_NODES


def _seed(rng: np.random.Generator) -> int:
    """NetworkX draws several times as fast from Python's own generator as from NumPy's."""
    return int(rng.integers(2**63))


def _uniform(rng: np.random.Generator, nodes: int, degree: float) -> Graph:
    graph: Graph = nx.fast_gnp_random_graph(nodes, degree / (nodes - 1), seed=_seed(rng))
    return graph


def _preferential(rng: np.random.Generator, nodes: int, degree: float) -> Graph:
    fewer, chance = divmod(_links(nodes, degree), 1)  # A fraction is a chance of one more.
    return nx.dual_barabasi_albert_graph(nodes, int(fewer) + 1, int(fewer), chance, seed=_seed(rng))


def _links(nodes: int, degree: float) -> float:
    """With m links from each newcomer there are m (nodes - m) edges, so m stops at nodes / 2."""
    return max((nodes - math.sqrt(max(nodes**2 - 2 * degree * nodes, 0))) / 2, 1)


def _triangles(rng: np.random.Generator, nodes: int, degree: float, closure: float) -> Graph:
    links = math.ceil(_links(nodes, degree))
    graph: Graph = nx.powerlaw_cluster_graph(nodes, links, closure, seed=_seed(rng))
    # NetworkX takes whole links only, so some newcomers give up the last that they made.
    made = ([(new, old) for old in graph[new] if old < new] for new in graph)
    spare = [edges[-1] for edges in made if len(edges) > 1]
    lost = rng.random(len(spare)) * len(spare) < graph.number_of_edges() - degree * nodes / 2
    graph.remove_edges_from(spare[index] for index in np.flatnonzero(lost))
    return graph


def _small_world(rng: np.random.Generator, nodes: int, degree: float, rewiring: float) -> Graph:
    # A ring's degree is even, so the next denser one is thinned.
    ring = min(2 * max(math.ceil(degree / 2), 1), nodes)
    graph: Graph = nx.watts_strogatz_graph(nodes, ring, rewiring, seed=_seed(rng))
    edges = list(graph.edges)
    lost = rng.random(len(edges)) >= degree * nodes / 2 / len(edges)
    graph.remove_edges_from(edges[index] for index in np.flatnonzero(lost))
    return graph


def _geometric(rng: np.random.Generator, nodes: int, degree: float) -> Graph:
    radii = np.linspace(0, 1, 2001)
    # The chance that two uniform points of the unit square lie within a radius of up to 1.
    near = math.pi * radii**2 - 8 / 3 * radii**3 + radii**4 / 2
    radius = np.interp(degree / (nodes - 1), [*near, 1], [*radii, math.sqrt(2)])
    graph: Graph = nx.random_geometric_graph(nodes, float(radius), seed=_seed(rng))
    return graph


def _hyperbolic(
    rng: np.random.Generator, nodes: int, degree: float, exponent: float, temperature: float
) -> Graph:
    from scipy.special import hyp2f1

    # NetworkX's `mean_degree` holds in an infinite graph, and a small one falls far short of it. So
    # it is raised until the chances of all links, over all angles and popularities, add up.
    hidden, turn = _power_law((np.arange(200) + 0.5) / 200, nodes, exponent), math.pi * temperature
    raised = _scale_for(
        degree / (nodes - 1),
        np.outer(hidden, hidden) / hidden.mean() ** 2 * math.sin(turn) / (turn * nodes),
        lambda reach: hyp2f1(1, temperature, 1 + temperature, -(reach ** (-1 / temperature))),
    )
    graph: Graph = nx.geometric_soft_configuration_graph(
        beta=1 / temperature, n=nodes, gamma=exponent, mean_degree=raised, seed=_seed(rng)
    )
    return graph


def _power_law(levels: Floats, nodes: int, exponent: float) -> Floats:
    """Its quantiles, cut off where one node of the graph would be expected beyond them."""
    return (1 - levels * (1 - 1 / nodes)) ** (1 / (1 - exponent))


def _scale_for(density: float, pulls: Floats, chance: Callable[[Floats], Any]) -> float:
    """The factor on the pairs' `pulls` at which their mean chance of a link is `density`."""
    pairs, borders = np.histogram(np.log(pulls), 40)
    logs = np.linspace(-12, 8, 81)  # Of a pull, from no chance to speak of, to a certainty.
    factors = logs - (borders[0] + borders[-1]) / 2
    scaled = factors[:, None] + (borders[1:] + borders[:-1]) / 2
    expected = np.interp(scaled, logs, chance(np.exp(logs)), left=0) @ pairs
    return float(np.exp(np.interp(density * pulls.size, expected, factors)))


def _blocks(
    rng: np.random.Generator, nodes: int, degree: float, blocks: int, mixing: float
) -> Graph:
    sizes, chances = _block_chances(nodes, degree, blocks, mixing)
    graph: Graph = nx.random_partition_graph(sizes, *chances, seed=_seed(rng))
    return graph


def _corrected_blocks(
    rng: np.random.Generator, nodes: int, degree: float, blocks: int, mixing: float, exponent: float
) -> Graph:
    sizes, chances = _block_chances(nodes, degree, blocks, mixing)
    block = np.repeat(range(len(sizes)), sizes)
    hidden = _power_law(rng.random(nodes), nodes, exponent)
    pairs = np.column_stack(np.triu_indices(nodes, 1))
    inside = block[pairs[:, 0]] == block[pairs[:, 1]]
    graph: Graph = nx.empty_graph(nodes)
    for own, chance in zip((pairs[inside], pairs[~inside]), chances, strict=True):
        if chance:
            # A pair has a Poisson number of links, of which one is kept.
            pulls = hidden[own].prod(axis=1)
            pulls *= _scale_for(chance, pulls, lambda mean: -np.expm1(-mean))
            graph.add_edges_from(own[rng.exponential(size=len(own)) < pulls].tolist())
    return graph


def _block_chances(
    nodes: int, degree: float, blocks: int, mixing: float
) -> tuple[list[int], tuple[float, float]]:
    """The blocks' sizes, and the mean chances of a link within one and between two."""
    sizes = np.bincount(np.arange(nodes) % blocks).tolist()
    inside = sum(math.comb(size, 2) for size in sizes)
    between, edges = math.comb(nodes, 2) - inside, degree * nodes / 2
    # Edges for which there is no room on one side go to the other.
    within = min(max((1 - mixing) * edges, edges - between), inside)
    return sizes, (within / max(inside, 1), min((edges - within) / between, 1))


def _duplication(rng: np.random.Generator, nodes: int, retention: float, link: float) -> Graph:
    graph: Graph = nx.partial_duplication_graph(nodes, 2, retention, link, seed=_seed(rng))
    return graph


def _shallow_tree(rng: np.random.Generator, nodes: int, depth: int) -> Graph:
    from eigentree.chains.schedule import as_schedule
    from eigentree.chains.starts import first_walker

    problem = _trees_within(nodes, min(depth, nodes))
    walker = first_walker(problem, rng, math.inf)
    for _ in walker.advance(_STEPS_PER_NODE * nodes, as_schedule(math.inf)):
        pass
    return problem.rooted.tree(walker.tree.parent)


@lru_cache(maxsize=32)
def _trees_within(nodes: int, depth: int) -> Problem:
    """Setting the chain up on a complete graph takes far longer than one draw."""
    from eigentree.chains import DepthBound
    from eigentree.chains.problem import Problem

    return Problem(_complete(nodes), DepthBound(depth), 0, "reparent")


@lru_cache(maxsize=1)
def _complete(nodes: int) -> Graph:
    graph: Graph = nx.complete_graph(nodes)
    return graph


# A study's size replaces the defaults of these three: see `family_model.py`.
_DEGREE = Setting(4.0, 0, limits.SPECTRUM_NODES, whole=False)
_RETENTION = Setting(0.4, 0, 1, whole=False)
_DEPTH = Setting(4, 1, limits.SPECTRUM_NODES)

LINK = Prior(0.5, 1)
"""The chance that a copy links to its original. Below this, many nodes are left without a link."""

_EXPONENT = Setting(Prior(2.1, 4), 2.01, 100, whole=False)
_BLOCKS = {
    "degree": _DEGREE,
    "blocks": Setting(Prior(2, 6, whole=True), 2, limits.SPECTRUM_NODES),
    "mixing": Setting(Prior(0.02, 0.3), 0, 1, whole=False),
}

FAMILIES = {
    "uniform": Family(
        "Uniform random",
        "Every pair of nodes is linked with the same chance.",
        _uniform,
        {"degree": _DEGREE},
        "Gilbert, E. N. (1959). Random graphs. Annals of Mathematical Statistics 30, 1141.",
    ),
    "preferential": Family(
        "Preferential attachment",
        "Nodes arrive one by one, and link to others in proportion to their degree.",
        _preferential,
        {"degree": _DEGREE},
        "Barabási, A.-L. and Albert, R. (1999). Emergence of scaling in random networks. "
        "Science 286, 509–512.",
    ),
    "triangles": Family(
        "Attachment with triangles",
        "Newcomers link in proportion to degree, and then by chance to that node's neighbours.",
        _triangles,
        {"degree": _DEGREE, "closure": Setting(Prior(0, 1), 0, 1, whole=False)},
        "Holme, P. and Kim, B. J. (2002). Growing scale-free networks with tunable clustering. "
        "Physical Review E 65, 026107.",
    ),
    "small-world": Family(
        "Small world",
        "Nodes on a ring link to their neighbours, and a share of the links is rewired at random.",
        _small_world,
        {"degree": _DEGREE, "rewiring": Setting(Prior(0.01, 0.5, log=True), 0, 1, whole=False)},
        "Watts, D. J. and Strogatz, S. H. (1998). Collective dynamics of small-world networks. "
        "Nature 393, 440–442.",
    ),
    "geometric": Family(
        "Geometric",
        "Nodes lie at random in a square, and link to all others within one radius.",
        _geometric,
        {"degree": _DEGREE},
        "Penrose, M. (2003). Random Geometric Graphs. Oxford Studies in Probability 5.",
    ),
    "hyperbolic": Family(
        "Hyperbolic",
        "Nodes lie on a circle, and link to those that are near for their popularity, which "
        "follows a power law. The higher the temperature, the less nearness matters.",
        _hyperbolic,
        {
            "degree": _DEGREE,
            "exponent": _EXPONENT,
            "temperature": Setting(Prior(0.1, 0.9), 0.1, 0.99, whole=False),
        },
        "Krioukov, D., Papadopoulos, F., Kitsak, M., Vahdat, A. and Boguñá, M. (2010). Hyperbolic "
        "geometry of complex networks. Physical Review E 82, 036106.",
    ),
    "blocks": Family(
        "Blocks",
        "Nodes fall into equal blocks, and only a share of the links runs between blocks.",
        _blocks,
        _BLOCKS,
        "Holland, P. W., Laskey, K. B. and Leinhardt, S. (1983). Stochastic blockmodels: first "
        "steps. Social Networks 5, 109–137.",
    ),
    "corrected-blocks": Family(
        "Degree-corrected blocks",
        "Nodes fall into equal blocks with a share of the links between them, and each node's "
        "expected degree follows a power law.",
        _corrected_blocks,
        _BLOCKS | {"exponent": _EXPONENT},
        "Karrer, B. and Newman, M. E. J. (2011). Stochastic blockmodels and community structure "
        "in networks. Physical Review E 83, 016107.",
    ),
    "duplication": Family(
        "Duplication and divergence",
        "Each new node copies an old one, retains each of its links by chance, and may link to it.",
        _duplication,
        {"retention": _RETENTION, "link": Setting(LINK, 0, 1, whole=False)},
        "Knudsen, M. and Wiuf, C. (2008). A Markov chain approach to randomly grown graphs. "
        "Journal of Applied Mathematics.",
    ),
    "shallow-tree": Family(
        "Bounded-depth tree",
        "A uniform draw from the labelled trees that reach no deeper than a bound from their root.",
        _shallow_tree,
        {"depth": _DEPTH},
        most_nodes=limits.NULL_NODES,
    ),
}
