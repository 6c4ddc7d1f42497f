"""Swaps for one independent draw, by the side of the grid, under a hard bound from its centre."""

import math
import sys
import time

from eigentree import DepthBound, grid_graph, sample_trees
from timing import report

SIDES = (11, 21, 51, 101, 201)


def measure(side: int, bound: int) -> None:
    nodes, centre = side**2, (side // 2, side // 2)
    # The smaller grids can afford a closer estimate.
    thin, draws = nodes // 2, max(100_000 // side, 800)
    began = time.process_time()
    drawn = sample_trees(
        grid_graph(side, side),
        DepthBound(bound),
        beta=math.inf,
        root=centre,
        burn=max(100, nodes // 100) * nodes,  # A big grid is slow to forget its start.
        thin=thin,
        draws=draws,
        keep_trees=False,
        seed=0,
    )
    pace = (time.process_time() - began) / (drawn.burn + thin * draws)
    found = drawn.diagnostics
    steps, case = thin * draws / found.worth, f"{side}x{side}, bound {bound}"
    report(f"{case} ({found.status}, worth {found.worth:.0f})", steps, "steps")
    report(f"{case}: per node", steps / nodes, "steps")
    report(f"{case}: time", 1000 * steps * pace, "ms")


if __name__ == "__main__":
    sample_trees(grid_graph(3, 3), DepthBound(4), beta=math.inf)
    for side in map(int, sys.argv[1:] or SIDES):
        for bound in (side - 1, 3 * (side - 1) // 2):
            measure(side, bound)
