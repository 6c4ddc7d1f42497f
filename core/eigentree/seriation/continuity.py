"""Continuity seriation: paths that always step to the most similar assemblage left."""

import numpy as np

from eigentree.seriation.rule import Options, SeriationMethod
from eigentree.support.compiler import compiled
from eigentree.support.types import Bools, Floats, Ints


def _pool(counts: Floats, distance: Floats, options: Options) -> Bools:
    """The edges of the paths grown from every assemblage. A tie goes to the earlier row."""
    return _grow_paths(distance, distance.argsort(kind="stable"))


@compiled
def _grow_paths(distance: Floats, by_distance: Ints) -> Bools:
    n = len(distance)
    pool = np.zeros((n, n), np.bool_)
    used = np.empty(n, np.bool_)
    for start in range(n):
        used[:] = False
        used[start] = True
        # Each end remembers how far down its list of neighbours it has had to look.
        head, tail, head_rank, tail_rank = start, start, 0, 0
        for _ in range(n - 1):
            while used[by_distance[head, head_rank]]:
                head_rank += 1
            while used[by_distance[tail, tail_rank]]:
                tail_rank += 1
            before, after = by_distance[head, head_rank], by_distance[tail, tail_rank]
            if (distance[head, before], before, head) < (distance[tail, after], after, tail):
                end, joined = head, before
                head, head_rank = before, 0
            else:
                end, joined = tail, after
                tail, tail_rank = after, 0
            used[joined] = pool[end, joined] = pool[joined, end] = True
    return pool


CONTINUITY = SeriationMethod(
    "continuity",
    "A path is grown from every assemblage, taking in at each step the unused assemblage nearest "
    "to either end. The pool holds the edges of all these paths, and distance is Euclidean between "
    "rows of proportions.",
    "Madsen, M. E. and Lipo, C. P. (2016). Measuring cultural relatedness using multiple seriation "
    "ordering algorithms. Paper to the Society for American Archaeology, Orlando.",
    _pool,
)
