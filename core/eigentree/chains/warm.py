"""Compiling ahead of need."""

from eigentree.chains.builders import grid_graph, scattered_points
from eigentree.chains.chain import Chain
from eigentree.chains.diagnostics import effective_size
from eigentree.chains.energies import DepthBound
from eigentree.chains.exact import exact_counts
from eigentree.chains.lightest.search import lightest_tree
from eigentree.chains.sampling import sample_trees
from eigentree.chains.schedule import Schedule
from eigentree.support.errors import collect_warnings


def warm_up() -> None:
    """Compile every loop, or load it from the cache, so that the first real call does not wait.

    One loop serves all energies. What the maze needs first comes first.
    """
    graph, energy = grid_graph(3, 3), DepthBound(4)
    chain = Chain(graph, energy, kernel="mixture", seed=0)
    chain.advance(1, 1.0)
    effective_size(chain.trace(20, 10, 1.0).mean_depth)
    for _ in range(200):
        chain.step(1.0)
    exact_counts(graph, energy)
    with collect_warnings():
        sample_trees(
            graph,
            energy,
            beta=Schedule((0, 1), 2),
            kernel="tempering",
            burn=2,
            thin=1,
            draws=4,
            seed=0,
        )
        lightest_tree(scattered_points(12, seed=0), 2)
