"""Compiling ahead of need."""

from eigentree.chains.chain import Chain
from eigentree.chains.diagnostics import effective_size
from eigentree.chains.energies import DegreeBound, DepthBound
from eigentree.chains.exact import exact_counts
from eigentree.chains.graphs import grid_graph


def warm_up() -> None:
    """Compile every loop, or load it from the cache, so that the first real call does not wait."""
    graph = grid_graph(3, 3)
    for energy in (DepthBound(4), DegreeBound(2)):
        chain = Chain(graph, energy, kernel="mixture", seed=0)
        chain.advance(1, 1.0)
        effective_size(chain.trace(20, 10, 1.0).mean_depth)
        for _ in range(100):
            chain.step(1.0)
        exact_counts(graph, energy)
