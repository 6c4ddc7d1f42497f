"""Assemblages down the side of a plot, with the same place and colour in every picture."""

import math
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from eigentree.figures.names import shorten
from eigentree.figures.palette import ramp
from eigentree.figures.plot import Axis

LETTER = 6.4
"""The width of a letter, in pixels."""
_AXIS_HEIGHT, _SPARE, _MOST_NAMED = 44, 7, 300
_RAMP = ("#6864c8", "#3484be", "#21a094", "#7ab054", "#e2aa30")
"""From violet to ochre, all of middling lightness, so that it reads on light and dark."""


def order_colours(order: Sequence[Any]) -> dict[Any, str]:
    """A colour for each place in an order, by which to find an assemblage in another picture."""
    return dict(zip(order, ramp(*_RAMP, tones=len(order)), strict=True))


def rank_legend(order: Sequence[Any]) -> dict[str, str]:
    colours, ranks = order_colours(order), np.linspace(1, len(order), 5).round().astype(int)
    return {f"rank {rank}": colours[order[rank - 1]] for rank in ranks}


class Rows:
    """Row i is at y = i, from the top. In a very long order they are too thin to be all named."""

    def __init__(
        self, order: Sequence[Any], starred: Collection[Any] = (), part: slice | None = None
    ) -> None:
        """A `part` of the order is for a page of its own, on which every row is named."""
        every = 1 if part else math.ceil(len(order) / _MOST_NAMED)
        labels = ["* " * (n in starred) + s for n, s in zip(order, shorten(order), strict=True)]
        self.part = part = part or slice(None)
        self.names, self.labels = list(order)[part], labels[part]
        self.colours = list(order_colours(order).values())[part]
        self.step = float(np.clip(300 / len(order), 13, 30)) / every
        """The height of a row, in pixels."""
        self.margin = LETTER * max(map(len, labels)) + 20
        """The pixels that the names take."""
        self.named = range(0, len(self.names), every)
        self.note = f"One row in {every} is named." * (every > 1)

    def height(self, above: float = 0) -> int:
        """Of a plot with `above` pixels over the first row, and an axis under the last."""
        return round(above + self.step * len(self.names) + 2 * _SPARE + _AXIS_HEIGHT)

    def axis(self, above: float = 0) -> Axis:
        limits = (len(self.names) - 0.5 + _SPARE / self.step, -0.5 - (above + _SPARE) / self.step)
        return Axis(limits=limits, ticks={row: self.labels[row] for row in self.named})
