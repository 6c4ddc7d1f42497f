"""The compiled loop that measures a chain's draws."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from eigentree.aliases import Floats, Ints
from eigentree.chains.arrays import Adjacency, Indices, Target, Tree
from eigentree.chains.kernels import run
from eigentree.compiler import compiled
from eigentree.splitmix import Bits


@compiled
def record(
    graph: Adjacency,
    tree: Tree,
    target: Target,
    kernel: int,
    stream: Bits,
    thin: int,
    beta: float,
    out: tuple[NDArray[Any], Ints, Floats, Indices],
) -> tuple[Bits, int, int]:
    """Fill `out` with each draw's change in energy so far, greatest and mean depth, and parents.

    Returns as `run` does.
    """
    changes, deepest, mean, parents = out
    made = total = 0
    for draw in range(len(changes)):
        stream, more, change = run(graph, tree, target, kernel, stream, thin, beta)
        made += more
        total += change
        most, summed = np.uint32(0), 0
        for node in range(len(tree.depth)):
            most = max(most, tree.depth[node])
            summed += tree.depth[node]
        changes[draw], deepest[draw], mean[draw] = total, most, summed / len(tree.depth)
        for node in range(parents.shape[1]):
            parents[draw, node] = tree.parent[node]
    return stream, made, total
