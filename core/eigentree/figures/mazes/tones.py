"""Which colour each node of a tree gets. In `parent`, the root is its own parent."""

import numpy as np

from eigentree.chains.energies import Bound, DegreeBound, DepthBound
from eigentree.figures.mazes.colours import BEYOND, BRANCHES, WITHIN
from eigentree.support.types import Ints

TONES = WITHIN + BEYOND + BRANCHES


def depths(parent: Ints) -> Ints:
    """By pointer jumping: each round doubles how far up every node has counted."""
    depth: Ints = (parent != np.arange(len(parent))).astype(np.int64)
    for _ in range(len(parent).bit_length()):
        depth, parent = depth + depth[parent], parent[parent]
    return depth


def tones(parent: Ints, depth: Ints, bound: Bound | None, clusters: bool) -> Ints:
    """Each node's place in `TONES`: by its depth or its branch, unless it breaks the bound."""
    deepest = int(depth.max())
    limit = bound.bound if isinstance(bound, DepthBound) else deepest
    reach = max(min(limit, deepest), 1)
    within = _branch_tones(parent, depth) if clusters else depth / reach * (len(WITHIN) - 1)
    beyond = (depth - limit - 1) / max(deepest - limit - 1, reach) * (len(BEYOND) - 1)
    tone: Ints = np.where(depth > limit, len(WITHIN) + beyond, within).round().astype(int)
    if isinstance(bound, DegreeBound):
        degree = np.bincount(parent[depth > 0], minlength=len(depth)) + (depth > 0)
        tone[degree > bound.bound] = len(WITHIN) + len(BEYOND) // 4
    return tone


def _branch_tones(parent: Ints, depth: Ints) -> Ints:
    """A branch's last node picks its colour, or the next that is free, so it seldom changes.

    `branchTones` in `assets/maze-tree.js` is the same rule, for the dashboard's canvas.
    """
    top = np.where(depth > 1, parent, np.arange(len(parent)))
    for _ in range(len(parent).bit_length()):
        top = top[top]
    tone, free = np.zeros(len(parent), int), list[int]()
    for node in np.flatnonzero(depth)[::-1].tolist():
        if not tone[top[node]]:
            free = free or list(range(len(BRANCHES)))
            later = (at for at, colour in enumerate(free) if colour >= node % len(BRANCHES))
            tone[top[node]] = len(WITHIN + BEYOND) + free.pop(next(later, 0))
    return tone[top]
