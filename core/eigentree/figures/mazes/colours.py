"""The colours of a maze, for the pictures and the dashboard's canvas alike.

Depth runs from pale green to blue, and nodes past the bound from amber to red, so that the two
sets differ for colour-blind readers too.
"""

import numpy as np

from eigentree.chains.energies import Bound, DegreeBound, DepthBound
from eigentree.figures.palette import ramp
from eigentree.support.types import Ints

GROUND = "#0c1a20"
LINK = "#27404a"
ROOT = "#ffffff"
PATH = "#fffbe6"

WITHIN = ramp("#eefbd0", "#96e6b8", "#3cc3b4", "#2795c4", "#3a63c2", tones=64)
BEYOND = ramp("#ffc04d", "#fb8b3c", "#ec5a45", "#c2335f", tones=32)
BRANCHES = [
    *("#4fc3f7", "#9be564", "#c792ea", "#f5e663", "#2dd4b0", "#f48fd0"),
    *("#7b8cff", "#d7e3e6", "#3fa35b", "#a8f0ee", "#9a5fd8", "#b5b06a"),
]
"""For the root's branches as clusters. None is orange or red, which mean a broken bound."""
TONES = WITHIN + BEYOND + BRANCHES


def tones(parent: Ints, depth: Ints, bound: Bound | None, clusters: bool) -> Ints:
    """Each node's place in `TONES`: by its depth or its branch, unless it breaks the bound.

    In `parent`, the root is its own parent.
    """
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


def gif_palette(clusters: bool) -> bytes:
    """One palette for all frames keeps still parts still. Half tones smooth the edges."""
    names = [GROUND, LINK, ROOT, *WITHIN[::2], *BEYOND, *BRANCHES * clusters]
    full = np.array([list(bytes.fromhex(name[1:])) for name in names])
    edges = [share * full[2::4] + (1 - share) * full[0] for share in (0.35, 0.7)]
    return np.vstack([full, *edges]).astype(np.uint8).tobytes()
