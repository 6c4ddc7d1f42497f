"""A sample of trees as the frames of an animation."""

from dataclasses import replace

import numpy as np

from eigentree.chains import Bound, Draws, Schedule
from eigentree.figures.mazes.maze import GIF_SIDE, Maze
from eigentree.support import limits
from eigentree.support.types import Graph

_FRAMES = 120


def film(drawn: Draws, graph: Graph, bound: Bound | None, schedule: Schedule) -> list[Maze]:
    """The first chain's draws, or an even spread of them that ends on the last."""
    last, draws = Maze.of(drawn.tree(), bound, graph=graph), drawn.energy.shape[1]
    count = min(draws, _FRAMES, limits.GIF_PIXELS // last._pixels(GIF_SIDE) ** 2)
    frames = []
    for draw in np.linspace(draws - 1, 0, count).round().astype(int)[::-1].tolist():
        step = drawn.burn + (draw + 1) * drawn.thin
        caption = Maze.caption_at(step, schedule.beta_at(step - 1), drawn.max_depth[0, draw])
        frames.append(replace(last, _parent=drawn.parent(0, draw), caption=caption))
    return frames
