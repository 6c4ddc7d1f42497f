"""Spanning trees by Markov chain Monte Carlo.

`metropolis` and `gibbs` hold the kernels' steps, `tree` what those do to a tree, and `kernels` the
loops that run them. `chain` is the face of one chain, and `sampling` runs several.
"""

from eigentree.chains.chain import Chain, Trace
from eigentree.chains.diagnostics import Diagnostics, effective_size
from eigentree.chains.draws import Draws
from eigentree.chains.energies import DegreeBound, DepthBound, Energy
from eigentree.chains.exact import can_enumerate, exact_counts, exact_distribution
from eigentree.chains.feasibility import least_bound
from eigentree.chains.graphs import grid_graph
from eigentree.chains.kernels import DEFAULT_KERNEL, KERNELS
from eigentree.chains.sampling import sample_trees
from eigentree.chains.schedule import Schedule
from eigentree.chains.slow import Move
from eigentree.chains.warm import warm_up
from eigentree.chains.wilson import uniform_tree

__all__ = [
    "DEFAULT_KERNEL",
    "KERNELS",
    "Chain",
    "DegreeBound",
    "DepthBound",
    "Diagnostics",
    "Draws",
    "Energy",
    "Move",
    "Schedule",
    "Trace",
    "can_enumerate",
    "effective_size",
    "exact_counts",
    "exact_distribution",
    "grid_graph",
    "least_bound",
    "sample_trees",
    "uniform_tree",
    "warm_up",
]
