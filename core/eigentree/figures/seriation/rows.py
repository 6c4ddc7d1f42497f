"""Assemblages down the side of a plot, with the same place and colour in every picture."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from eigentree.figures.names import shorten
from eigentree.figures.plot import Axis

LETTER = 6.4
"""The width of a letter, in pixels."""
_AXIS_HEIGHT, _SPARE = 44, 7
_RAMP = ((104, 100, 200), (52, 132, 190), (33, 160, 148), (122, 176, 84), (226, 170, 48))
"""From violet to ochre, all of middling lightness, so that it reads on light and dark."""


def order_colours(order: Sequence[Any]) -> dict[Any, str]:
    """A colour for each place in an order, by which to find an assemblage in another picture."""
    places, stops = np.linspace(0, 1, len(order)), np.linspace(0, 1, len(_RAMP))
    channels = [np.interp(places, stops, channel) for channel in zip(*_RAMP, strict=True)]
    colours = (f"#{bytes(colour).hex()}" for colour in np.array(channels, np.uint8).T)
    return dict(zip(order, colours, strict=True))


def rank_legend(order: Sequence[Any]) -> dict[str, str]:
    colours, ranks = order_colours(order), np.linspace(1, len(order), 5).round().astype(int)
    return {f"rank {rank}": colours[order[rank - 1]] for rank in ranks}


@dataclass(frozen=True)
class Rows:
    """Row i is at y = i, from the top. In a very long order they are too thin to be all named."""

    names: list[Any]
    labels: list[str]
    colours: list[str]
    step: float
    """The height of a row, in pixels."""
    margin: float
    """The pixels that the names take."""
    named: range
    part: slice
    """Which rows of the whole order these are."""

    @classmethod
    def of(cls, order: Sequence[Any], starred: Collection[Any] = (), most: int = 300) -> "Rows":
        """At `most` so many are named."""
        every = math.ceil(len(order) / most)
        labels = [
            "* " * (n in starred) + text for n, text in zip(order, shorten(order), strict=True)
        ]
        colours, margin = list(order_colours(order).values()), LETTER * max(map(len, labels)) + 20
        step = float(np.clip(300 / len(order), 13, 30)) / every
        return cls(
            list(order), labels, colours, step, margin, range(0, len(order), every), slice(None)
        )

    def only(self, part: slice) -> "Rows":
        names, labels, colours = self.names[part], self.labels[part], self.colours[part]
        return Rows(names, labels, colours, self.step, self.margin, range(len(names)), part)

    @property
    def note(self) -> str:
        return f"One row in {self.named.step} is named." * (self.named.step > 1)

    def height(self, above: float = 0) -> int:
        """Of a plot with `above` pixels over the first row, and an axis under the last."""
        return round(above + self.step * len(self.names) + 2 * _SPARE + _AXIS_HEIGHT)

    def axis(self, above: float = 0) -> Axis:
        limits = (len(self.names) - 0.5 + _SPARE / self.step, -0.5 - (above + _SPARE) / self.step)
        return Axis(limits=limits, ticks={row: self.labels[row] for row in self.named})
